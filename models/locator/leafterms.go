package locator

import (
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/ngram"
	"github.com/tweetloc/tweetloc/features/sparse"
	"github.com/tweetloc/tweetloc/features/text"
)

// LeafTerms turn texts into the quadtree's feature vectors.
type LeafTerms struct {
	Vocabulary index.Vocabulary `json:"-"`
	Features   []int32          `json:"-"` // by term; merged words share one
	Weighting  ngram.Weighting  `json:"weighting"`
}

// vector returns the features of a text. It reuses the room of buffer.
func (l *LeafTerms) vector(buffer sparse.Vector, tweet string, analyser *text.Analyser) sparse.Vector {
	terms, _ := analyser.Terms(tweet, text.Stems)
	entries := buffer[:0]
	for _, term := range terms {
		if number := l.Vocabulary.Find(term.Hash); number != index.Unknown {
			entries = append(entries, sparse.Entry{Index: l.Features[number], Value: 1})
		}
	}
	return l.Weighting.Apply(entries, sparse.Summed(entries))
}
