package search

import (
	"slices"
	"sync"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
)

// halfDiagonalKm is how far a cell reaches from its centre.
const halfDiagonalKm = 0.71

// epochs is at how many points in the history the cells are merged. A query takes the last before its time,
// so that no later tweet counts in a cell's length, in its norm or in the number of cells.
const epochs = 16

// Cells is an index with a document for each cell, made of all its tweets. It is safe for many goroutines.
type Cells struct {
	*Tweets
	merged [epochs + 1]func() *mergedCells // each is made when a query first needs it
}

// NewCells merges the tweets of each cell.
func NewCells(tweets *Tweets) *Cells {
	c := &Cells{Tweets: tweets}
	for epoch := range c.merged {
		c.merged[epoch] = sync.OnceValue(func() *mergedCells { return merge(tweets, (epoch*len(tweets.Documents)+epochs-1)/epochs) })
	}
	return c
}

// mergedCells are the cells of the oldest tweets.
type mergedCells struct {
	centres []geo.Point // in the order of each cell's newest tweet
	cellOf  []int32     // for each tweet
	members index.Lists // each cell's tweets
	benches sync.Pool
}

func merge(tweets *Tweets, count int) *mergedCells {
	c, documents := &mergedCells{cellOf: make([]int32, count)}, tweets.Documents[:count]
	newest := map[cell.ID]int{}
	for i, document := range documents {
		newest[document.Cell] = i
	}
	for i, document := range documents {
		if newest[document.Cell] == i {
			c.cellOf[i], c.centres = int32(len(c.centres)), append(c.centres, document.Cell.Centre())
		}
	}
	for i, document := range documents {
		c.cellOf[i] = c.cellOf[newest[document.Cell]]
	}
	c.members = index.Invert(count, len(c.centres), func(i int32) []int32 { return c.cellOf[i : i+1] })
	var bags index.Lists
	var bag []int32
	for number := range int32(len(c.centres)) {
		bag = bag[:0]
		for _, tweet := range c.members.At(number) {
			bag = append(bag, tweets.Terms.At(tweet)...)
		}
		slices.Sort(bag)
		bags.Append(bag)
	}
	merged := index.New(&bags, tweets.Vocabulary.Len())
	c.benches.New = func() any {
		return &cellBench{tweets: tweets, cells: c, merged: merged.NewSearcher(), tally: make([]int32, len(c.centres))}
	}
	return c
}

// cellBench is one goroutine's working memory.
type cellBench struct {
	Searcher
	cells                  *mergedCells
	merged                 *index.Searcher
	tally, holders, counts []int32
}

// Best returns the centre of the cell that matches best, or no point if none does, and its lead over the
// second, from 0 to 1. Ties go to the cell with the newer tweet.
func (c *Cells) Best(query *corpus.Query, model index.Model) (centre geo.Point, lead float64) {
	return c.merged[int(c.View(query).Before)*epochs/max(1, len(c.Documents))]().best(query, model)
}

func (c *mergedCells) best(query *corpus.Query, model index.Model) (centre geo.Point, lead float64) {
	b := c.benches.Get().(*cellBench)
	defer c.benches.Put(b)
	b.read(query, model, 2)
	b.request.Before = int32(len(c.centres))
	if int(b.view.Past) < len(c.cellOf) {
		// Hidden tweets must neither match nor break a tie.
		b.request.Postings, b.request.K = b.visiblePostings, len(c.centres)
	}
	if b.box = query.Place.Box.Widened(halfDiagonalKm); b.box.Valid() {
		b.request.Admit = func(number int32) bool { return b.inBox(c.centres[number]) }
	}
	hits := b.preferBox(b.merged)
	if len(hits) == 0 {
		return geo.Point{}, 0
	}
	best := hits[0]
	for _, hit := range hits[1:] {
		if hit.Score == best.Score && b.newestVisible(hit.Document) > b.newestVisible(best.Document) {
			best = hit
		}
	}
	if lead = 1; len(hits) > 1 {
		first, second := float64(best.Score), float64(hits[1].Score)
		lead = (first - second) / max(max(first, -first)+max(second, -second), 1e-30)
	}
	return c.centres[best.Document], lead
}

func (b *cellBench) visiblePostings(term int32) (holders, counts []int32) {
	b.holders, b.counts = b.holders[:0], b.counts[:0]
	tweets, inTweets := b.tweets.index.Postings(term, int32(len(b.cells.cellOf)))
	for i, tweet := range tweets {
		if number := b.cells.cellOf[tweet]; !b.tweets.Hides(&b.view, tweet) {
			if b.tally[number] == 0 {
				b.holders = append(b.holders, number)
			}
			b.tally[number] += inTweets[i]
		}
	}
	for _, number := range b.holders {
		b.counts, b.tally[number] = append(b.counts, b.tally[number]), 0
	}
	return b.holders, b.counts
}

func (b *cellBench) newestVisible(number int32) int32 {
	for _, tweet := range slices.Backward(b.cells.members.At(number)) {
		if !b.tweets.Hides(&b.view, tweet) {
			return tweet
		}
	}
	return -1
}
