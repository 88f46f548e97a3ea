package study

import (
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/training/locators"
)

// The values of Settings.Split.
const (
	byTime   = "time"
	byAuthor = "author"
	byFolds  = "folds"
)

// heldShare is the share of the tweets that validate, and, without folds, also of those that test.
const heldShare = 0.1

// fold parts the tweets. Each part is oldest first.
type fold struct {
	past, validation, test []table.Tweet
	repeats                int // left out of test
}

// positions puts each tweet on a line from 0 to 1, on which the parts of a fold are stretches: first the test
// tweets, then those that validate. A tweet that is never to be held back lies at 1.
func (s Settings) positions(tweets []table.Tweet) ([]float64, error) {
	random, n := rand.New(rand.NewPCG(s.Seed, 3)), len(tweets)
	positions := make([]float64, n)
	switch s.Split {
	case byTime:
		cut := n - int(2*heldShare*float64(n))
		for i := range cut {
			positions[i] = 1
		}
		for place, i := range random.Perm(n - cut) {
			positions[cut+i] = float64(place) / float64(n)
		}
	case byFolds:
		for place, i := range random.Perm(n) {
			positions[i] = float64(place) / float64(n)
		}
	case byAuthor:
		var authors []string
		sizes, signed := map[string]int{}, 0
		for i := range tweets {
			if author := tweets[i].UserID; author != "" {
				if sizes[author] == 0 {
					authors = append(authors, author)
				}
				sizes[author], signed = sizes[author]+1, signed+1
			}
		}
		if signed == 0 {
			return nil, errors.New("no tweet names its author, so they cannot be split by author: use --split time or folds")
		}
		starts, before := map[string]float64{"": 1}, 0
		for _, i := range random.Perm(len(authors)) {
			starts[authors[i]], before = float64(before)/float64(signed), before+sizes[authors[i]]
		}
		for i := range tweets {
			positions[i] = starts[tweets[i].UserID]
		}
	}
	return positions, nil
}

// fold returns the fold with the given number, from 0. One after the first may have nothing to test.
func (s Settings) fold(tweets []table.Tweet, positions []float64, number int) (fold, error) {
	start, end := 0.0, heldShare
	if s.Folds > 0 {
		start, end = float64(number)/float64(s.Folds), float64(number+1)/float64(s.Folds)
	}
	// One busy author can reach far past the end, so the validation tweets start with whoever comes next.
	next := 1.0
	for _, at := range positions {
		if at >= end {
			next = min(next, at)
		}
	}
	var f fold
	for i, at := range positions {
		switch {
		case at >= start && at < end:
			f.test = append(f.test, tweets[i])
		case at < 1 && (at >= next && at < next+heldShare || at < next+heldShare-1):
			f.validation = append(f.validation, tweets[i])
		default:
			f.past = append(f.past, tweets[i])
		}
	}
	if len(f.test) == 0 && number > 0 {
		return f, nil // an author of an earlier fold fills this one too
	}
	if held := len(f.test); !s.KeepRepeats {
		// Rankers train on the validation tweets, so their texts are not new either.
		f.test = locators.Novel(append(f.past[:len(f.past):len(f.past)], f.validation...), f.test)
		f.validation, f.repeats = locators.Novel(f.past, f.validation), held-len(f.test)
	}
	if len(f.past) < locators.MinTweets/4 || len(f.validation) == 0 || len(f.test) == 0 {
		return f, fmt.Errorf("the split leaves %d tweets to learn from, %d to validate and %d to test, which is too few: try another --split, fewer --folds or --keep-repeats",
			len(f.past), len(f.validation), len(f.test))
	}
	return f, nil
}
