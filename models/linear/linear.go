// Package linear scores sparse vectors with one weight for each feature and class.
// Logistic regression and multinomial Bayes both take this form.
package linear

import (
	"fmt"
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/features/sparse"
	"github.com/tweetloc/tweetloc/internal/kernel"
)

// kernelClasses is the number of classes from which the vector kernel pays.
const kernelClasses = 8

// Model gives each class a score: its log probability, up to a constant that all classes share.
type Model struct {
	Bias    []float32 `json:"bias"`    // one for each class
	Weights []float32 `json:"weights"` // feature after feature, each with one weight for each class
}

// Classes returns the number of classes.
func (m Model) Classes() int { return len(m.Bias) }

// Score overwrites scores, which has room for each class, with the scores of v.
func (m Model) Score(v sparse.Vector, scores []float32) {
	copy(scores, m.Bias)
	v.AddProduct(scores[:len(m.Bias)], m.Weights)
}

// Check reports whether a model that was read from a file fits vectors of the given width.
func (m Model) Check(features int) error {
	if m.Classes() == 0 || len(m.Weights) != features*m.Classes() {
		return fmt.Errorf("the linear model has %d weights, but %d features and %d classes", len(m.Weights), features, m.Classes())
	}
	return nil
}

// Softmax turns scores into probabilities in place, and returns the log of the sum of their exponentials.
func Softmax[F float32 | float64](scores []F) (logSum float64) {
	top, sum := scores[0], 0.0
	for _, score := range scores {
		if score > top {
			top = score
		}
	}
	if wide, is := any(scores).([]float32); is && len(wide) >= kernelClasses {
		for k := range scores {
			scores[k] -= top
		}
		kernel.Exp(wide)
		for _, share := range wide {
			sum += float64(share)
		}
	} else {
		for k, score := range scores {
			// The floor keeps float32 clear of subnormal numbers, which are very slow.
			share := math.Exp(max(float64(score-top), -50))
			scores[k], sum = F(share), sum+share
		}
	}
	scale := F(1 / sum)
	for k := range scores {
		scores[k] *= scale
	}
	return float64(top) + math.Log(sum)
}

// Best returns the class with the highest score, the first of equals.
func Best[F float32 | float64](scores []F) int {
	return max(0, slices.Index(scores, slices.Max(scores)))
}
