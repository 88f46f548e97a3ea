package locators

import (
	"math"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/locator"
)

// trainAltered trains a small model on a changed copy of Lakeport's history.
func trainAltered(t *testing.T, radiusKm float64, alter func(*table.Tweet)) *locator.Model {
	t.Helper()
	history := slices.Clone(placesCity(t).history[2000:4500])
	for i := range history {
		alter(&history[i])
	}
	model, _, err := Train(t.Context(), history, Settings{MaxQueries: 1500, Trees: 40, RadiusKm: radiusKm})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func TestTweetsThatAllShareOneSecondStillTrain(t *testing.T) {
	model := trainAltered(t, 0, func(tweet *table.Tweet) { tweet.CreatedAt = sample.Start })
	if got := Judge(model, placesCity(t).later); got.All.Coverage < 0.15 || got.All.Precision < 0.6 {
		t.Errorf("got\n%s", got)
	}
}

func TestConfidenceFollowsTheRadius(t *testing.T) {
	model := trainAltered(t, 10, func(*table.Tweet) {})
	if got := Judge(model, placesCity(t).later); got.All.CalibrationError > 0.08 {
		t.Errorf("got\n%s", got)
	}
}

func TestOneAuthorsHomeIsNoAnswerForOthers(t *testing.T) {
	model := trainAltered(t, 0, func(tweet *table.Tweet) { tweet.UserID, tweet.Point = "hermit", hill })
	for author, want := range map[string]geo.Point{"hermit": hill.Rounded(), "newcomer": {}, "": {}} {
		if got := model.LocateOne(table.Tweet{Text: "good morning", UserID: author}); got.Point != want {
			t.Errorf("%q gets %+v", author, got)
		}
	}
}

func TestThePlaceOfATownCentreIsNoSmallBox(t *testing.T) {
	model, ward := placesCity(t).model, table.Place{Name: "Old Town", Type: "city", Box: boxAround(sample.Centre, 0.7)}
	tweet := table.Tweet{Text: "hmm", UserID: "mover", CreatedAt: sample.Start.AddDate(0, 0, 8), Point: sample.Centre, Place: ward}
	if got := model.LocateOne(tweet); geo.Km(got.Point, hill) > 1 {
		t.Errorf("a known author gets %+v", got)
	}
	tweet.UserID = "newcomer"
	if got := model.LocateOne(tweet); got.Confidence >= locator.DefaultMinConfidence {
		t.Errorf("a new author gets %+v", got)
	}
}

func TestTheTagOfATownCentreIsNoEvidence(t *testing.T) {
	model := placesCity(t).model
	tagged := table.Tweet{Text: "hmm @ Barometer steady, drizzle, humidity", Point: sample.Centre} // words with one place in the history
	if got, want := model.LocateOne(tagged), model.LocateOne(table.Tweet{Text: "hmm @ "}); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAnIncidentIsNotPutAtItsAuthorsHome(t *testing.T) {
	labels := []string{"none", "crash"}
	tweets := slices.Repeat([]table.Tweet{{Text: "zzyzx", UserID: "mover", CreatedAt: sample.Start.AddDate(0, 0, 8)}}, len(labels))
	classified := table.WithLabels(table.TweetRecord(tweets), "", func(i int) (string, float64) { return labels[i], 1 })
	in, out := filepath.Join(t.TempDir(), "in"), filepath.Join(t.TempDir(), "out")
	if _, err := dataset.WriteFile(t.Context(), in, dataset.Classified, dataset.Of(classified)); err != nil {
		t.Fatal(err)
	}
	if _, err := placesCity(t).model.LocateTable(t.Context(), in, out, "crash"); err != nil {
		t.Fatal(err)
	}
	rows, err := dataset.ReadRows(t.Context(), out, table.LocatedRows)
	if err != nil || len(rows) != len(labels) {
		t.Fatalf("got %+v, %v", rows, err)
	}
	for _, row := range rows {
		if atHome := geo.Km(row.Point, hill) <= 1; atHome == (row.Label == "crash") {
			t.Errorf("the tweet labelled %s is at %v, and its author lives at %v", row.Label, row.Point, hill)
		}
	}
}

func TestMarkersAreNotTakenForBoxes(t *testing.T) {
	marked := table.Tweet{Text: "hmm", UserID: "mover", Place: table.Place{Type: "city", Box: boxAround(harbour, 0)}}
	_, summary, err := placesCity(t).model.LocateRecord(table.TweetRecord([]table.Tweet{marked}))
	if err != nil || summary.Inferred != 1 || summary.BoxChecked != 0 {
		t.Errorf("the box check: %+v, %v", summary, err)
	}
	marked.Point = hill
	if got := boxTrust(History{Tweets: slices.Repeat([]table.Tweet{marked}, 500)}); got < 0.9 {
		t.Errorf("markers bring the trust in boxes down to %.2f", got)
	}
}

func TestShelfLifeIgnoresStrayAndMissingTimes(t *testing.T) {
	var clean []table.Tweet
	for hour := range 1000 {
		clean = append(clean, table.Tweet{CreatedAt: sample.Start.Add(time.Duration(hour) * time.Hour)})
	}
	stray := func(years int) []table.Tweet { return []table.Tweet{{CreatedAt: sample.Start.AddDate(years, 0, 0)}} }
	for name, history := range map[string][]table.Tweet{
		"clean": clean, "strays": slices.Concat(stray(-10), clean, stray(50)), "half undated": slices.Concat(make([]table.Tweet, 1000), clean),
	} {
		if newest, hours := shelfLife(history); !newest.Equal(clean[999].CreatedAt) || math.Abs(hours-225) > 1 {
			t.Errorf("%s: %v hours from %v", name, hours, newest)
		}
	}
}

func TestManyGoroutinesGetTheBatchsAnswers(t *testing.T) {
	city := placesCity(t)
	tweets := withoutPoints(city.later[:128])
	var all sync.WaitGroup
	for i, want := range city.model.Locate(tweets) {
		all.Go(func() {
			if got := city.model.LocateOne(tweets[i]); got.Point != want.Point || math.Abs(got.Confidence-want.Confidence) > 1e-12 {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
	all.Wait()
}

// BenchmarkLocateOne also reports the 99th percentile of one call.
func BenchmarkLocateOne(b *testing.B) {
	city, err := trainedLakeport()
	if err != nil {
		b.Fatal(err)
	}
	tweets := withoutPoints(city.later)
	var times []time.Duration
	for b.Loop() {
		start := time.Now()
		city.model.LocateOne(tweets[len(times)%len(tweets)])
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)*99/100].Nanoseconds()), "p99-ns")
}
