package locator

import (
	"math"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/pair"
)

// seconders is how many tweets say how sure the top one is, when there is no vote.
const seconders = 20

// Vote turns ranked tweets into a guess.
type Vote struct {
	// Voters is how many of the best tweets vote for their cells. A cell needs more than half of the
	// votes cast. At 0 the best tweet gives its point, and the vote of the next ones is only its score.
	Voters int `json:"voters,omitempty"`
	// Alpha, if set, weighs each vote: Alpha times credibility plus 1 - Alpha times similarity, both min-max scaled among the voters.
	Alpha       *float64         `json:"alpha,omitempty"`
	Credibility pair.Credibility `json:"-"` // needed when Alpha is above 0
}

// depth returns how many ranked tweets the vote reads.
func (v *Vote) depth() int {
	if v.Voters == 0 {
		return seconders
	}
	return v.Voters
}

func (v *Vote) decide(documents []corpus.Document, hits []index.Hit) Guess {
	hits = hits[:min(len(hits), v.depth())]
	if len(hits) == 0 {
		return Guess{}
	}
	if v.Voters == 0 {
		return second(documents, hits)
	}
	weights := v.weigh(documents, hits)
	// Boyer and Moore's majority vote: only the cell that outlasts all others can have more than half.
	var leader cell.ID
	var lead, won, cast float64
	for i, hit := range hits {
		if voted := documents[hit.Document].Cell; voted == leader {
			lead += weights[i]
		} else if lead -= weights[i]; lead < 0 {
			leader, lead = voted, -lead
		}
	}
	for i, hit := range hits {
		if cast += weights[i]; documents[hit.Document].Cell == leader {
			won += weights[i]
		}
	}
	if 2*won <= cast*(1+1e-9) { // an exact half must not win by rounding
		return Guess{}
	}
	return Guess{Point: leader.Centre(), Score: won / cast}
}

// second answers with the best tweet. Each of the others that lies within 1 km of it adds to the score, the more the higher its rank.
func second(documents []corpus.Document, hits []index.Hit) Guess {
	guess := Guess{Point: documents[hits[0].Document].Point}
	for rank, hit := range hits {
		if point := documents[hit.Document].Point; point == guess.Point || geo.Km(point, guess.Point) <= 1 {
			guess.Score += 1 / float64(rank+3)
		}
	}
	return guess
}

func (v *Vote) weigh(documents []corpus.Document, hits []index.Hit) []float64 {
	weights := make([]float64, len(hits))
	if v.Alpha == nil {
		addScaled(weights, 1, func(int) float64 { return 1 })
		return weights
	}
	addScaled(weights, 1-*v.Alpha, func(i int) float64 { return float64(hits[i].Score) })
	addScaled(weights, *v.Alpha, func(i int) float64 {
		if credibility := float64(v.Credibility.Of(documents[hits[i].Document].Author)); !math.IsNaN(credibility) {
			return credibility
		}
		return 0
	})
	return weights
}

// addScaled adds share times each value, min-max scaled. Values that are all equal count as 1.
func addScaled(weights []float64, share float64, value func(i int) float64) {
	low, high := math.Inf(1), math.Inf(-1)
	for i := range weights {
		low, high = min(low, value(i)), max(high, value(i))
	}
	for i := range weights {
		if high > low {
			weights[i] += share * (value(i) - low) / (high - low)
		} else {
			weights[i] += share
		}
	}
}
