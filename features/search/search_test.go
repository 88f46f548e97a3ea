package search_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/search"
	"github.com/tweetloc/tweetloc/features/text"
)

var (
	harbour, hill, park = geo.Point{Lat: 47.6, Lon: -122.34}, geo.Point{Lat: 47.7, Lon: -122.3}, geo.Point{Lat: 47.5, Lon: -122.2}
	idf                 = index.Model{Formula: index.IDF}
)

func hour(n int) time.Time { return time.Date(2024, 5, 6, n, 0, 0, 0, time.UTC) }

func history() *search.Tweets {
	return search.NewTweets(corpus.New([]table.Tweet{
		{CreatedAt: hour(0), UserID: "ann", Point: harbour, Text: "ferry"},
		{CreatedAt: hour(1), UserID: "bob", Point: hill, Text: "coffee"},
		{CreatedAt: hour(2), UserID: "cat", Point: park, Text: "dogs"},
		{CreatedAt: hour(3), UserID: "bob", Point: harbour, Text: "Ferries and coffee"},
		{CreatedAt: hour(4), UserID: "ann", Point: hill, Text: "the ferry, from afar"},
	}, text.Stems))
}

func TestQueriesFindOnlyWhatTheyMaySee(t *testing.T) {
	around := func(p geo.Point) table.Place {
		return table.Place{Box: geo.Box{West: p.Lon - 0.01, South: p.Lat - 0.01, East: p.Lon + 0.01, North: p.Lat + 0.01}}
	}
	tweets := history()
	cells, searcher := search.NewCells(tweets), tweets.Searcher()
	for name, test := range map[string]struct {
		query corpus.Query
		want  []int32
		cell  geo.Point
	}{
		"ties go to the newer":       {corpus.Query{}, []int32{4, 3, 0}, hill},
		"not itself, nor its future": {corpus.Query{CreatedAt: hour(3)}, []int32{0}, harbour},
		"a limit":                    {corpus.Query{Limit: 4}, []int32{3, 0}, harbour},
		"a stranger":                 {corpus.Query{UserID: "ann", Stranger: true}, []int32{3}, harbour},
		"the first of all":           {corpus.Query{UserID: "ann", CreatedAt: hour(0)}, []int32{3}, harbour},
		"a box":                      {corpus.Query{Place: around(harbour)}, []int32{3, 0}, harbour},
		"a box without a match":      {corpus.Query{Place: around(park)}, []int32{4, 3, 0}, hill},
	} {
		test.query.Text = "ferry"
		var got []int32
		for _, hit := range searcher.Search(&test.query, idf, 10) {
			got = append(got, hit.Document)
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: found %v, want %v", name, got, test.want)
		}
		if centre, _ := cells.Best(&test.query, idf); centre != cell.Of(test.cell).Centre() {
			t.Errorf("%s: the best cell is at %v, want %v", name, centre, test.cell)
		}
	}
}

func TestACellIsOneDocument(t *testing.T) {
	cells := search.NewCells(history())
	for _, stranger := range []bool{false, true} { // a stranger's cells are counted afresh, and must come out the same
		query := &corpus.Query{Text: "ferry", Stranger: stranger}
		// Both cells have three terms, and the harbour has this one twice: 2/3 against 1/2.
		if centre, lead := cells.Best(query, index.Model{Formula: index.InL2}); centre != cell.Of(harbour).Centre() || lead <= 0.1 || lead >= 0.2 {
			t.Errorf("got %v with a lead of %v", centre, lead)
		}
	}
	if centre, _ := cells.Best(&corpus.Query{Text: "unheard of"}, idf); centre.Valid() {
		t.Errorf("an unknown word gives %v", centre)
	}
}

func TestLaterTweetsCountInNoStatisticOfACell(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	drawn := func(from, to int) (tweets []table.Tweet) {
		for i := from; i < to; i++ {
			words := fmt.Sprint("w", random.IntN(9), " w", random.IntN(30), strings.Repeat(" more", random.IntN(4)))
			tweets = append(tweets, table.Tweet{CreatedAt: hour(i), Point: hill.Moved(float64(random.IntN(40)), 0), Text: words})
		}
		return tweets
	}
	past, query := drawn(0, 70), &corpus.Query{CreatedAt: hour(70), Text: "w3 w5 w20"}
	withAFuture := func() *search.Cells {
		return search.NewCells(search.NewTweets(corpus.New(slices.Concat(past, drawn(70, 200)), text.Stems)))
	}
	one, other := withAFuture(), withAFuture()
	for _, formula := range index.Formulas {
		model := index.Model{Formula: formula, K1: 1, B: 0.7, Mu: 20}
		centre, lead := one.Best(query, model)
		if otherCentre, otherLead := other.Best(query, model); !centre.Valid() || centre != otherCentre || lead != otherLead {
			t.Errorf("%s: %v leads by %v, and with another future %v by %v", formula, centre, lead, otherCentre, otherLead)
		}
	}
}

func TestAQueryOfKnownWordsAllocatesNothing(t *testing.T) {
	searcher, query := history().Searcher(), &corpus.Query{Text: "Coffee on the ferry", UserID: "bob", Stranger: true}
	if allocations := testing.AllocsPerRun(5, func() { searcher.Search(query, idf, 100) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
