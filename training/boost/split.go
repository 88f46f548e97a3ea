package boost

import "math"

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

// search holds what the splits of one leaf are judged by, in the units of sums.
type search struct {
	total        int64
	minCurve, l2 float64
}

// merit is twice the loss that one Newton step takes off the rows of a sum.
func (s search) merit(sum int64) float64 {
	return slopeOf(sum) * slopeOf(sum) / (curveOf(sum) + s.l2)
}

// improve replaces best if the feature, whose histogram is given, has a better split.
func (s search) improve(best *split, f *feature, histogram []int64) {
	values := histogram[:len(f.cuts)+1]
	var missing int64
	if f.hasMissing {
		missing = histogram[len(values)]
	}
	found := s.scan(f, values, 0)
	if missing == 0 {
		found.missingLeft = f.zeroBin() <= found.bin
	} else if other := s.scan(f, values, missing); other.beats(found) {
		found = other
		found.missingLeft = true
	}
	if found.beats(*best) {
		*best = found
	}
}

// scan tries each bin as the last on the left, where left is there from the start.
func (s search) scan(f *feature, values []int64, left int64) split {
	best := split{merit: s.merit(s.total) * (1 + 1e-9)}
	for bin, sum := range values {
		left += sum
		right := s.total - left
		if curveOf(left) < s.minCurve {
			continue
		}
		if curveOf(right) < s.minCurve {
			break
		}
		if merit := s.merit(left) + s.merit(right); merit > best.merit {
			best = split{feature: f, bin: bin, left: left, merit: merit}
		}
	}
	return best
}

func (s split) threshold() float64 {
	if s.bin == len(s.feature.cuts) {
		return math.Inf(1) // parts the missing values from all others
	}
	return s.feature.cuts[s.bin]
}
