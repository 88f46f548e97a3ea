// Package corpus holds geotagged tweets as a locator keeps them: hashed terms, a hashed author,
// a time and a rounded point, and no text.
package corpus

import (
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

// Document is one geotagged tweet.
type Document struct {
	Time   int64     // in Unix seconds; 0 if undated
	Point  geo.Point // rounded
	Cell   cell.ID   // of the exact point; under text.Phrases, of the rounded one
	Author int32     // a number in Corpus.Authors, or index.Unknown
	Style  Style
}

// Style is the coarse sort of a tweet, which says much about whether its author is out or at home.
type Style uint8

// The styles.
const (
	Plain Style = iota
	Reply
	Linking
	AtVenue
)

// StyleOf returns the style of a text.
func StyleOf(summary text.Summary) Style {
	switch {
	case summary.Venue.Found() && summary.Links > 0:
		return AtVenue
	case summary.Links > 0:
		return Linking
	case summary.Reply:
		return Reply
	}
	return Plain
}

// Corpus is a history of geotagged tweets, oldest first. A document's number is its place in that order.
type Corpus struct {
	Documents  []Document
	Terms      index.Lists // of each document, as numbers in Vocabulary; repeats are neighbours
	Vocabulary index.Vocabulary
	Authors    index.Vocabulary

	numbers []int32 // scratch for add
}

// New analyses tweets that have points and are in order of time, the undated first.
func New(tweets []table.Tweet, scheme text.Scheme) *Corpus {
	const batch = 1 << 15
	c := &Corpus{Documents: make([]Document, 0, len(tweets))}
	analysers := make([]text.Analyser, parallel.Workers())
	hashes, styles := make([][]uint64, min(batch, len(tweets))), make([]Style, batch)
	for tweets := range slices.Chunk(tweets, batch) {
		parallel.Ranges(len(tweets), 512, func(worker, start, end int) {
			for i := start; i < end; i++ {
				terms, summary := analysers[worker].Terms(tweets[i].Text, scheme)
				hashes[i], styles[i] = hashes[i][:0], StyleOf(summary)
				for _, term := range terms {
					hashes[i] = append(hashes[i], term.Hash)
				}
				slices.Sort(hashes[i]) // their order is not kept
			}
		})
		for i := range tweets {
			tweet := &tweets[i]
			document := Document{Time: Seconds(tweet), Point: tweet.Point.Rounded(), Cell: cell.Of(tweet.Point), Style: styles[i]}
			if scheme == text.Phrases { // its users need no more, and an exact cell narrows a rounded point down
				document.Cell = cell.Of(document.Point)
			}
			c.add(document, authorHash(tweet.UserID), hashes[i])
		}
	}
	return c
}

// Postings returns the ascending documents of each term.
func (c *Corpus) Postings() index.Lists {
	return index.Invert(len(c.Documents), c.Vocabulary.Len(), c.Terms.At)
}

func (c *Corpus) add(document Document, author uint64, terms []uint64) {
	document.Author = index.Unknown
	if author != 0 {
		document.Author = c.Authors.Add(author)
	}
	c.Documents = append(c.Documents, document)
	c.numbers = c.numbers[:0]
	for _, hash := range terms {
		c.numbers = append(c.numbers, c.Vocabulary.Add(hash))
	}
	c.Terms.Append(c.numbers)
}

// Seconds returns a tweet's time as documents keep it.
func Seconds(tweet *table.Tweet) int64 {
	if tweet.CreatedAt.IsZero() {
		return 0
	}
	return tweet.CreatedAt.Unix()
}

// authorHash is 0 for a missing author.
func authorHash(userID string) uint64 {
	if userID == "" {
		return 0
	}
	return xxh3.HashString(userID)
}
