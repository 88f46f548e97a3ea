package tree

import (
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/internal/kernel"
	"github.com/tweetloc/tweetloc/internal/usage"
)

// Scorer gives an ensemble's raw scores. Its methods are safe for many goroutines, and each runs on the
// caller's alone. They take one column for each feature, in the ensemble's order, with NaN for a missing
// value, and fill out with Outputs scores for each row, row after row. The length of out sets the number of rows.
type Scorer interface {
	Score(columns [][]float32, out []float64)
	// Score64 is Score for values that float32 would round.
	Score64(columns [][]float64, out []float64)
	// ScoreSparse is Score for rows in which most values are zero.
	ScoreSparse(rows Sparse, out []float64)
}

// NewScorer returns our own scorer, which allocates nothing as it scores. It is fastest on multiples of 128 rows.
func NewScorer(e *Ensemble) Scorer {
	w := newWalker(e)
	if slices.ContainsFunc(e.Trees, func(t Tree) bool { return len(t.Leaves) > kernel.MaxLeaves }) {
		return w
	}
	return newBlockScorer(w, len(e.Features))
}

// NamedScorer returns the scorer that a --scorer flag asks for: "native" (or "") or "leaves".
func NamedScorer(name string, e *Ensemble) (Scorer, error) {
	switch name {
	case "", "native":
		return NewScorer(e), nil
	case "leaves":
		return NewLeavesScorer(e.Text())
	}
	return nil, usage.Errorf("--scorer is %q: it must be native or leaves", name)
}

// nearZero is the size up to which LightGBM reads a value as zero.
const nearZero = float64(float32(1e-35))

// cut returns the threshold at which a plain comparison decides as LightGBM does.
func (n Node) cut() float64 {
	switch {
	case math.Abs(n.Threshold) > nearZero:
		return n.Threshold
	case n.Threshold >= 0:
		return nearZero
	}
	return math.Nextafter(-nearZero, -1)
}
