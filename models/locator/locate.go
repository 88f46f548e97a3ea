package locator

import (
	"math"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

// blockSize is how many tweets a method gets at once: enough to fill the tree scorer, few enough to stay in cache.
const blockSize = 64

// Answer says where one tweet was posted.
type Answer struct {
	// Point is the tweet's own or an inferred, rounded one. It is zero when there is no answer, or none confident enough.
	Point geo.Point
	// Source is table.SourceGPS, table.SourceInferred or, without a point, "".
	Source string
	// Confidence is the probability that the best guess lies within Rules.RadiusKm of the truth, also when that
	// is too low for its point to be given. It is 1 for the tweet's own point, and NaN when there is no guess.
	Confidence float64
	// Why is set for a guess when Options.Explain is.
	Why *Explanation
}

// LocateOne answers for one tweet.
func (m *Model) LocateOne(tweet table.Tweet) Answer {
	answers := make([]Answer, 1)
	m.locateBlock([]table.Tweet{tweet}, answers)
	return answers[0]
}

// Locate answers for each tweet, on all cores. No answer depends on the other tweets of the batch.
func (m *Model) Locate(tweets []table.Tweet) []Answer {
	answers := make([]Answer, len(tweets))
	parallel.Ranges(len(tweets), blockSize, func(_, start, end int) { m.locateBlock(tweets[start:end], answers[start:end]) })
	return answers
}

// HasOwnPoint reports whether a tweet's point says where it was posted.
func (m *Model) HasOwnPoint(tweet *table.Tweet) bool {
	return tweet.Point.Valid() && !tweet.Retweet && !m.centres.Has(tweet.Point)
}

// Query returns a tweet as the method gets it: without its point, and with only what the rules allow.
func (m *Model) Query(tweet *table.Tweet) corpus.Query {
	query := corpus.Query{Tweet: *tweet}
	query.Point, query.Place.Box = geo.Point{}, m.boxOf(tweet)
	if m.centres.Has(tweet.Point) {
		query.Text = untagged(tweet.Text)
	}
	if m.Rules.NoAuthor {
		query.UserID = ""
	}
	return query
}

// Guess returns the method's guess for each query, on all cores, before any rule or calibration.
func (m *Model) Guess(queries []corpus.Query) []Guess {
	guesses := make([]Guess, len(queries))
	parallel.Ranges(len(queries), blockSize, func(_, start, end int) { m.Method.Guess(queries[start:end], guesses[start:end]) })
	return guesses
}

// Rehearse returns the best guess for each tweet however unsure, as if it had no point.
// With strangers set, each author's own tweets are hidden from it.
func (m *Model) Rehearse(tweets []table.Tweet, strangers bool) []Answer {
	queries, answers := make([]corpus.Query, len(tweets)), make([]Answer, len(tweets))
	for i := range tweets {
		queries[i] = m.Query(&tweets[i])
		queries[i].Stranger = strangers
	}
	unsure := *m
	unsure.options = Options{MinConfidence: new(0.0)}
	for i, guess := range m.Guess(queries) {
		answers[i] = unsure.answer(&queries[i], guess)
	}
	return answers
}

func (m *Model) locateBlock(tweets []table.Tweet, answers []Answer) {
	queries, asked := make([]corpus.Query, 0, len(tweets)), make([]*Answer, 0, len(tweets))
	for i := range tweets {
		switch tweet := &tweets[i]; {
		case m.HasOwnPoint(tweet):
			answers[i] = Answer{Point: tweet.Point, Source: table.SourceGPS, Confidence: 1}
		case tweet.Retweet || !m.covers(tweet):
			answers[i] = Answer{Confidence: math.NaN()}
		default:
			queries, asked = append(queries, m.Query(tweet)), append(asked, &answers[i])
		}
	}
	guesses := make([]Guess, len(queries))
	m.Method.Guess(queries, guesses)
	for i := range queries {
		*asked[i] = m.answer(&queries[i], guesses[i])
	}
}

func (m *Model) answer(query *corpus.Query, guess Guess) Answer {
	box := query.Place.Box
	answer, fromBox := Answer{Point: Settle(guess.Point, box), Confidence: math.NaN()}, false
	if answer.Point.Valid() {
		answer.Confidence = m.Calibration.confidence(query, guess)
	}
	if box.Valid() {
		centre := box.Centre().Rounded()
		if confidence := m.Rules.BoxTrust * shareNear(box, centre, m.Rules.RadiusKm); !(answer.Confidence >= confidence) {
			answer.Point, answer.Confidence, fromBox = centre, confidence, true
		}
	}
	if m.options.Explain && answer.Point.Valid() {
		answer.Why = m.explain(query, fromBox)
	}
	if answer.Point.Valid() && answer.Confidence >= m.options.minConfidence() {
		answer.Source = table.SourceInferred
	} else {
		answer.Point = geo.Point{}
	}
	return answer
}
