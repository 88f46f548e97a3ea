package locator

import (
	"math"
	"testing"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/pair"
)

func TestVotes(t *testing.T) {
	a, b, c := geo.Point{Lat: 10, Lon: 10}, geo.Point{Lat: 11, Lon: 10}, geo.Point{Lat: 12, Lon: 10}
	var documents []corpus.Document
	var hits []index.Hit
	for i, point := range []geo.Point{a, b, b, c, b} {
		documents = append(documents, corpus.Document{Point: point, Cell: cell.Of(point), Author: int32(i)})
		hits = append(hits, index.Hit{Document: int32(i), Score: []float32{12, 4, 3, 2, 2}[i]}) // scaled: 1, 0.2, 0.1, 0, 0
	}
	credibility := pair.Credibility{0.1, float32(math.NaN()), 0.1, 0.5, 0} // scaled: 0.2, 0, 0.2, 1, 0
	centre := func(p geo.Point) geo.Point { return cell.Of(p).Centre() }
	for name, test := range map[string]struct {
		vote Vote
		want Guess
	}{
		"the top tweet":            {Vote{}, Guess{Point: a, Score: 1.0 / 3}},
		"one voter":                {Vote{Voters: 1}, Guess{Point: centre(a), Score: 1}},
		"one weighted voter":       {Vote{1, new(1.0), credibility}, Guess{Point: centre(a), Score: 1}},
		"a majority":               {Vote{Voters: 3}, Guess{Point: centre(b), Score: 2.0 / 3}},
		"half is none":             {Vote{Voters: 4}, Guess{}},
		"of the votes cast":        {Vote{Voters: 50}, Guess{Point: centre(b), Score: 0.6}},
		"by similarity":            {Vote{5, new(0.0), nil}, Guess{Point: centre(a), Score: 1 / 1.3}},
		"by credibility":           {Vote{5, new(1.0), credibility}, Guess{Point: centre(c), Score: 1 / 1.4}},
		"by both, and so by none":  {Vote{5, new(0.5), credibility}, Guess{}},
		"mostly by the similarity": {Vote{5, new(0.25), credibility}, Guess{Point: centre(a), Score: 0.8 / 1.325}},
	} {
		if got := test.vote.decide(documents, hits); got.Point != test.want.Point || math.Abs(got.Score-test.want.Score) > 1e-6 {
			t.Errorf("%s: got %+v, want %+v", name, got, test.want)
		}
		if got := test.vote.decide(documents, nil); got.Point.Valid() {
			t.Errorf("%s: no match gives %+v", name, got)
		}
	}
}
