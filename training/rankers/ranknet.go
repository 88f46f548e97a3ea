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

// maxPartners is how many rows of its query a row is compared with at most, which keeps a long query's time linear.
const maxPartners = 512

// pairLoss sums log(1 + exp(worse - better)) over the pairs with different labels, or over a fixed draw of them in a long query.
// It takes one exponential a row and one logarithm for many pairs.
func pairLoss(scores, labels, slopes []float32) (loss float64) {
	odds, lowest, product := softmax(scores), slices.Min(labels), 1.0
	clear(slopes)
	stride := (len(labels) + maxPartners - 1) / maxPartners
	for better, label := range labels {
		if label == lowest {
			continue
		}
		pull, inverse := 0.0, 1/odds[better]
		// The start is scattered, so that no pattern in the labels keeps a row from all worse ones.
		for worse := int(uint64(better)*0x9e3779b97f4a7c15>>33) % stride; worse < len(labels); worse += stride {
			if labels[worse] < label {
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
