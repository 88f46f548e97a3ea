package rankers

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"

	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/models/ranker"
	"github.com/tweetloc/tweetloc/training/boost"
	"github.com/tweetloc/tweetloc/training/metrics"
	"github.com/tweetloc/tweetloc/training/optimise"
)

var blas gonum.Implementation

// queryLoss returns the loss of one query's scores, and overwrites slopes with its derivative by each.
type queryLoss func(scores, labels, slopes []float32) float64

// standardised leaves nil for a constant feature. Sparse text can have thousands, which would each cost a pass.
func standardised(n *ranker.Network, data *boost.Data) [][]float32 {
	columns := make([][]float32, len(data.Columns))
	parallel.For(len(columns), func(_, feature int) {
		if n.Scales[feature] == 0 {
			return
		}
		columns[feature] = make([]float32, len(data.Labels))
		for row, value := range data.Columns[feature] {
			columns[feature][row] = float32(n.Standardise(feature, float64(value)))
		}
	})
	return columns
}

// layers computes a network over standardised columns. Its parameters are the output's weights, and
// then each hidden unit's weights and bias.
type layers struct {
	*boost.Data
	inputs [][]float32
	starts []int // of each query's rows, and the end of the last
	hidden int

	units, scores, slopes []float32 // of one query; each worker has its own copy
}

func newLayers(n *ranker.Network, data *boost.Data, hidden int) layers {
	l := layers{Data: data, inputs: standardised(n, data), starts: []int{0}, hidden: hidden}
	for query, size := range data.Groups {
		l.starts = append(l.starts, l.starts[query]+size)
	}
	return l
}

func (l *layers) unit(parameters []float32, j int) []float32 {
	return parameters[l.hidden+j*(len(l.inputs)+1):][:len(l.inputs)+1]
}

// sum adds the weighted inputs of the rows from start on to out.
func (l *layers) sum(out, weights []float32, start int) {
	for feature, column := range l.inputs {
		if column != nil {
			blas.Saxpy(len(out), weights[feature], column[start:], 1, out, 1)
		}
	}
}

// correlate adds to each input's gradient its product with the slopes.
func (l *layers) correlate(gradient, slopes []float32, start int) {
	for feature, column := range l.inputs {
		if column != nil {
			gradient[feature] += float32(optimise.Dot(slopes, column[start:]))
		}
	}
}

func (l *layers) forward(parameters []float32, query int) []float32 {
	start, rows := l.starts[query], l.Groups[query]
	l.scores, l.units = append(l.scores[:0], make([]float32, rows)...), append(l.units[:0], make([]float32, rows*l.hidden)...)
	if l.hidden == 0 {
		l.sum(l.scores, parameters, start)
	}
	for j := range l.hidden {
		weights, outputs := l.unit(parameters, j), l.units[j*rows:][:rows]
		l.sum(outputs, weights, start)
		for row, z := range outputs {
			z += weights[len(l.inputs)]
			outputs[row] = z / (1 + magnitude(z))
			l.scores[row] += parameters[j] * outputs[row]
		}
	}
	return l.scores
}

// backward follows forward on the same query, with the slopes filled in.
func (l *layers) backward(parameters, gradient []float32, query int) {
	start, rows := l.starts[query], l.Groups[query]
	if l.hidden == 0 {
		l.correlate(gradient, l.slopes, start)
	}
	for j := range l.hidden {
		outputs, unitGradient := l.units[j*rows:][:rows], l.unit(gradient, j)
		gradient[j] += float32(optimise.Dot(l.slopes, outputs))
		var bias float32
		for row, output := range outputs {
			flatness := 1 - magnitude(output)
			outputs[row] = l.slopes[row] * parameters[j] * flatness * flatness
			bias += outputs[row]
		}
		unitGradient[len(l.inputs)] += bias
		l.correlate(unitGradient, outputs, start)
	}
}

func magnitude(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

// objective is the sum of the queries' losses, plus l2 / 2 times the squared parameters.
func (l *layers) objective(loss queryLoss, l2 float64) optimise.Objective {
	summed := optimise.Additive(len(l.Groups), func(parameters, gradient []float32, first, last int) (total float64) {
		own := *l
		for query := first; query < last; query++ {
			labels := l.Labels[l.starts[query]:l.starts[query+1]]
			if len(labels) == 0 || slices.Min(labels) == slices.Max(labels) {
				continue
			}
			own.slopes = slices.Grow(own.slopes[:0], len(labels))[:len(labels)]
			total += loss(own.forward(parameters, query), labels, own.slopes)
			own.backward(parameters, gradient, query)
		}
		return total
	})
	return func(parameters, gradient []float32) float64 {
		total := summed(parameters, gradient)
		blas.Saxpy(len(parameters), float32(l2), parameters, 1, gradient, 1)
		return total + l2/2*optimise.Dot(parameters, parameters)
	}
}

// queryNDCG returns each query's NDCG under the parameters; NaN for one with no relevant row.
func (l *layers) queryNDCG(parameters []float32, depth int) []float64 {
	scores := make([]float64, len(l.Labels))
	parallel.Ranges(len(l.Groups), 64, func(_, first, last int) {
		own := *l
		for query := first; query < last; query++ {
			for row, score := range own.forward(parameters, query) {
				scores[l.starts[query]+row] = float64(score)
			}
		}
	})
	return metrics.QueryNDCG(scores, l.Labels, l.Groups, depth)
}

// finish gives a scaling its weights.
func (l *layers) finish(n *ranker.Network, parameters []float32) (*ranker.Ranker, error) {
	widen := func(narrow []float32) (wide []float64) {
		for _, value := range narrow {
			wide = append(wide, float64(value))
		}
		return wide
	}
	n.Weights = widen(parameters[:cmp.Or(l.hidden, len(l.inputs))])
	for j := range l.hidden {
		unit := widen(l.unit(parameters, j))
		n.Hidden = append(n.Hidden, ranker.Unit{Weights: unit[:len(l.inputs)], Bias: unit[len(l.inputs)]})
	}
	return ranker.FromNetwork(n)
}
