package classifiers

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tweetloc/tweetloc/features/ngram"
	"github.com/tweetloc/tweetloc/features/sparse"
	"github.com/tweetloc/tweetloc/models/linear"
)

func TestDirectionsAgreeWithADenseSVD(t *testing.T) {
	for _, width := range []int{1, topicCount / 2, 2 * topicCount} {
		random, dense := rand.New(rand.NewPCG(1, 0)), mat.NewDense(200, width, nil)
		dense.Apply(func(_, j int, _ float64) float64 { return random.NormFloat64() / float64(1+2*(j/topicCount)) }, dense)
		got := convert[float64](mainDirections(sparse.Build(200, width, func(_ sparse.Vector, row int) sparse.Vector {
			return each(allRows(width), func(j int) sparse.Entry { return sparse.Entry{Index: int32(j), Value: float32(dense.At(row, j))} })
		}), 0))

		var svd mat.SVD
		var vectors mat.Dense
		svd.Factorize(dense, mat.SVDThin)
		svd.VTo(&vectors)
		rank := min(width, topicCount)
		want := each(allRows(width), func(j int) []float64 {
			direction := floats.MulTo(make([]float64, rank), vectors.RawRowView(j)[:rank], svd.Values(nil)[:rank])
			floats.Scale(1/floats.Norm(direction, 2), direction)
			return direction
		})
		// Signs and order are arbitrary, but the angles between columns are not.
		for i := range width {
			for j := range width {
				if cosine := floats.Dot(got[i*topicCount:][:topicCount], got[j*topicCount:][:topicCount]); !(math.Abs(cosine-floats.Dot(want[i], want[j])) < 1e-3) {
					t.Fatalf("of %d columns, %d and %d have a cosine of %v, want %v", width, i, j, cosine, floats.Dot(want[i], want[j]))
				}
			}
		}
	}
}

func TestMovingTopicsToWordsKeepsTheScores(t *testing.T) {
	c, err := newCorpus(Goal{}, written(1, 200, roads(0.3), 0.1, " "))
	if err != nil {
		t.Fatal(err)
	}
	set := newTrainingSet(c, ngram.Grams, 0)
	topics := set.findTopics()
	terms := ngram.Weighting{Scales: slices.Repeat([]float32{wordValue}, set.counts.Width)}.ApplyAll(set.counts)
	both, random := topics.appendTo(terms), rand.New(rand.NewPCG(1, 0))
	learnt := linear.Model{Bias: []float32{1, 2, 3}, Weights: each(allRows(3*both.Width), func(int) float32 { return random.Float32() - 0.5 })}
	moved := topics.moveToWords(linear.Model{Bias: slices.Clone(learnt.Bias), Weights: slices.Clone(learnt.Weights)})
	got, want := make([]float32, 3), make([]float32, 3)
	for row := range terms.Rows {
		moved.Score(terms.Rows[row], got)
		learnt.Score(both.Rows[row], want)
		if !floats.EqualApprox(convert[float64](got), convert[float64](want), 1e-4) {
			t.Fatalf("example %d scores %v, want %v", row, got, want)
		}
	}
}
