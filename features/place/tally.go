package place

import "math"

// tally sums positive weights for a few of many keys, and clears in the time that took.
type tally struct {
	weights []float32
	touched []int32
	total   float32
}

func newTally(keys int) tally { return tally{weights: make([]float32, keys)} }

func (t *tally) add(key int32, weight float32) {
	if t.weights[key] == 0 {
		t.touched = append(t.touched, key)
	}
	t.weights[key] += weight
	t.total += weight
}

func (t *tally) clear() {
	for _, key := range t.touched {
		t.weights[key] = 0
	}
	t.touched, t.total = t.touched[:0], 0
}

// heaviest fills top, up to its capacity, with the keys of most weight, heaviest first.
func (t *tally) heaviest(top []int32) []int32 {
	top = top[:0]
	least := float32(0)
	for _, key := range t.touched {
		weight := t.weights[key]
		if weight <= least {
			continue
		}
		top = top[:min(len(top)+1, cap(top))]
		at := len(top) - 1
		for ; at > 0 && t.weights[top[at-1]] < weight; at-- {
			top[at] = top[at-1]
		}
		top[at] = key
		if len(top) == cap(top) {
			least = t.weights[top[len(top)-1]]
		}
	}
	return top
}

// lanes holds a 16-bit count for each candidate, so that four additions serve them all.
type lanes [MaxCandidates / 4]uint64

func (l *lanes) add(other *lanes) {
	l[0], l[1], l[2], l[3] = l[0]+other[0], l[1]+other[1], l[2]+other[2], l[3]+other[3]
}

func (l *lanes) set(candidate int, weight uint8) {
	l[candidate/4] |= uint64(weight) << (candidate % 4 * 16)
}

// count returns a candidate's lane in whole documents.
func (l *lanes) count(candidate int) float32 {
	return float32(uint16(l[candidate>>2&3]>>(candidate&3*16))) * (1.0 / fullWeight)
}

// log2 is within 0.01 of the logarithm, which is enough for a feature, and several times faster.
func log2(x float32) float32 {
	bits := math.Float32bits(x)
	fraction := float32(bits&(1<<23-1)) / (1 << 23)
	return float32(int32(bits>>23)-127) + fraction + 0.3466*fraction*(1-fraction)
}
