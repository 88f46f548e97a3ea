package locators

import (
	"context"
	"fmt"
	"time"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/pair"
	"github.com/tweetloc/tweetloc/features/search"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/internal/progress"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/locator"
)

// fitting is what a method is fitted to.
type fitting struct {
	Settings
	zone    *time.Location
	centres locator.CentreSet
	// past is the history to index and to learn from, oldest first.
	past []table.Tweet
	// validation is for tuning and stopping early. In training it is later than all of past.
	validation []table.Tweet
	// trial says that the fit only calibrates and judges a later one, which may take more time.
	trial  bool
	shared *sharedWork
}

// newFitting takes settings that have passed Check.
func newFitting(settings Settings, past History, validation []table.Tweet) *fitting {
	settings.Method, settings.RadiusKm = settings.method(), settings.Radius()
	zone, _ := usage.Timezone(settings.Timezone)
	return &fitting{
		Settings: settings, zone: zone, centres: locator.NewCentreSet(past.Centres),
		past: past.Tweets, validation: validation, shared: &sharedWork{made: map[string]any{}},
	}
}

// sharedWork holds what fits to the same past and validation have in common: indexes, tags, tuning errors,
// credibility, the ranker's training pairs and trained rankers. Fits take turns with it.
type sharedWork struct {
	// keepRankings lets consecutive fits that differ only in their vote rank each query once.
	// It costs about 1 kB a query.
	keepRankings bool

	made     map[string]any
	rankedBy string
	rankings *locator.Rankings
}

// remember returns what build returned for the key, which must name every setting that it depends on.
func remember[T any](t *fitting, key string, build func() (T, error)) (T, error) {
	if value, known := t.shared.made[key]; known {
		return value.(T), nil
	}
	value, err := build()
	if err == nil {
		t.shared.made[key] = value
	}
	return value, err
}

// rankings returns the memory of the ranking that by describes, or nil if none is to be kept.
func (t *fitting) rankings(by any) *locator.Rankings {
	s := t.shared
	if key := fmt.Sprint(by); s.keepRankings && key != s.rankedBy {
		s.rankedBy, s.rankings = key, new(locator.Rankings)
	}
	return s.rankings
}

func (t *fitting) tweets() *search.Tweets {
	tweets, _ := remember(t, "tweets", func() (*search.Tweets, error) { return search.NewTweets(corpus.New(t.past, text.Stems)), nil })
	return tweets
}

func (t *fitting) cells() *search.Cells {
	cells, _ := remember(t, "cells", func() (*search.Cells, error) { return search.NewCells(t.tweets()), nil })
	return cells
}

func (t *fitting) pairs(ctx context.Context, grammar bool) (*pair.Index, error) {
	return remember(t, fmt.Sprint("pairs ", grammar, t.zone), func() (_ *pair.Index, err error) {
		var tagger *pair.Tagger
		if grammar {
			defer progress.Start(ctx, "tagging parts of speech", 0).Done()
			if tagger, err = pair.NewTagger(); err != nil {
				return nil, err
			}
		}
		return pair.NewIndex(ctx, t.tweets(), t.past, t.zone, tagger)
	})
}
