package pair

import (
	"context"
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/search"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

// Candidates is how many matches of a query are paired with it.
const Candidates = 100

// Retrieval is the model that finds them.
var Retrieval = index.Model{Formula: index.IDF}

// Index makes the pairs of queries. It is safe for many goroutines.
type Index struct {
	*search.Tweets
	Zone   *time.Location
	Tagger *Tagger // nil leaves the features that NeedsGrammar looks for at 0

	profiles []profile
}

// NewIndex profiles the history from which tweets was made.
func NewIndex(ctx context.Context, tweets *search.Tweets, history []table.Tweet, zone *time.Location, tagger *Tagger) (*Index, error) {
	const block = 256
	x := &Index{tweets, zone, tagger, make([]profile, len(history))}
	analysers := make([]text.Analyser, parallel.Workers())
	return x, parallel.Try(ctx, (len(history)+block-1)/block, func(worker, n int) error {
		for i := n * block; i < min(len(history), (n+1)*block); i++ {
			x.profiles[i].count(&history[i], analysers[worker].Tokens(history[i].Text), tagger)
			x.profiles[i].setTime(tweets.Documents[i].Time, zone)
		}
		return nil
	})
}

// Columns returns, with a row for each tweet, what FromRecord needs besides the corpus.
func (x *Index) Columns() []table.Column {
	var columns []table.Column
	for count, name := range countNames {
		columns = append(columns, table.IntColumn(name, len(x.profiles), func(i int) int64 { return int64(x.profiles[i].counts[count]) }))
	}
	return columns
}

// FromRecord is NewIndex from a record that holds an index's Columns.
func FromRecord(tweets *search.Tweets, record arrow.RecordBatch, zone *time.Location, tagger *Tagger) (*Index, error) {
	x := &Index{tweets, zone, tagger, make([]profile, record.NumRows())}
	reader := table.NewReader(record, countNames[:]...)
	for count, name := range countNames {
		values := reader.Floats(name)
		if err := reader.Err(); err != nil {
			return nil, err
		}
		for i := range x.profiles {
			x.profiles[i].counts[count] = uint8(values(i))
		}
	}
	for i := range x.profiles {
		x.profiles[i].setTime(tweets.Documents[i].Time, zone)
	}
	return x, nil
}

// AppendPairs adds a pair for each of a query's hits under Retrieval.
func (x *Index) AppendPairs(pairs []Pair, analyser *text.Analyser, query *corpus.Query, hits []index.Hit, credibility Credibility) []Pair {
	if len(hits) == 0 {
		return pairs
	}
	view, tokens := x.View(query), analyser.Tokens(query.Text)
	if query.Stranger {
		view.Author = index.Unknown
	}
	asking := side{credibility: credibility.Of(view.Author)}
	asking.count(&query.Tweet, tokens, x.Tagger)
	asking.setTime(view.Time, x.Zone)
	tags, names := x.termsOf(make([]int32, 0, 16), tokens, text.Hashtag), x.termsOf(make([]int32, 0, 16), tokens, text.Mention)
	for _, hit := range hits {
		author := x.Documents[hit.Document].Author
		pairs = append(pairs, Pair{
			query: asking, doc: side{x.profiles[hit.Document], credibility.Of(author)},
			sharedHashtags: x.shared(tags, hit.Document), sharedMentions: x.shared(names, hit.Document),
			sameAuthor: author == view.Author && author != index.Unknown, idf: hit.Score,
		})
	}
	return pairs
}

// termsOf appends the distinct known terms of one kind.
func (x *Index) termsOf(terms []int32, tokens []text.Token, kind text.Kind) []int32 {
	for _, token := range tokens {
		if token.Kind == kind {
			if term := x.Vocabulary.Find(text.TagHash(token)); term != index.Unknown {
				terms = append(terms, term)
			}
		}
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}

func (x *Index) shared(terms []int32, document int32) (count uint8) {
	for _, term := range terms {
		if slices.Contains(x.Terms.At(document), term) {
			increment(&count)
		}
	}
	return count
}
