// Package calibration turns a model's raw scores into probabilities.
package calibration

import (
	"errors"
	"slices"
)

// Curve is a non-decreasing function, straight between its knots and level beyond them.
type Curve struct {
	Scores        []float64 `json:"scores"` // ascending
	Probabilities []float64 `json:"probabilities"`
}

// At returns the probability for a score. The curve must pass Check.
func (c Curve) At(score float64) float64 {
	after, _ := slices.BinarySearch(c.Scores, score)
	switch after {
	case 0:
		return c.Probabilities[0]
	case len(c.Scores):
		return c.Probabilities[after-1]
	}
	along := (score - c.Scores[after-1]) / (c.Scores[after] - c.Scores[after-1])
	return c.Probabilities[after-1] + along*(c.Probabilities[after]-c.Probabilities[after-1])
}

// Check reports what is wrong with a curve that was read from a file.
func (c Curve) Check() error {
	if len(c.Scores) == 0 || len(c.Scores) != len(c.Probabilities) || !slices.IsSorted(c.Scores) {
		return errors.New("the calibration curve needs ascending scores, each with a probability")
	}
	return nil
}
