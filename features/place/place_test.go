package place

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/text"
)

// geotagged returns synthetic tweets that all have their true point, each in a second of its own.
func geotagged(count int) (tweets []table.Tweet) {
	for tweet := range sample.New(sample.Settings{Tweets: count, Days: 6}).Tweets() {
		if tweet.Point = tweet.Truth; len(tweets) == 0 || tweet.CreatedAt.Unix() > tweets[len(tweets)-1].CreatedAt.Unix() {
			tweets = append(tweets, tweet.Tweet)
		}
	}
	return tweets
}

func proposerFor(tweets []table.Tweet) *Proposer {
	return NewIndex(corpus.New(tweets, text.Phrases), time.UTC).NewProposer()
}

// describe prints each candidate's point and features.
func describe(p *Proposer, query corpus.Query) string {
	candidates := p.Propose(nil, &query)
	var points []geo.Point
	for _, candidate := range candidates {
		points = append(points, candidate.Point)
	}
	return fmt.Sprint(points, Features(true).Append(nil, candidates))
}

func TestNoQuerySeesItsOwnPointOrItsFuture(t *testing.T) {
	tweets := geotagged(1500)
	honest := proposerFor(tweets)
	for at := len(tweets) / 5; at < len(tweets); at += 97 {
		altered := slices.Clone(tweets)
		for i := at; i < len(altered); i++ {
			altered[i].Point = altered[i].Point.Moved(0.7, 1.3)
			altered[i].Text, altered[i].UserID = tweets[at].Text, tweets[at].UserID
		}
		other := proposerFor(altered)
		for _, query := range []corpus.Query{{Tweet: tweets[at]}, {Tweet: tweets[at], Limit: int32(at / 2)}, {Tweet: tweets[at], Stranger: true}} {
			if got, want := describe(other, query), describe(honest, query); got != want {
				t.Fatalf("tweet %d changes with its future:\n%s\n%s", at, got, want)
			}
		}
	}
}

func TestAQueryLeavesNoTraceForTheNext(t *testing.T) {
	tweets := geotagged(1500)
	index := NewIndex(corpus.New(tweets, text.Phrases), time.UTC)
	reused := index.NewProposer()
	for at := 0; at < len(tweets); at += 11 {
		if query := (corpus.Query{Tweet: tweets[at]}); describe(reused, query) != describe(index.NewProposer(), query) {
			t.Fatalf("tweet %d depends on the query before it", at)
		}
	}
}

func TestLog2(t *testing.T) {
	for x := 1e-6; x < 1e6; x *= 1.07 {
		if got := float64(log2(float32(x))); math.Abs(got-math.Log2(x)) > 0.01 {
			t.Fatalf("log2(%v) = %v", x, got)
		}
	}
}

func TestALongTextKeepsItsVenue(t *testing.T) {
	tweets := geotagged(300)
	tweets[100].Text = "@ Zanzibar Grill"
	long := ""
	for i := range 2 * maxTerms {
		long += fmt.Sprint("w", i, " ")
	}
	candidates := proposerFor(tweets).Propose(nil, &corpus.Query{Text: long + "@ Zanzibar Grill"})
	if best := candidates[0]; best.Point != tweets[100].Point.Rounded() || best.terms.venueWords != 2 {
		t.Errorf("got %+v", best)
	}
}

func TestAnIndexKnowsNoMoreThanRoundedPoints(t *testing.T) {
	tweets := geotagged(300)
	exact := corpus.New(tweets, text.Phrases)
	for i := range tweets {
		tweets[i].Point = tweets[i].Point.Rounded()
	}
	if !slices.Equal(exact.Documents, corpus.New(tweets, text.Phrases).Documents) {
		t.Error("the documents depend on the exact points")
	}
}

func TestAQueryReadsABoundedPartOfAProlificAuthor(t *testing.T) {
	tweets := make([]table.Tweet, 8000)
	for i := range tweets {
		ownSpot := sample.Centre.Moved(float64(i/100), float64(i%100))
		tweets[i] = table.Tweet{UserID: "7", Text: "rain again", Point: ownSpot, CreatedAt: sample.Start.Add(time.Duration(i) * time.Minute)}
	}
	p := proposerFor(tweets)
	for _, at := range []int{2000, 4000, 7999} {
		p.Propose(nil, &corpus.Query{Tweet: tweets[at]})
		if len(p.history) != at || len(p.haunts) > recentVisits+sampledVisits || len(p.terms) == 0 ||
			len(p.hits) > len(p.terms)*(sightingSample+ownSample) || len(p.matched) > len(p.terms)*postingSample {
			t.Errorf("of %d tweets it read %d visits, %d uses of %d terms and %d matches", len(p.history), len(p.haunts), len(p.hits), len(p.terms), len(p.matched))
		}
	}
}
