package kernel

import "math"

// MaxCuts is how many cuts a Ladder holds.
const MaxCuts = 255

// Ladder turns a value into its rank: the number of cuts that it exceeds, or 255 for NaN.
// It is a binary search tree in which the children of entry i are 2i and 2i+1.
type Ladder[F float32 | float64] [MaxCuts + 1]F

// NewLadder takes up to MaxCuts ascending cuts. A value of type F exceeds a cut in the ladder
// exactly when it exceeds the float64 given here.
func NewLadder[F float32 | float64](cuts []float64) *Ladder[F] {
	var ladder Ladder[F]
	for first, step := 1, len(ladder); step > 1; first, step = 2*first, step/2 {
		for i := range first {
			cut := math.Inf(1)
			if at := i*step + step/2 - 1; at < len(cuts) {
				cut = cuts[at]
			}
			rounded := F(cut)
			if float64(rounded) > cut {
				rounded = F(math.Nextafter32(float32(rounded), float32(math.Inf(-1))))
			}
			ladder[first+i] = rounded
		}
	}
	return &ladder
}

// Rank writes the rank of each value.
func (l *Ladder[F]) Rank(values []F, ranks []byte) {
	ranks = ranks[:len(values)]
	done := 0
	switch ladder := any(l).(type) {
	case *Ladder[float32]:
		if level == avx512 {
			rank32AVX512((*[256]float32)(ladder), any(values).([]float32), ranks)
			return
		}
		if level == avx2 {
			done = len(values) &^ 31
			const sixteenthCut = 8
			if whole := any(values).([]float32)[:done]; ladder[sixteenthCut] > math.MaxFloat32 {
				rankFew32AVX2((*[256]float32)(ladder), whole, ranks)
			} else {
				rank32AVX2((*[256]float32)(ladder), whole, ranks)
			}
		}
	case *Ladder[float64]:
		if level == avx512 {
			rank64AVX512((*[256]float64)(ladder), any(values).([]float64), ranks)
			return
		}
	}
	// Level by level, so that the searches of different values overlap.
	for ; done < len(values); done += BlockRows {
		block := values[done:min(len(values), done+BlockRows)]
		at := ranks[done:][:len(block)]
		for i := range at {
			at[i] = 1
		}
		for range 8 {
			for i, value := range block {
				above := uint8(1)
				if value <= l[at[i]] {
					above = 0
				}
				at[i] = 2*at[i] + above
			}
		}
	}
}
