package index

import "math"

func (x *Index) measureNorms() []float64 {
	norms, whole := make([]float64, x.Len()), collection{index: x}
	whole.cut(int32(x.Len()))
	for document := range norms {
		norms[document] = whole.norm(int32(document))
	}
	return norms
}

// collection is the documents below some number. It works out their terms' IDFs as they are needed.
type collection struct {
	index  *Index
	before int32
	idfs   []float64
	cuts   []int32 // by term: the value of before for which its IDF holds
}

func (c *collection) cut(before int32) {
	if c.before = before; c.idfs == nil {
		c.idfs, c.cuts = make([]float64, c.index.postings.Len()), make([]int32, c.index.postings.Len())
	}
}

// norm returns the length of the TF-IDF vector of one of the documents.
func (c *collection) norm(document int32) float64 {
	squares := 0.0
	for terms := c.index.bags.At(document); len(terms) > 0; {
		term, count := terms[0], firstRun(terms)
		if c.cuts[term] != c.before {
			holders := Below(c.index.postings.At(term), c.before)
			c.idfs[term], c.cuts[term] = math.Log(float64(c.before)/float64(len(holders))), c.before
		}
		weight := float64(count) * c.idfs[term]
		squares, terms = squares+weight*weight, terms[count:]
	}
	return math.Sqrt(squares)
}

// cosine divides a document's product with a query by both their norms, counting only documents below before.
func (s *Searcher) cosine(document, before int32, product float64, query *queryVector) float64 {
	if product == 0 {
		return 0
	}
	if int(before) == s.index.Len() {
		if norm := s.index.norms()[document]; norm > 0 { // it need not be, under Request.Postings
			return product / (norm * query.norm)
		}
		return 0
	}
	// The squared norm is at least the product over the query's highest count, which rules out most documents unmeasured.
	const slack = 1 + 1e-6
	if most := slack * math.Sqrt(product*query.highestCount) / query.norm; keyOf(ordered(most), document) <= s.best.floor {
		return most
	}
	s.past.cut(before)
	return product / (s.past.norm(document) * query.norm)
}
