package linear

import (
	"cmp"
	"context"
	"math"

	"github.com/tweetloc/tweetloc/features/sparse"
	"github.com/tweetloc/tweetloc/models/linear"
	"github.com/tweetloc/tweetloc/training/optimise"
)

// Settings tune Logistic. The zero value gives the defaults.
type Settings struct {
	// C weighs the examples' loss against half the squared weights, as in scikit-learn (default 1).
	C float64
	// Iterations and Tolerance are as in optimise.Settings (defaults 100 and 1e-3).
	Iterations int
	Tolerance  float64
}

// batch is how many rows or columns one worker takes at a time.
const batch = 256

// Logistic fits multinomial logistic regression with an L2 penalty on the weights, but none on the bias.
// Two classes also get a weight each, which equals scikit-learn's binary model at twice the C.
// It needs 4 bytes for each example and class, and 64 for each feature and class.
func Logistic(ctx context.Context, data Data, settings Settings) (linear.Model, error) {
	shares, err := data.classShares()
	if err != nil {
		return linear.Model{}, err
	}
	problem := regression{Data: data, columns: data.Vectors.Transposed().Rows, penalty: float32(1 / cmp.Or(settings.C, 1))}
	problem.residuals = make([]float32, len(data.Labels)*data.Classes)
	parameters := make([]float32, (data.Vectors.Width+1)*data.Classes)
	model := problem.model(parameters)
	for k, share := range shares {
		model.Bias[k] = float32(math.Log(share))
	}
	err = optimise.Minimise(ctx, problem.loss, parameters, optimise.Settings{
		Iterations: settings.Iterations, Tolerance: cmp.Or(settings.Tolerance, 1e-3), Curvature: problem.curvature(shares),
	})
	return model, err
}

// regression is the loss of logistic regression on some data.
type regression struct {
	Data
	columns   []sparse.Vector
	penalty   float32
	residuals []float32 // by example and class: probability less truth, times the example's weight
}

// model views parameters, or their gradient, as a model.
func (r regression) model(parameters []float32) linear.Model {
	return linear.Model{Bias: parameters[:r.Classes], Weights: parameters[r.Classes:]}
}

// loss goes through the data by rows and then by columns, so that no two workers ever add to one number.
func (r regression) loss(parameters, gradient []float32) float64 {
	model, slopes, classes := r.model(parameters), r.model(gradient), r.Classes
	biasSlopes := make([]float32, (len(r.Labels)/batch+1)*classes)
	loss := optimise.Sum(len(r.Labels), batch, func(start, end int) (loss float64) {
		biasSlope := biasSlopes[start/batch*classes:][:classes]
		for row := start; row < end; row++ {
			residual, label, weight := r.residuals[row*classes:][:classes], r.Labels[row], r.weight(row)
			model.Score(r.Vectors.Rows[row], residual)
			right := float64(residual[label])
			loss += float64(weight) * (linear.Softmax(residual) - right)
			residual[label]--
			for k := range residual {
				residual[k] *= weight
				biasSlope[k] += residual[k]
			}
		}
		return loss
	})
	clear(slopes.Bias)
	for i, slope := range biasSlopes {
		slopes.Bias[i%classes] += slope
	}
	return loss + optimise.Sum(len(r.columns), batch, func(start, end int) (loss float64) {
		for feature := start; feature < end; feature++ {
			slope, squares := slopes.Weights[feature*classes:][:classes], float32(0)
			for k, weight := range model.Weights[feature*classes:][:classes] {
				slope[k] = r.penalty * weight
				squares += weight * weight
			}
			loss += float64(r.penalty * squares / 2)
			r.columns[feature].AddProduct(slope, r.residuals)
		}
		return loss
	})
}

// curvature guesses the Hessian's diagonal at the optimum, where a class's probability is
// high in its own examples and near its share in the others.
func (r regression) curvature(shares []float64) []float32 {
	const ownVariance, otherVariance = 0.1, 0.1
	curvature := make([]float32, (len(r.columns)+1)*r.Classes)
	fill := func(target []float32, column sparse.Vector) {
		var squares float32
		for _, entry := range column {
			square := entry.Value * entry.Value * r.weight(int(entry.Index))
			target[r.Labels[entry.Index]] += ownVariance * square
			squares += square
		}
		for k, share := range shares {
			target[k] += r.penalty + otherVariance*squares*float32(share)
		}
	}
	ones := make(sparse.Vector, len(r.Labels))
	for row := range ones {
		ones[row] = sparse.Entry{Index: int32(row), Value: 1}
	}
	diagonal := r.model(curvature)
	fill(diagonal.Bias, ones)
	for feature, column := range r.columns {
		fill(diagonal.Weights[feature*r.Classes:][:r.Classes], column)
	}
	return curvature
}
