package locators

import (
	"context"
	"fmt"
	"sync/atomic"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/pair"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/models/locator"
)

const (
	// The newest tweets of the past are replayed as queries in rounds, each against the tweets before it.
	rounds          = 4
	roundShare      = 0.15
	maxRoundQueries = 10_000 // for credibility
)

// round returns up to most queries of one round of the replay.
func (t *fitting) round(n, most int) []drill {
	startOf := func(n int) int { return max(1, len(t.past)-int(float64(len(t.past)*(rounds-n))*roundShare)) }
	return spread(t.past[startOf(n):startOf(n+1)], most, startOf(n))
}

// spread makes queries of up to most tweets, evenly spaced, that see only the first limit documents.
func spread(tweets []table.Tweet, most, limit int) []drill {
	drills := make([]drill, min(most, len(tweets)))
	for i := range drills {
		tweet := tweets[i*len(tweets)/len(drills)]
		drills[i].truth, tweet.Point, tweet.Place = tweet.Point, geo.Point{}, table.Place{}
		drills[i].Query = corpus.Query{Tweet: tweet, Limit: int32(limit)}
	}
	return drills
}

// credibility measures authors by the best depth matches of the replay, and returns the result after each round.
// A later round can thus learn from an earlier one's, which holds none of its own points.
func (t *fitting) credibility(ctx context.Context, model index.Model, depth int) ([rounds]pair.Credibility, error) {
	return remember(t, fmt.Sprint("credibility ", model, depth), func() (after [rounds]pair.Credibility, _ error) {
		tweets := t.tweets()
		tallies := make([]struct{ near, all atomic.Int64 }, tweets.Authors.Len())
		for n := range after {
			drills := t.round(n, maxRoundQueries)
			err := parallel.Try(ctx, len(drills), func(_, i int) error {
				searcher := tweets.Searcher()
				defer searcher.Release()
				for _, hit := range searcher.Search(&drills[i].Query, model, depth) {
					if document := &tweets.Documents[hit.Document]; document.Author != index.Unknown {
						if tallies[document.Author].all.Add(1); geo.Km(document.Point, drills[i].truth) <= 1 {
							tallies[document.Author].near.Add(1)
						}
					}
				}
				return nil
			})
			if err != nil {
				return after, err
			}
			after[n] = make(pair.Credibility, len(tallies))
			for author := range tallies {
				after[n][author] = float32(tallies[author].near.Load()) / float32(tallies[author].all.Load()) // 0/0 is missing
			}
		}
		return after, nil
	})
}

func (t *fitting) vote(ctx context.Context, model index.Model) (locator.Vote, error) {
	vote := locator.Vote{Voters: t.Vote, Alpha: t.Alpha}
	if !weighsCredibility(t.Settings) {
		return vote, nil
	}
	after, err := t.credibility(ctx, model, t.Vote)
	vote.Credibility = after[rounds-1]
	return vote, err
}
