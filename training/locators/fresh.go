package locators

import (
	"errors"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/locator"
)

// ErrNotFresh means that a model may have learnt from all the tweets that were to judge it.
var ErrNotFresh = errors.New("no tweet with a point is newer than the model's own, so none can judge it")

// Fresh parts the usable tweets into those that a sealed model may have learnt from, and those that are newer.
// Undated tweets count as newer, unless the tweets are the model's whole history.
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
	for _, tweet := range tweets {
		switch {
		case !model.HasOwnPoint(&tweet) || centres.Has(tweet.Point):
		case tweet.CreatedAt.IsZero() || tweet.CreatedAt.After(summary.Newest):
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
