package linear

import (
	"math"

	"github.com/tweetloc/tweetloc/models/linear"
)

// Bayes fits multinomial naive Bayes to values that are not negative, as scikit-learn's MultinomialNB does.
// The smoothing is added to every count, and must be positive: 1 is Laplace's.
func Bayes(data Data, smoothing float64) (linear.Model, error) {
	shares, err := data.classShares()
	if err != nil {
		return linear.Model{}, err
	}
	classes := data.Classes
	model := linear.Model{Bias: make([]float32, classes), Weights: make([]float32, data.Vectors.Width*classes)}
	totals := make([]float64, classes)
	for row, vector := range data.Vectors.Rows {
		for _, entry := range vector {
			count := entry.Value * data.weight(row)
			model.Weights[int(entry.Index)*classes+data.Labels[row]] += count
			totals[data.Labels[row]] += float64(count)
		}
	}
	for k, share := range shares {
		model.Bias[k] = float32(math.Log(share))
		totals[k] += smoothing * float64(data.Vectors.Width)
	}
	for i, count := range model.Weights {
		model.Weights[i] = float32(math.Log((float64(count) + smoothing) / totals[i%classes]))
	}
	return model, nil
}
