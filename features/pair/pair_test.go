package pair_test

import (
	"math"
	"testing"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/pair"
	"github.com/tweetloc/tweetloc/features/search"
	"github.com/tweetloc/tweetloc/features/text"
)

func TestFeaturesOfOnePair(t *testing.T) {
	zone, point := time.FixedZone("west", -6*3600), geo.Point{Lat: 41.9, Lon: -87.6}
	monday := time.Date(2024, 5, 6, 3, 30, 0, 0, time.UTC) // still Sunday in the zone
	history := []table.Tweet{
		{CreatedAt: monday, UserID: "ann", Point: point, Text: "I'm at Wrigley Field in Chicago w/ @bob #Cubs #win https://t.co/a"},
		{CreatedAt: monday.Add(time.Hour), UserID: "bob", Point: point, Text: "unrelated"},
	}
	tagger, err := pair.NewTagger()
	if err != nil {
		t.Fatal(err)
	}
	pairs, err := pair.NewIndex(t.Context(), search.NewTweets(corpus.New(history, text.Stems)), history, zone, tagger)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := pair.FromRecord(pairs.Tweets, table.NewRecord(pairs.Columns()...), zone, tagger)
	if err != nil {
		t.Fatal(err)
	}
	tweet := table.Tweet{CreatedAt: monday.Add(24 * time.Hour), UserID: "ann", Text: "We quickly ate a big lunch with Barack Obama. @Bob @cat #cubs #cubs"}
	undated, missing := table.Tweet{Text: tweet.Text}, math.NaN()
	for _, test := range []struct {
		query corpus.Query
		want  map[string]float64
	}{
		{corpus.Query{Tweet: tweet}, map[string]float64{
			"query_hashtags": 2, "query_mentions": 2, "query_urls": 0, "query_checkin": 0, "query_hour": 21, "query_weekday": 0, "query_user_ratio": 0.25,
			"doc_hashtags": 2, "doc_mentions": 1, "doc_urls": 1, "doc_checkin": 1, "doc_hour": 21, "doc_weekday": 6, "doc_user_ratio": 0.25, "doc_verbs": 1,
			"shared_hashtags": 1, "shared_mentions": 1, "same_user": 1, "same_hour": 1, "same_weekday": 0, "idf": 2 * math.Ln2,
		}},
		{corpus.Query{Tweet: undated}, map[string]float64{"query_hour": missing, "same_weekday": missing, "query_user_ratio": missing, "same_user": 0}},
		{corpus.Query{Text: "We quickly ate a big lunch with Barack Obama in Chicago."}, map[string]float64{
			"query_verbs": 1, "query_adverbs": 1, "query_adjectives": 1, "query_entities": 2,
		}},
	} {
		for _, x := range []*pair.Index{pairs, stored} {
			searcher := x.Searcher()
			rows := x.AppendPairs(nil, &searcher.Analyser, &test.query, searcher.Search(&test.query, pair.Retrieval, pair.Candidates), pair.Credibility{0.25, 1})
			for name, want := range test.want {
				feature, _ := pair.Features.Named([]string{name})
				if got := float64(feature[0].Value(&rows[0])); len(rows) != 1 || math.IsNaN(got) != math.IsNaN(want) || math.Abs(got-want) > 1e-5 {
					t.Errorf("%s of %d pairs is %v, want %v", name, len(rows), got, want)
				}
			}
		}
	}
}

func TestChoose(t *testing.T) {
	for list, want := range map[string]struct {
		features        int
		grammar, author bool
	}{
		"": {28, true, true}, "all": {28, true, true}, "common": {6, false, true}, "query": {11, true, true}, "doc": {11, true, true},
		"query_doc": {22, true, true}, "Query-Common": {17, true, true}, "doc_common": {17, true, true},
		"query_content": {7, true, false}, "doc_content": {7, true, false}, "query_geo": {4, false, true}, "doc_geo": {4, false, true},
		"idf, doc_urls,idf": {2, false, false},
	} {
		got, err := pair.Choose(list, true)
		if err != nil || len(got) != want.features || pair.NeedsGrammar(got) != want.grammar || pair.NeedsAuthor(got) != want.author {
			t.Errorf("%q gives %v, %v", list, got.Names(), err)
		}
	}
	if got, _ := pair.Choose("", false); len(got) != 25 {
		t.Errorf("without authors: %v", got.Names())
	}
	for _, list := range []string{"magic", "idf,", "same_user"} {
		if _, err := pair.Choose(list, false); err == nil {
			t.Errorf("%q is accepted", list)
		}
	}
}
