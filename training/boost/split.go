package boost

import (
	"math"

	"github.com/tweetloc/tweetloc/internal/kernel"
)

// minLeafCurve is the least hessian of a leaf, as in LightGBM.
const minLeafCurve = 1e-3

// split sends left the rows whose bin is at most bin.
type split struct {
	feature     *feature // nil when no split helps
	bin         int
	missingLeft bool
	left        int64   // the sum of the rows that go left
	merit       float64 // of both sides together
}

// beats orders splits fully, so that the best does not depend on who found which.
func (s split) beats(other split) bool {
	if s.feature == nil || other.feature == nil {
		return s.feature != nil
	}
	return s.merit > other.merit || s.merit == other.merit && s.feature.column < other.feature.column
}

// try replaces best if the feature has a better split of the leaf.
func (l *leaf) try(best *split, f *feature) {
	if l.allowed != nil && !l.allowed[f.column] || kernel.Curve(l.Total) < 2*l.MinCurve {
		return
	}
	lefts := f.part(l.histogram)[:len(f.cuts)+1]
	consider := func(extra int64, missingLeft func(bin int) bool) {
		bin, merit := l.Best(lefts, extra)
		if found := (split{feature: f, merit: merit}); found.beats(*best) && merit > l.merit()*(1+1e-9) {
			*best = split{feature: f, bin: bin, missingLeft: missingLeft(bin), left: lefts[bin] + extra, merit: merit}
		}
	}
	if missing := l.Total - lefts[len(f.cuts)]; missing == 0 {
		consider(0, func(bin int) bool { return f.zeroBin() <= bin })
	} else {
		consider(0, func(int) bool { return false })
		consider(missing, func(int) bool { return true })
	}
}

// merit is twice the loss that one Newton step takes off the leaf's rows.
func (l *leaf) merit() float64 {
	return kernel.Slope(l.Total) * kernel.Slope(l.Total) / (kernel.Curve(l.Total) + l.L2)
}

func (s split) threshold() float64 {
	if s.bin == len(s.feature.cuts) {
		return math.Inf(1) // parts the missing values from all others
	}
	return s.feature.cuts[s.bin]
}
