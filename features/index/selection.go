package index

import "slices"

// A key orders hits: the score is its high half and the document its low half, so no two are equal.
func keyOf(score uint32, document int32) uint64 { return uint64(score)<<32 | uint64(uint32(document)) }
func scoreOf(key uint64) uint32                 { return uint32(key >> 32) }
func documentOf(key uint64) int32               { return int32(uint32(key)) }

// selection keeps the k greatest keys. It lets them pile up and thins the pile, which costs far less than a heap.
type selection struct {
	k     int
	keys  []uint64
	floor uint64 // k keys are at least this great; 0 until there are k
}

func (s *selection) reset(k int) { s.k, s.keys, s.floor = k, s.keys[:0], 0 }

func (s *selection) offer(key uint64, admit func(document int32) bool) {
	if admit != nil && !admit(documentOf(key)) {
		return
	}
	if s.keys = append(s.keys, key); len(s.keys) >= 2*s.k {
		s.thin()
	}
}

// thin drops all but the k greatest keys, and raises the floor to the least of those.
func (s *selection) thin() {
	if len(s.keys) < s.k {
		return
	}
	for low, high := 0, len(s.keys); high-low > 1; {
		switch at := low + partition(s.keys[low:high]); {
		case at < s.k-1:
			low = at + 1
		case at > s.k-1:
			high = at
		default:
			low = high
		}
	}
	s.keys, s.floor = s.keys[:s.k], s.keys[s.k-1]
}

// sorted returns the k greatest keys, the greatest first.
func (s *selection) sorted() []uint64 {
	s.thin()
	sortDescending(s.keys)
	return s.keys
}

// sortDescending is a quicksort whose comparisons do not branch. On 100 keys it is several times faster than slices.Sort.
func sortDescending(keys []uint64) {
	const few, many = 8, 4096
	switch {
	case len(keys) > many: // where a bad run of pivots would matter
		slices.Sort(keys)
		slices.Reverse(keys)
	case len(keys) > few:
		at := partition(keys)
		sortDescending(keys[:at])
		sortDescending(keys[at+1:])
	default:
		for i := 1; i < len(keys); i++ {
			carried := keys[i]
			for j, key := range keys[:i] {
				keys[j], carried = max(key, carried), min(key, carried)
			}
			keys[i] = carried
		}
	}
}

// partition puts a middling key in its place, with the greater ones before it, and returns that place.
func partition(keys []uint64) int {
	last := len(keys) - 1
	a, b, c := last/4, last/2, last-last/4
	if (keys[a] > keys[b]) != (keys[a] > keys[c]) {
		b = a
	} else if (keys[c] > keys[a]) != (keys[c] > keys[b]) {
		b = c
	}
	pivot := keys[b]
	keys[b] = keys[last]
	at := 0
	for i, key := range keys[:last] {
		keys[i], keys[at] = keys[at], key
		at += oneIf(key > pivot)
	}
	keys[last], keys[at] = keys[at], pivot
	return at
}

// oneIf compiles to no branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
