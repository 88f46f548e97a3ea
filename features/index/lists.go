// Package index is the in-memory inverted index: terms, their postings, and ranked retrieval.
package index

import "slices"

// Lists holds many lists of numbers in one array: a document's terms, or a term's documents.
// The zero value holds none.
type Lists struct {
	ends  []int32
	items []int32
}

// Len returns the number of lists.
func (l *Lists) Len() int { return len(l.ends) }

// At returns one list, which the caller must not change.
func (l *Lists) At(list int32) []int32 {
	start, end := l.Span(list)
	return l.items[start:end]
}

// Span returns where a list lies among all items, for arrays that run beside them.
func (l *Lists) Span(list int32) (start, end int32) {
	if list > 0 {
		start = l.ends[list-1]
	}
	return start, l.ends[list]
}

// Items returns the total length of the lists.
func (l *Lists) Items() int { return len(l.items) }

// Append adds a list.
func (l *Lists) Append(items []int32) {
	l.items = append(l.items, items...)
	l.ends = append(l.ends, int32(len(l.items)))
}

// Invert returns, for each key below keys, the ascending numbers i below count whose keysOf(i) holds it.
// It calls keysOf twice for each i. Equal neighbours among those keys count once.
func Invert(count, keys int, keysOf func(i int32) []int32) Lists {
	next := make([]int32, keys)
	for i := range int32(count) {
		last := int32(-1)
		for _, key := range keysOf(i) {
			if key != last {
				next[key]++
			}
			last = key
		}
	}
	total := int32(0)
	for key, length := range next {
		next[key], total = total, total+length
	}
	items := make([]int32, total)
	for i := range int32(count) {
		last := int32(-1)
		for _, key := range keysOf(i) {
			if key != last {
				items[next[key]] = i
				next[key]++
			}
			last = key
		}
	}
	return Lists{ends: next, items: items}
}

// Filter returns the lists without the items that keep refuses. It asks in order, list by list.
func (l *Lists) Filter(keep func(list, item int32) bool) Lists {
	kept := Lists{ends: make([]int32, len(l.ends)), items: make([]int32, 0, len(l.items))}
	for list := range int32(len(l.ends)) {
		for _, item := range l.At(list) {
			if keep(list, item) {
				kept.items = append(kept.items, item)
			}
		}
		kept.ends[list] = int32(len(kept.items))
	}
	return kept
}

// Below returns the start of an ascending list: its items that are less than limit.
func Below(ascending []int32, limit int32) []int32 {
	if len(ascending) == 0 || ascending[len(ascending)-1] < limit {
		return ascending
	}
	end, _ := slices.BinarySearch(ascending, limit)
	return ascending[:end]
}
