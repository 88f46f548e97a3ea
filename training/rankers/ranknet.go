package rankers

import (
	"context"
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/models/ranker"
	"github.com/tweetloc/tweetloc/training/boost"
)

// rankNet fits a network of ten hidden units to put each pair of rows in order (Burges et al. 2005).
func rankNet(ctx context.Context, data boost.Data, validation *boost.Data, settings Settings) (*ranker.Ranker, error) {
	return trainNetwork(ctx, data, validation, settings, 10, pairLoss)
}

// pairLoss sums log(1 + exp(worse - better)) over the pairs with different labels.
// It takes one exponential a row and one logarithm for many pairs.
func pairLoss(scores, labels, slopes []float32) (loss float64) {
	odds, lowest, product := softmax(scores), slices.Min(labels), 1.0
	clear(slopes)
	for better, label := range labels {
		if label == lowest {
			continue
		}
		pull, inverse := 0.0, 1/odds[better]
		for worse, other := range labels {
			if other < label {
				ratio := odds[worse] * inverse
				wrong := ratio / (1 + ratio)
				slopes[worse] += float32(wrong)
				pull += wrong
				if product *= 1 + ratio; product > 1e150 {
					loss, product = loss+math.Log(product), 1
				}
			}
		}
		slopes[better] -= float32(pull)
	}
	return loss + math.Log(product)
}
