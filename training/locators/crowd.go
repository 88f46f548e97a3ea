package locators

import (
	"math/rand/v2"

	"github.com/tweetloc/tweetloc/data/table"
)

// crowd picks the tweets that may play one by a new or unnamed author. A few bots can hold a third of
// all geotagged tweets, and would teach that whatever names no place comes from their spot.
type crowd struct {
	tweets map[string]float64 // by author
	most   float64            // of one author's that are picked, on average
}

func newCrowd(tweets []table.Tweet) crowd {
	const largestShare, fewestTweets = 0.02, 10
	c := crowd{map[string]float64{}, max(fewestTweets, largestShare*float64(len(tweets)))}
	for i := range tweets {
		c.tweets[tweets[i].UserID]++
	}
	return c
}

func (c crowd) admits(tweet *table.Tweet, random *rand.Rand) bool {
	return tweet.UserID == "" || random.Float64()*c.tweets[tweet.UserID] < c.most
}
