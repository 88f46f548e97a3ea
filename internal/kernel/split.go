package kernel

// A sum of gradients is one int64: the slope in the high half and the curve, below 2^31, in the low half.
// One addition adds both, and the order of additions cannot change the result.

// Slope returns the high half of a sum.
func Slope(sum int64) float64 { return float64(int32(sum >> 32)) }

// Curve returns the low half of a sum.
func Curve(sum int64) float64 { return float64(int32(sum)) }

// Search is what the splits of one leaf are judged by, in the units of sums.
type Search struct {
	Total    int64
	MinCurve float64 // of each side; above 0
	L2       float64
}

// Best finds the first of the sums that, with extra added, is the left side of greatest merit: the squared slope
// over the curve plus L2, summed over both sides. The merit is 0 if no sum leaves both sides enough curve.
func (s *Search) Best(lefts []int64, extra int64) (at int, merit float64) {
	done := 0
	if level >= avx2 && len(lefts) >= 8 {
		var best [2][4]float64 // each lane's merit, and where it was found
		done = len(lefts) &^ 3
		bestSplitAVX2(lefts[:done], extra, s.Total, s.MinCurve, s.L2, &best)
		for lane, found := range best[0] {
			if where := int(best[1][lane]) + lane; found > merit || found == merit && where < at {
				at, merit = where, found
			}
		}
	}
	for i := done; i < len(lefts); i++ {
		left := lefts[i] + extra
		right := s.Total - left
		if Curve(left) < s.MinCurve || Curve(right) < s.MinCurve {
			continue
		}
		leftCurve, rightCurve := Curve(left)+s.L2, Curve(right)+s.L2
		both := float64(Slope(left)*Slope(left)*rightCurve) + float64(Slope(right)*Slope(right)*leftCurve)
		if both /= leftCurve * rightCurve; both > merit {
			at, merit = i, both
		}
	}
	return at, merit
}
