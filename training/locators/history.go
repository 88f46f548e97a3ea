package locators

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/models/locator"
)

// MinTweets is the least number of usable geotagged tweets to train on.
const MinTweets = 200

// ErrTooFew means that there are not enough geotagged tweets to train on.
var ErrTooFew = errors.New("too few geotagged tweets to train on")

// ReadGeotagged reads the tweets of a table that have a point.
func ReadGeotagged(ctx context.Context, path string) ([]table.Tweet, error) {
	return dataset.ReadRows(ctx, path, dataset.Geotagged)
}

// History is the tweets that can witness for a place, oldest first: those with a true point, and no retweets.
type History struct {
	Tweets  []table.Tweet
	Centres []locator.Centre

	newest time.Time // of the tweets as they came, before any was undated
}

// NewHistory picks the usable tweets. With settings.NoAuthor it forgets their authors first.
func NewHistory(tweets []table.Tweet, settings Settings) (History, error) {
	kept := make([]table.Tweet, 0, len(tweets))
	for _, tweet := range tweets {
		if tweet.Point.Valid() && !tweet.Retweet {
			if settings.NoAuthor {
				tweet.UserID = ""
			}
			kept = append(kept, tweet)
		}
	}
	slices.SortFunc(kept, func(a, b table.Tweet) int {
		if order := a.CreatedAt.Compare(b.CreatedAt); order != 0 {
			return order
		}
		return cmp.Or(cmp.Compare(len(a.ID), len(b.ID)), cmp.Compare(a.ID, b.ID))
	})
	centres, err := findCentres(kept, settings)
	if err != nil {
		return History{}, err
	}
	geotagged, set := len(kept), locator.NewCentreSet(centres)
	kept = slices.DeleteFunc(kept, func(tweet table.Tweet) bool { return set.Has(tweet.Point) })
	switch {
	case geotagged == 0:
		return History{}, fmt.Errorf("%w: no tweet has a point (if a column holds it, name that with ingest's --column)", ErrTooFew)
	case len(kept) < MinTweets:
		return History{}, fmt.Errorf("%w: %d have a usable point, and %d are needed%s", ErrTooFew, len(kept), MinTweets, onCentres(centres, geotagged-len(kept)))
	}
	history := History{kept, centres, kept[len(kept)-1].CreatedAt}
	undateSharedTime(kept)
	return history, nil
}

func onCentres(centres []locator.Centre, tweets int) string {
	if tweets == 0 {
		return ""
	}
	return fmt.Sprintf(" (%d more sit on a town's centre; if the busiest is a real point, give --not-centre=%v,%v)", tweets, centres[0].Point.Lat, centres[0].Point.Lon)
}

// undateSharedTime drops a time that most tweets share, such as the day of an export, and those before it.
// No tweet may see its own second, so it would leave them with no past to learn from.
func undateSharedTime(tweets []table.Tweet) {
	sharing, end := 0, 0
	for i := range tweets {
		if corpus.Seconds(&tweets[i]) == corpus.Seconds(&tweets[len(tweets)/2]) {
			sharing, end = sharing+1, i+1
		}
	}
	if 2*sharing > len(tweets) {
		for i := range end {
			tweets[i].CreatedAt = time.Time{}
		}
	}
}

// fingerprint identifies the training data.
func fingerprint(tweets []table.Tweet) string {
	hash := xxh3.New()
	var line []byte
	for i := range tweets {
		tweet := &tweets[i]
		line = fmt.Appendf(line[:0], "%s\x00%d\x00%s\x00%s\x00%b%b\n", tweet.ID, corpus.Seconds(tweet), tweet.UserID, tweet.Text, tweet.Point.Lat, tweet.Point.Lon)
		_, _ = hash.Write(line) // a hash cannot fail
	}
	return hex.EncodeToString(hash.Sum(nil))
}
