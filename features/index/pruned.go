package index

import (
	"math"
	"slices"
)

// windowSize is how many documents are scored at once. Their scores stay in the first-level cache.
const windowSize = 1 << 13

// cursor walks one term's postings from the newest to the oldest.
type cursor struct {
	ahead   []int32 // the postings below the window
	current []int32 // those within it
	bitmap  []uint64
	idf     float64
	weight  uint32 // idf as a whole number, so that a sum does not depend on its order
	rest    uint32 // the weight of this term and all commoner ones
}

// searchPruned ranks by IDF with MaxScore (Turtle and Flood 1995), a window of documents at a time, newest first.
// Once the commonest terms together cannot beat the k-th best score, only the other terms' documents are visited.
func (s *Searcher) searchPruned(request *Request) {
	unit := s.openCursors(request)
	for start := (request.Before - 1) &^ (windowSize - 1); start >= 0; start -= windowSize {
		// An older document loses a tie, so it must score more than this.
		toBeat := scoreOf(s.best.floor)
		leading := 0
		for leading < len(s.cursors) && s.cursors[leading].rest > toBeat {
			leading++
		}
		if leading == 0 {
			break
		}
		s.searchWindow(start, leading, request.Admit)
	}
	for _, key := range s.best.sorted() {
		s.hits = append(s.hits, Hit{documentOf(key), float32(float64(scoreOf(key)) * unit)})
	}
}

// openCursors makes a cursor for each term, the rarest first, and returns the IDF that a weight of 1 stands for.
func (s *Searcher) openCursors(request *Request) (unit float64) {
	s.cursors = s.cursors[:0]
	total := 1.0
	for terms := request.Terms; len(terms) > 0; terms = terms[firstRun(terms):] {
		if documents, _ := s.index.Postings(terms[0], request.Before); len(documents) > 0 {
			c := cursor{ahead: documents, bitmap: s.index.bitmaps[terms[0]], idf: math.Log(float64(request.Before) / float64(len(documents)))}
			s.cursors, total = append(s.cursors, c), total+c.idf
		}
	}
	slices.SortFunc(s.cursors, func(a, b cursor) int { return len(a.ahead) - len(b.ahead) })
	unit = total / (1 << 30)
	rest := uint32(0)
	for i := len(s.cursors) - 1; i >= 0; i-- {
		c := &s.cursors[i]
		c.weight = uint32(c.idf/unit) + 1
		rest += c.weight
		c.rest = rest
	}
	return unit
}

// searchWindow offers the documents of one window that have any of the leading terms.
func (s *Searcher) searchWindow(start int32, leading int, admit func(int32) bool) {
	// The terms from probed on are looked up in their bitmaps, and only for documents that still have a chance.
	probed := len(s.cursors)
	for probed > leading && s.cursors[probed-1].bitmap != nil {
		probed--
	}
	for i := range probed {
		s.cursors[i].addTo(&s.window, start)
	}
	passed := s.passed[:0]
	for i := range leading {
		passed = harvest(passed, &s.window, s.cursors[i].current, s.needed(probed))
	}
	for i := leading; i < probed; i++ {
		for _, document := range s.cursors[i].current {
			s.window[document&(windowSize-1)] = 0
		}
	}
	for i := probed; i < len(s.cursors); i++ {
		passed = s.cursors[i].probe(passed, s.needed(i+1))
	}
	for _, key := range passed {
		if key > s.best.floor {
			s.best.offer(key, admit)
		}
	}
	if s.best.floor == 0 || len(s.best.keys) > s.best.k+s.best.k/2 {
		s.best.thin()
	}
}

// needed returns the score that a document must exceed when the terms from next on are yet to be added.
func (s *Searcher) needed(next int) uint32 {
	toBeat := scoreOf(s.best.floor)
	if next == len(s.cursors) {
		return toBeat
	}
	return toBeat - min(toBeat, s.cursors[next].rest)
}

// addTo moves the cursor to the window that begins at start, and adds its weight to its documents there.
func (c *cursor) addTo(window *[windowSize]uint32, start int32) {
	ahead, weight := c.ahead, c.weight
	i := len(ahead) - 1
	for ; i >= 0 && ahead[i] >= start; i-- {
		window[ahead[i]&(windowSize-1)] += weight
	}
	c.ahead, c.current = ahead[:i+1], ahead[i+1:]
}

// harvest clears the documents' scores, and appends the keys of those that exceeded needed.
func harvest(passed []uint64, window *[windowSize]uint32, documents []int32, needed uint32) []uint64 {
	n, passed := len(passed), passed[:cap(passed)]
	for _, document := range documents {
		score := window[document&(windowSize-1)]
		window[document&(windowSize-1)] = 0
		passed[n] = keyOf(score, document)
		n += oneIf(score > needed)
	}
	return passed[:n]
}

// probe adds the term's weight to the keys whose documents have it, and keeps those that then exceed needed.
func (c *cursor) probe(keys []uint64, needed uint32) []uint64 {
	n, bitmap, weight := 0, c.bitmap, uint64(c.weight)<<32
	for _, key := range keys {
		key += weight * (bitmap[uint32(key)>>6] >> (key & 63) & 1)
		keys[n] = key
		n += oneIf(scoreOf(key) > needed)
	}
	return keys[:n]
}
