package classifiers

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/tweetloc/tweetloc/features/sparse"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

// directionRounds is enough for the seed to matter little.
const directionRounds = 15

// mainDirections returns each column's direction among the matrix's first topicCount singular vectors, by subspace iteration.
// gonum's SVD would need the matrix dense.
func mainDirections(m sparse.Matrix, seed uint64) []float32 {
	if m.Width == 0 {
		return nil
	}
	random, transposed := rand.New(rand.NewPCG(seed, 0)), m.Transposed()
	basis := mat.NewDense(m.Width, topicCount, nil)
	basis.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, basis)
	for range directionRounds {
		image := mat.NewDense(m.Width, topicCount, convert[float64](product(transposed, product(m, convert[float32](basis.RawMatrix().Data)))))
		// Scaling by the inverse root of the Gram matrix leaves each singular vector times its value.
		var gram mat.Dense
		var eigen mat.EigenSym
		gram.Mul(basis.T(), image)
		eigen.Factorize(mat.NewSymDense(topicCount, gram.RawMatrix().Data), true) // fails only on values that are not finite
		values := eigen.Values(nil)
		eigen.VectorsTo(&gram)
		gram.Apply(func(_, j int, value float64) float64 {
			if values[j] <= 1e-6*values[topicCount-1] {
				return 0 // few texts have fewer topics
			}
			return value / math.Sqrt(values[j])
		}, &gram)
		basis.Mul(image, &gram)
	}
	for direction := range slices.Chunk(basis.RawMatrix().Data, topicCount) {
		floats.Scale(1/max(floats.Norm(direction, 2), 1e-9), direction)
	}
	return convert[float32](basis.RawMatrix().Data)
}

// product multiplies by a dense matrix of topicCount columns.
func product(m sparse.Matrix, dense []float32) []float32 {
	result := make([]float32, len(m.Rows)*topicCount)
	parallel.Ranges(len(m.Rows), 256, func(_, start, end int) {
		for row := start; row < end; row++ {
			m.Rows[row].AddProduct(result[row*topicCount:][:topicCount], dense)
		}
	})
	return result
}

func convert[To, From float32 | float64](values []From) []To {
	return each(values, func(value From) To { return To(value) })
}
