package rankers

import (
	"context"
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/models/ranker"
	"github.com/tweetloc/tweetloc/training/boost"
)

// listNet fits a weighted sum so that each row is as likely to come first by its score as by its label (Cao et al. 2007).
func listNet(ctx context.Context, data boost.Data, validation *boost.Data, settings Settings) (*ranker.Ranker, error) {
	return trainNetwork(ctx, data, validation, settings, 0, topOneLoss)
}

// topOneLoss is the cross-entropy of the two softmaxes, less the part that no score can change.
func topOneLoss(scores, labels, slopes []float32) (loss float64) {
	predicted := softmax(scores)
	for row, wanted := range softmax(labels) {
		loss += wanted * math.Log(wanted/predicted[row])
		slopes[row] = float32(predicted[row] - wanted)
	}
	return loss
}

// softmax returns no share below about 1e-130, so that shares can be divided.
func softmax(values []float32) []float64 {
	shares, highest, total := make([]float64, len(values)), slices.Max(values), 0.0
	for i, value := range values {
		shares[i] = math.Exp(max(float64(value-highest), -300))
		total += shares[i]
	}
	for i := range shares {
		shares[i] /= total
	}
	return shares
}
