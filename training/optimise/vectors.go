package optimise

import (
	"gonum.org/v1/gonum/blas/gonum"

	"github.com/tweetloc/tweetloc/internal/parallel"
)

// pieceSize is how many parameters one worker takes at a time: a few such pieces fit a core's cache.
const pieceSize = 1 << 15

var blas gonum.Implementation

// Sum calls term in parallel on the consecutive ranges of the given size that cover [0, n),
// and adds the results in order, so that the total is the same at any thread count.
func Sum(n, size int, term func(start, end int) float64) (total float64) {
	terms := make([]float64, (n+size-1)/size)
	parallel.Ranges(n, size, func(_, start, end int) { terms[start/size] = term(start, end) })
	for _, t := range terms {
		total += t
	}
	return total
}

// Additive returns the objective that is a sum over n examples and has few parameters, as a ranker has.
// The function part returns the loss of the examples in [start, end) and adds their gradient to one that starts at zero.
// Parts run in parallel, and the total is the same at any thread count.
func Additive(n int, part func(parameters, gradient []float32, start, end int) float64) Objective {
	const mostParts = 64
	size := max(1, (n+mostParts-1)/mostParts)
	return func(parameters, gradient []float32) float64 {
		gradients := make([][]float32, (n+size-1)/size)
		loss := Sum(n, size, func(start, end int) float64 {
			gradients[start/size] = make([]float32, len(gradient))
			return part(parameters, gradients[start/size], start, end)
		})
		clear(gradient)
		for _, partial := range gradients {
			addScaled(gradient, 1, partial)
		}
		return loss
	}
}

func inPieces(n int, work func(from, to int)) {
	parallel.Ranges(n, pieceSize, func(_, from, to int) { work(from, to) })
}

func copyTo(target, source []float32) {
	inPieces(len(source), func(from, to int) { copy(target[from:to], source[from:to]) })
}

func addScaled(target []float32, scale float64, source []float32) {
	blas.Saxpy(len(source), float32(scale), source, 1, target, 1)
}

// subtractFrom replaces old with current − old.
func subtractFrom(old, current []float32) {
	for i, value := range current[:len(old)] {
		old[i] = value - old[i]
	}
}

// Dot returns the dot product of a with the start of b. It is not gonum's, which adds in an order that depends on where in memory the vectors lie.
func Dot(a, b []float32) float64 {
	var s0, s1, s2, s3 float32
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		s0, s1, s2, s3 = s0+a[0]*b[0], s1+a[1]*b[1], s2+a[2]*b[2], s3+a[3]*b[3]
	}
	for i := range a {
		s0 += a[i] * b[i]
	}
	return float64(s0+s1) + float64(s2+s3)
}
