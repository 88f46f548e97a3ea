package pair

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/column"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
)

// Credibility holds, for each of a corpus's authors, the share of their tweets among the best matches of past queries
// that lay within 1 km of the query (the thesis's algorithm 1). It is missing for an author who never matched.
type Credibility []float32

// Of returns an author's credibility. The author may be index.Unknown, and c may be nil.
func (c Credibility) Of(author int32) float32 {
	if author == index.Unknown || c == nil {
		return column.Missing
	}
	return c[author]
}

// Moved returns the credibility of the authors of another corpus.
func (c Credibility) Moved(from, to *corpus.Corpus) Credibility {
	moved := make(Credibility, to.Authors.Len())
	for author := range moved {
		moved[author] = c.Of(from.Authors.Find(to.Authors.Hash(int32(author))))
	}
	return moved
}

// Column returns the credibility of each document's author.
func (c Credibility) Column(name string, of *corpus.Corpus) table.Column {
	return table.FloatColumn(name, len(of.Documents), func(i int) float64 { return float64(c.Of(of.Documents[i].Author)) })
}

// ReadCredibility is the reverse of Column.
func ReadCredibility(record arrow.RecordBatch, name string, of *corpus.Corpus) (Credibility, error) {
	reader := table.NewReader(record, name)
	values := reader.Floats(name)
	if err := reader.Err(); err != nil {
		return nil, err
	}
	c := slices.Repeat(Credibility{column.Missing}, of.Authors.Len())
	for i, document := range of.Documents {
		if document.Author != index.Unknown {
			c[document.Author] = float32(values(i))
		}
	}
	return c, nil
}
