package index

import "slices"

// Hit is a document that shares a term with a query.
type Hit struct {
	Document int32
	Score    float32
}

// Request is one search.
type Request struct {
	Terms  []int32 // the query's, with repeats; Search sorts them
	Model  Model
	K      int   // the most hits to return; above 0
	Before int32 // documents from this number on are neither found nor counted
	// Admit, if set, says which documents may be found. It is asked only about those that score well enough.
	Admit func(document int32) bool
	// Postings, if set, stands in for the index's, in any order. Its results need last only until its next call.
	Postings func(term int32) (documents, counts []int32)
}

// Searcher holds one goroutine's working memory. Once that has grown, a search allocates nothing.
type Searcher struct {
	index *Index
	best  selection
	hits  []Hit

	// for pruned searches
	cursors []cursor
	window  [windowSize]uint32
	passed  [windowSize + 1]uint64

	// for exhaustive ones
	scores  []float64
	seen    []bool
	touched []int32
	past    collection
}

// NewSearcher returns a Searcher of the index.
func (x *Index) NewSearcher() *Searcher { return &Searcher{index: x, past: collection{index: x}} }

// Search returns the exact best hits, best first, valid until the next call. Ties go to the higher document number.
func (s *Searcher) Search(request *Request) []Hit {
	slices.Sort(request.Terms)
	s.best.reset(request.K)
	s.hits = s.hits[:0]
	if request.Model.Formula == IDF && request.Postings == nil {
		s.searchPruned(request)
	} else {
		s.searchAll(request)
	}
	return s.hits
}

// firstRun returns how often the first of some sorted terms occurs.
func firstRun(terms []int32) int {
	n := 1
	for n < len(terms) && terms[n] == terms[0] {
		n++
	}
	return n
}
