package corpus

import (
	"sort"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/index"
)

// Query is a tweet to locate. Nothing that answers a query reads the tweet's Point.
type Query struct {
	table.Tweet

	// Limit, if positive, hides every document from that number on. Training sets it, to keep
	// a tweet from itself and to play a model that is older than the tweet.
	Limit int32
	// Stranger hides all tweets by the same author, to play an author who never geotags.
	Stranger bool
}

// View is the part of a corpus that one query may see.
type View struct {
	Before int32 // no document from this number on is visible
	Past   int32 // nor, from this number on, any by the same author or of the same second
	Author int32 // the query's number in Corpus.Authors, or index.Unknown
	Time   int64 // the query's
}

// WarmUp returns how many of so many documents must lie before a tweet for its past to be worth searching.
func WarmUp(documents int) int { return max(1, documents/10) }

// View returns what a query may see: the documents from before its own time, or all if it is undated.
// A tweet from before the warm-up has too little past, so other authors' later tweets are opened to it.
// Training never takes that path, since it sets Limit, and the tweets that it holds back are the newest.
func (c *Corpus) View(query *Query) View {
	all := len(c.Documents)
	view := View{Past: int32(all), Author: index.Unknown, Time: Seconds(&query.Tweet)}
	if query.UserID != "" {
		view.Author = c.Authors.Find(authorHash(query.UserID))
	}
	if view.Time != 0 && all > 0 && c.Documents[all-1].Time >= view.Time {
		view.Past = int32(sort.Search(all, func(i int) bool { return c.Documents[i].Time >= view.Time }))
	}
	if query.Limit > 0 {
		view.Past = min(view.Past, query.Limit)
	}
	view.Before = view.Past
	if query.Limit == 0 && int(view.Past) < WarmUp(all) {
		view.Before = int32(all)
	}
	if query.Stranger {
		view.Past = 0
	}
	return view
}

// Hides reports whether a document below view.Before is hidden all the same.
func (c *Corpus) Hides(view *View, number int32) bool {
	if number < view.Past {
		return false
	}
	document := &c.Documents[number]
	return document.Author == view.Author && view.Author != index.Unknown || document.Time == view.Time && view.Time != 0
}
