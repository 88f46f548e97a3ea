package locators

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/locator"
)

// ErrNotFresh means that a model may have learnt from all the tweets that were to judge it.
var ErrNotFresh = errors.New("no tweet with a point is newer than the model's own, so none can judge it (keep undated test tweets in a table of their own)")

// Fresh parts the usable tweets into those that a sealed model may have learnt from, and those that are newer.
// Undated tweets count as newer, unless some of them are the model's own.
func Fresh(model *locator.Model, tweets []table.Tweet) (older, fresh []table.Tweet, err error) {
	settings, summary, err := describe(model)
	if err != nil {
		return nil, nil, err
	}
	centres := locator.CentreSet{}
	if history, _, err := prepare(tweets, settings); err == nil {
		if fingerprint(history.Tweets) == model.Manifest.Fingerprint {
			return nil, nil, ErrNotFresh
		}
		centres = locator.NewCentreSet(history.Centres)
	}
	holdsOwnUndated := len(summary.UndatedSample) > 0 && slices.ContainsFunc(tweets, func(tweet table.Tweet) bool {
		return tweet.CreatedAt.IsZero() && slices.Contains(summary.UndatedSample, mark(&tweet))
	})
	for _, tweet := range tweets {
		switch {
		case !model.HasOwnPoint(&tweet) || centres.Has(tweet.Point):
		case tweet.CreatedAt.IsZero() && !holdsOwnUndated || tweet.CreatedAt.After(summary.Newest):
			fresh = append(fresh, tweet)
		default:
			older = append(older, tweet)
		}
	}
	if len(fresh) == 0 {
		return nil, nil, ErrNotFresh
	}
	return older, fresh, nil
}

// undatedSample returns the marks of a few of a history's undated tweets, drawn evenly. No time tells those from new ones.
func undatedSample(history []table.Tweet) (marks []string) {
	const size = 64
	for i := range history {
		if history[i].CreatedAt.IsZero() {
			marks = append(marks, mark(&history[i]))
		}
	}
	slices.Sort(marks)
	return marks[:min(size, len(marks))]
}

// mark identifies a tweet to one who has it already.
func mark(tweet *table.Tweet) string {
	return fmt.Sprintf("%016x", xxh3.HashString(tweet.ID+"\x00"+tweet.Text))
}
