package wordmerge

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/blas/gonum"

	"github.com/tweetloc/tweetloc/features/index"
)

// The settings of word2vec, with vectors as short as suits a few million words of text.
const (
	dimensions   = 32
	window       = 5
	negatives    = 5
	epochs       = 5
	learningRate = 0.05
	// maxSteps bounds the time on a long history, over which fewer passes do as well.
	maxSteps = 20_000_000
)

var blas gonum.Implementation

// embedding holds one vector for each word.
type embedding []float32

func (e embedding) of(word int32) []float32 { return e[int(word)*dimensions:][:dimensions] }

func (e embedding) cosine(a, b int32) float64 {
	lengths := blas.Snrm2(dimensions, e.of(a), 1) * blas.Snrm2(dimensions, e.of(b), 1)
	return float64(blas.Sdot(dimensions, e.of(a), 1, e.of(b), 1) / lengths)
}

// cbow learns to tell a word from random ones by the mean vector of the words around it (Mikolov et al. 2013).
type cbow struct {
	inputs, outputs embedding
	noise           []int32 // each word, as often as its count to the power 3/4
	random          *rand.Rand
}

// trainCBOW runs on one core: the lock-free updates by which word2vec uses several give other vectors each time.
func trainCBOW(ctx context.Context, texts *index.Lists, counts []int, seed uint64) (embedding, error) {
	c := cbow{inputs: make(embedding, len(counts)*dimensions), outputs: make(embedding, len(counts)*dimensions), random: rand.New(rand.NewPCG(seed, 0))}
	for i := range c.inputs {
		c.inputs[i] = (c.random.Float32() - 0.5) / dimensions
	}
	for word, count := range counts {
		for range int(math.Round(math.Pow(float64(count), 0.75))) {
			c.noise = append(c.noise, int32(word))
		}
	}
	done, steps := 0, min(maxSteps, epochs*texts.Items())
	for done < steps {
		for _, number := range c.random.Perm(texts.Len()) {
			if done >= steps || ctx.Err() != nil {
				return c.inputs, context.Cause(ctx)
			}
			words := texts.At(int32(number))
			for at := range words {
				c.learn(words, at, learningRate*(1-float32(done)/float32(steps)))
			}
			done += len(words)
		}
	}
	return c.inputs, nil
}

func (c *cbow) learn(words []int32, at int, rate float32) {
	reach := 1 + c.random.IntN(window)
	first, end := max(0, at-reach), min(len(words), at+reach+1)
	if end-first < 2 {
		return
	}
	var mean, change [dimensions]float32
	for i := first; i < end; i++ {
		if i != at {
			blas.Saxpy(dimensions, 1/float32(end-first-1), c.inputs.of(words[i]), 1, mean[:], 1)
		}
	}
	for draw := range 1 + negatives {
		target, truth := words[at], 1.0
		if draw > 0 {
			if target, truth = c.noise[c.random.IntN(len(c.noise))], 0; target == words[at] {
				continue
			}
		}
		output := c.outputs.of(target)
		step := rate * float32(truth-1/(1+math.Exp(-float64(blas.Sdot(dimensions, mean[:], 1, output, 1)))))
		blas.Saxpy(dimensions, step, output, 1, change[:], 1)
		blas.Saxpy(dimensions, step, mean[:], 1, output, 1)
	}
	for i := first; i < end; i++ {
		if i != at {
			blas.Saxpy(dimensions, 1, change[:], 1, c.inputs.of(words[i]), 1)
		}
	}
}
