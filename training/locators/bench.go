package locators

import (
	"context"
	"slices"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/models/locator"
)

// Bench fits one method after another to the same tweets, so that they can be compared. They share what they can.
type Bench struct {
	past       History
	validation []table.Tweet
	first      map[bool]*fitting // by Settings.NoAuthor
}

// NewBench takes the tweets to index and learn from, and others to tune and calibrate on. Both are oldest first.
func NewBench(past History, validation []table.Tweet) *Bench {
	return &Bench{past, validation, map[bool]*fitting{}}
}

// Fit returns a model that is calibrated for queries without a box. It is not sealed, and has not indexed the validation tweets.
func (b *Bench) Fit(ctx context.Context, settings Settings) (*locator.Model, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	task := b.fitting(settings)
	method, err := trainers[task.Method].fit(ctx, task)
	if err != nil {
		return nil, err
	}
	model := locator.New(method, rulesFor(b.past, settings), task.past)
	model.Calibration = rehearseAsTheyAre(model, task.validation).calibration()
	return model, context.Cause(ctx)
}

func (b *Bench) fitting(settings Settings) *fitting {
	task := newFitting(settings, b.past, b.validation)
	if first := b.first[settings.NoAuthor]; first != nil {
		task.past, task.validation, task.shared = first.past, first.validation, first.shared
		return task
	}
	if settings.NoAuthor {
		task.past, task.validation = forgetAuthors(slices.Clone(task.past)), forgetAuthors(slices.Clone(task.validation))
	}
	task.shared.keepRankings, b.first[settings.NoAuthor] = true, task
	return task
}

// Queries returns geotagged tweets as a model may see them in a test: without the point, and without the place, which was looked up from it.
func Queries(model *locator.Model, tweets []table.Tweet) []corpus.Query {
	queries := make([]corpus.Query, len(tweets))
	for i, tweet := range tweets {
		tweet.Place = table.Place{}
		queries[i] = model.Query(&tweet)
	}
	return queries
}
