// Package calibrate fits and judges the curves that turn scores into probabilities.
package calibrate

import (
	"cmp"
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/models/calibration"
)

// Outcome is one held-back prediction: its score, and whether it came true.
type Outcome struct {
	Score float64
	True  bool
}

// pool is a run of outcomes with neighbouring scores.
type pool struct{ count, hits, scoreSum float64 }

// rate is smoothed, so that a few outcomes never give certainty.
func (p pool) rate() float64 { return (p.hits + 0.5) / (p.count + 1) }

// Isotonic fits a rising curve by pooling adjacent violators. It starts from pools of about
// twice the square root of the count, which keeps the curve from following noise.
// With no outcomes the curve is 0 everywhere.
func Isotonic(outcomes []Outcome) calibration.Curve {
	if len(outcomes) == 0 {
		return calibration.Curve{Scores: []float64{0}, Probabilities: []float64{0}}
	}
	var rising []pool
	for _, next := range pools(outcomes, 2*math.Sqrt(float64(len(outcomes)))) {
		for len(rising) > 0 && rising[len(rising)-1].rate() >= next.rate() {
			last := rising[len(rising)-1]
			next = pool{last.count + next.count, last.hits + next.hits, last.scoreSum + next.scoreSum}
			rising = rising[:len(rising)-1]
		}
		rising = append(rising, next)
	}
	var curve calibration.Curve
	for _, p := range rising {
		curve.Scores = append(curve.Scores, p.scoreSum/p.count)
		curve.Probabilities = append(curve.Probabilities, p.rate())
	}
	return curve
}

// Group is some outcomes with neighbouring scores.
type Group struct {
	Count    int     `json:"count"`
	Promised float64 `json:"promised"` // their mean score
	True     float64 `json:"true"`     // the share that came true
}

// Deciles sorts outcomes into ten groups of equal size, or fewer where scores tie.
func Deciles(outcomes []Outcome) []Group {
	var groups []Group
	for _, p := range pools(outcomes, float64(len(outcomes))/10) {
		groups = append(groups, Group{int(p.count), p.scoreSum / p.count, p.hits / p.count})
	}
	return groups
}

// Error returns the expected calibration error of outcomes whose scores are
// probabilities: the mean gap between promise and result over their Deciles.
func Error(outcomes []Outcome) float64 {
	gap := 0.0
	for _, group := range Deciles(outcomes) {
		gap += math.Abs(group.True-group.Promised) * float64(group.Count) / float64(len(outcomes))
	}
	return gap
}

// pools sorts outcomes into pools of about the given size, never parting equal scores.
func pools(outcomes []Outcome, size float64) []pool {
	sorted := slices.SortedFunc(slices.Values(outcomes), func(a, b Outcome) int { return cmp.Compare(a.Score, b.Score) })
	var all []pool
	for i, outcome := range sorted {
		if i == 0 || all[len(all)-1].count >= size && outcome.Score != sorted[i-1].Score && float64(len(sorted)-i) >= size/2 {
			all = append(all, pool{})
		}
		last := &all[len(all)-1]
		last.count++
		last.scoreSum += outcome.Score
		if outcome.True {
			last.hits++
		}
	}
	return all
}
