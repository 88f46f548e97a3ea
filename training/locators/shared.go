package locators

import (
	"context"
	"fmt"

	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/pair"
	"github.com/tweetloc/tweetloc/features/search"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/internal/progress"
	"github.com/tweetloc/tweetloc/models/locator"
)

// Shared holds what fits to the same Past and Validation have in common: indexes, tags, tuning errors,
// credibility, the ranker's training pairs and trained rankers. The zero value is empty. Fits take turns with it.
type Shared struct {
	// KeepRankings lets consecutive fits that differ only in their vote rank each query once.
	// It costs about 1 kB a query.
	KeepRankings bool

	made     map[string]any
	rankedBy string
	rankings *locator.Rankings
}

func (t *Task) shared() *Shared {
	if t.Shared == nil {
		t.Shared = new(Shared)
	}
	if t.Shared.made == nil {
		t.Shared.made = map[string]any{}
	}
	return t.Shared
}

// remember returns what build returned for the key, which must name every setting that it depends on.
func remember[T any](t *Task, key string, build func() (T, error)) (T, error) {
	if value, known := t.shared().made[key]; known {
		return value.(T), nil
	}
	value, err := build()
	if err == nil {
		t.Shared.made[key] = value
	}
	return value, err
}

// rankings returns the memory of the ranking that by describes, or nil if none is to be kept.
func (t *Task) rankings(by any) *locator.Rankings {
	s := t.shared()
	if key := fmt.Sprint(by); s.KeepRankings && key != s.rankedBy {
		s.rankedBy, s.rankings = key, new(locator.Rankings)
	}
	return s.rankings
}

func (t *Task) tweets() *search.Tweets {
	tweets, _ := remember(t, "tweets", func() (*search.Tweets, error) { return search.NewTweets(corpus.New(t.Past, text.Stems)), nil })
	return tweets
}

func (t *Task) cells() *search.Cells {
	cells, _ := remember(t, "cells", func() (*search.Cells, error) { return search.NewCells(t.tweets()), nil })
	return cells
}

func (t *Task) pairs(ctx context.Context, grammar bool) (*pair.Index, error) {
	return remember(t, fmt.Sprint("pairs ", grammar, t.Zone), func() (_ *pair.Index, err error) {
		var tagger *pair.Tagger
		if grammar {
			defer progress.Start(ctx, "tagging parts of speech", 0).Done()
			if tagger, err = pair.NewTagger(); err != nil {
				return nil, err
			}
		}
		return pair.NewIndex(ctx, t.tweets(), t.Past, t.Zone, tagger)
	})
}
