package index

import (
	"sync"
)

// commonShare says which terms get a bitmap: those in one of so many documents, or more.
// At this share a bitmap is as large as the term's postings and counts.
const commonShare = 64

// Index is an inverted index of bags of terms. It never changes, and serves many Searchers.
type Index struct {
	bags     *Lists // each document's terms
	postings Lists
	counts   []int32            // beside the postings: how often the document has the term
	ends     []int64            // the total length of the documents before each, and of all
	bitmaps  map[int32][]uint64 // of the common terms
	norms    func() []float64   // of the documents' TF-IDF vectors in the whole index
}

// New indexes documents whose terms are numbers below terms, with repeats as neighbours. It keeps them.
func New(documents *Lists, terms int) *Index {
	x := &Index{bags: documents, postings: Invert(documents.Len(), terms, documents.At), ends: make([]int64, documents.Len()+1), bitmaps: map[int32][]uint64{}}
	x.counts, x.norms = make([]int32, x.postings.Items()), sync.OnceValue(x.measureNorms)
	at := make([]int32, terms)
	for term := range int32(terms) {
		start, _ := x.postings.Span(term)
		at[term] = start - 1
		if holders := x.postings.At(term); len(holders)*commonShare >= documents.Len() {
			bitmap := make([]uint64, documents.Len()/64+1)
			for _, document := range holders {
				bitmap[document>>6] |= 1 << (document & 63)
			}
			x.bitmaps[term] = bitmap
		}
	}
	for document := range int32(documents.Len()) {
		bag := documents.At(document)
		x.ends[document+1] = x.ends[document] + int64(len(bag))
		for i, term := range bag {
			if i == 0 || term != bag[i-1] {
				at[term]++
			}
			x.counts[at[term]]++
		}
	}
	return x
}

// Len returns the number of documents.
func (x *Index) Len() int { return len(x.ends) - 1 }

// Postings returns the ascending documents below before that have a term, and how often each has it.
func (x *Index) Postings(term, before int32) (documents, counts []int32) {
	start, _ := x.postings.Span(term)
	documents = Below(x.postings.At(term), before)
	return documents, x.counts[start:][:len(documents)]
}

func (x *Index) length(document int32) int64 { return x.ends[document+1] - x.ends[document] }
