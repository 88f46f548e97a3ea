package index

import "math"

// Formula names a way of scoring a document against a query.
type Formula string

// The formulas. The last five are divergence from randomness, with normalisation 2 at c = 1.
const (
	IDF       Formula = "idf"
	TFIDF     Formula = "tf-idf"
	BM25      Formula = "bm25"
	Dirichlet Formula = "dirichlet"
	InB2      Formula = "inb2"
	IneB2     Formula = "ineb2"
	IFB2      Formula = "ifb2"
	InL2      Formula = "inl2"
	PL2       Formula = "pl2"
)

// Formulas lists them all.
var Formulas = []Formula{IDF, TFIDF, BM25, Dirichlet, InB2, IneB2, IFB2, InL2, PL2}

// Model is a formula with its parameters.
type Model struct {
	Formula Formula `json:"formula"`
	K1      float64 `json:"k1,omitempty"` // BM25's saturation
	B       float64 `json:"b,omitempty"`  // BM25's length normalisation
	Mu      float64 `json:"mu,omitempty"` // Dirichlet's smoothing, above 0
}

// statistics describe one term of a query.
type statistics struct {
	documents, length float64 // of the collection
	holders           float64 // the documents that have the term
	occurrences       float64 // in all of them
	inQuery           float64
	mostInQuery       float64 // of any of the query's terms
}

// termWeight returns the factor of a term's weight that is the same for all documents.
func (m Model) termWeight(s *statistics) float64 {
	inverse := func(n float64) float64 { return math.Log2((s.documents + 1) / (n + 0.5)) }
	share, bernoulli := s.inQuery/s.mostInQuery, (s.occurrences+1)/s.holders
	switch m.Formula {
	case TFIDF:
		idf := math.Log(s.documents / s.holders)
		return s.inQuery * idf * idf
	case BM25:
		return math.Log((s.documents - s.holders + 0.5) / (s.holders + 0.5))
	case Dirichlet:
		return s.inQuery
	case InB2:
		return share * bernoulli * inverse(s.holders)
	case IneB2:
		return share * bernoulli * inverse(s.documents*(1-math.Pow(1-1/s.documents, s.occurrences)))
	case IFB2:
		return share * bernoulli * inverse(s.occurrences)
	case InL2:
		return share * inverse(s.holders)
	case PL2:
		return share
	}
	return math.Log(s.documents / s.holders)
}

// documentWeight returns the other factor, for a document of some length that has the term count times.
func (m Model) documentWeight(s *statistics, count, length float64) float64 {
	average := s.length / s.documents
	switch m.Formula {
	case IDF:
		return 1
	case TFIDF:
		return count
	case BM25:
		return (m.K1 + 1) * count / (m.K1*(1-m.B+m.B*length/average) + count)
	case Dirichlet:
		return math.Log1p(count * s.length / (m.Mu * s.occurrences))
	}
	normalised := count * math.Log2(1+average/length)
	if m.Formula != PL2 {
		return normalised / (normalised + 1)
	}
	mean := s.occurrences / s.documents
	surprise := normalised*math.Log2(normalised/mean) + (mean-normalised)*math.Log2E + 0.5*math.Log2(2*math.Pi*normalised)
	return surprise / (normalised + 1)
}
