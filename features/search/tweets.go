// Package search finds the geotagged tweets, or the cells, whose words best match a query's.
// A query finds only what its corpus.View lets it see, and prefers what lies in its place box.
package search

import (
	"sync"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/text"
)

// roundingKm is how far rounding can move a document's point.
const roundingKm = 0.4

// Tweets is an index with a document for each tweet. It is safe for many goroutines.
type Tweets struct {
	*corpus.Corpus
	index     *index.Index
	searchers sync.Pool
}

// NewTweets indexes a corpus that was made with text.Stems.
func NewTweets(c *corpus.Corpus) *Tweets {
	t := &Tweets{Corpus: c, index: index.New(&c.Terms, c.Vocabulary.Len())}
	t.searchers.New = func() any {
		s := &Searcher{tweets: t, searcher: t.index.NewSearcher()}
		s.admit = s.admits
		return s
	}
	return t
}

// Searcher is one goroutine's working memory.
type Searcher struct {
	Analyser text.Analyser

	tweets   *Tweets
	searcher *index.Searcher
	request  index.Request
	view     corpus.View
	box      geo.Box
	admit    func(int32) bool // admits, bound once
}

// Searcher lends out a Searcher until its Release.
func (t *Tweets) Searcher() *Searcher { return t.searchers.Get().(*Searcher) }

// Release ends the use of the Searcher and of its hits.
func (s *Searcher) Release() { s.tweets.searchers.Put(s) }

// Search returns the k best matches, valid until the next call. Ties go to the newer tweet.
// Matches outside the query's box are returned only if it holds none.
func (s *Searcher) Search(query *corpus.Query, model index.Model, k int) []index.Hit {
	s.read(query, model, k)
	if s.view.Past < s.view.Before || s.box.Valid() {
		s.request.Admit = s.admit
	}
	return s.preferBox(s.searcher)
}

func (s *Searcher) read(query *corpus.Query, model index.Model, k int) {
	s.view, s.box = s.tweets.View(query), query.Place.Box.Widened(roundingKm)
	s.request = index.Request{Terms: s.request.Terms[:0], Model: model, K: k, Before: s.view.Before}
	terms, _ := s.Analyser.Terms(query.Text, text.Stems)
	for _, term := range terms {
		if number := s.tweets.Vocabulary.Find(term.Hash); number != index.Unknown {
			s.request.Terms = append(s.request.Terms, number)
		}
	}
}

func (s *Searcher) preferBox(searcher *index.Searcher) []index.Hit {
	hits := searcher.Search(&s.request)
	if len(hits) == 0 && s.box.Valid() {
		s.box = geo.Box{}
		return searcher.Search(&s.request)
	}
	return hits
}

func (s *Searcher) admits(document int32) bool {
	return !s.tweets.Hides(&s.view, document) && s.inBox(s.tweets.Documents[document].Point)
}

func (s *Searcher) inBox(point geo.Point) bool { return s.box == geo.Box{} || s.box.Contains(point) }
