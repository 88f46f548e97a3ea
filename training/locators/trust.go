package locators

import (
	"sort"
	"time"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/locator"
)

// doubtFewAuthors lowers the confidence about other people when a handful wrote the whole history. Held-back
// tweets are by that same handful, so they cannot show it. After n authors the next is like them with odds of n to 1.
func doubtFewAuthors(c locator.Calibration, history []table.Tweet) {
	authors := map[string]bool{}
	for i := range history {
		if authors[history[i].UserID] = true; history[i].UserID == "" || len(authors) >= manyVoices {
			return
		}
	}
	for situation, curve := range c.Curves {
		if situation != locator.KnownAuthor && situation != locator.KnownAuthor.Boxed() {
			for i := range curve.Probabilities {
				curve.Probabilities[i] *= float64(len(authors)) / float64(len(authors)+1)
			}
		}
	}
}

// shelfLife returns when a history ends, and for how long after that its calibration holds as it is:
// about as long as the held-back tweets reached beyond their own history.
func shelfLife(history []table.Tweet) (newest time.Time, hours float64) {
	dated := history[sort.Search(len(history), func(i int) bool { return !history[i].CreatedAt.IsZero() }):]
	if len(dated) == 0 {
		return time.Time{}, 0
	}
	// A few stray tweets from the far past or future must not stretch the span.
	start, late := dated[len(dated)/10].CreatedAt, dated[len(dated)*99/100].CreatedAt
	horizon := late.Add(late.Sub(start))
	newest = dated[sort.Search(len(dated), func(i int) bool { return dated[i].CreatedAt.After(horizon) })-1].CreatedAt
	return newest, max(1, newest.Sub(start).Hours()/4)
}

// boxTrust measures how often a place box holds its tweet's point. Few boxes leave it near the prior.
func boxTrust(history History) float64 {
	const prior, priorWeight, slackKm = 0.95, 50, 0.25
	inside, boxed := prior*priorWeight, float64(priorWeight)
	tweets, centres := history.Tweets, locator.NewCentreSet(history.Centres)
	for i := range tweets {
		if box := centres.TrueBox(tweets[i].Place); box.Valid() {
			boxed++
			if box.Widened(slackKm).Contains(tweets[i].Point) {
				inside++
			}
		}
	}
	return min(prior, inside/boxed) // a place attached to a point is looked up from it; one that an author picks is less sure
}
