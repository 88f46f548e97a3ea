package sample_test

import (
	"math"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
)

func TestCityIsSeededOrderedAndOfTheSizeAsked(t *testing.T) {
	for _, settings := range []sample.Settings{{Tweets: 1, Days: 3}, {Tweets: 160, Days: 3}, {Seed: 7, Tweets: 3001, Days: 4}} {
		rows := sample.New(settings).Rows()
		if len(rows) != settings.Tweets || !reflect.DeepEqual(rows, sample.New(settings).Rows()) {
			t.Errorf("%+v: %d rows, or others the second time", settings, len(rows))
		}
		if !slices.IsSortedFunc(rows, func(a, b table.Tweet) int { return a.CreatedAt.Compare(b.CreatedAt) }) {
			t.Errorf("%+v: not in order of time", settings)
		}
		if end := sample.Start.AddDate(0, 0, settings.Days); rows[0].CreatedAt.Before(sample.Start) || !rows[len(rows)-1].CreatedAt.Before(end) {
			t.Errorf("%+v: rows lie outside the days", settings)
		}
		settings.Seed++
		if reflect.DeepEqual(rows, sample.New(settings).Rows()) {
			t.Errorf("%+v: the seed changes nothing", settings)
		}
	}
}

func TestCityHasTheGeotaggedShareAsked(t *testing.T) {
	for _, want := range []float64{0.02, 0.3, sample.MostGeotagged} {
		rows := sample.New(sample.Settings{Tweets: 10_000, Geotagged: want}).Rows()
		got := float64(len(slices.DeleteFunc(rows, func(row table.Tweet) bool { return !row.Point.Valid() }))) / 10_000
		if math.Abs(got-want) > 0.03*math.Sqrt(want) {
			t.Errorf("%v of the tweets have a point, want %v", got, want)
		}
	}
}

func TestCityHasItsPlantedTruths(t *testing.T) {
	city := sample.New(sample.Settings{})
	crashes := map[string]table.Crash{}
	for _, crash := range city.Crashes() {
		crashes[crash.ID] = crash
	}
	kinds, texts, geotags, witnessed := map[sample.Kind]int{}, map[string]bool{}, map[string]bool{}, map[string]bool{}
	for tweet := range city.Tweets() {
		kinds[tweet.Kind]++
		texts[tweet.Text] = true
		geotags[tweet.UserID] = geotags[tweet.UserID] || tweet.Point.Valid()
		if tweet.Point.Valid() && tweet.Point != tweet.Truth && tweet.Kind != sample.CrossPost {
			t.Fatalf("a false point: %+v", tweet)
		}
		if crash, ok := crashes[tweet.CrashID]; ok {
			witnessed[crash.ID] = true
			if delay := tweet.CreatedAt.Sub(crash.OccurredAt); delay < 0 || delay > 30*time.Minute || geo.Km(crash.Point, tweet.Truth) > 1 {
				t.Fatalf("%+v is far from %+v", tweet, crash)
			}
		}
	}
	never := 0
	for _, ever := range geotags {
		if !ever {
			never++
		}
	}
	if len(kinds) != 10 || len(texts) < 10_000 || never < len(geotags)*2/3 || len(witnessed) == 0 || len(witnessed) > len(crashes)/2 {
		t.Errorf("kinds %v; %d texts; %d of %d authors never geotag; %d of %d crashes witnessed", kinds, len(texts), never, len(geotags), len(witnessed), len(crashes))
	}
}
