package locators_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/training/locators"
)

var (
	eastCity = geo.Point{Lat: 40.7, Lon: -74}
	westTown = geo.Point{Lat: 47.6, Lon: -122.3}
)

// country returns synthetic tweets: two thirds from all over a city, and the rest from one spot far away.
func country() []table.Tweet {
	random, tweets := rand.New(rand.NewPCG(1, 1)), make([]table.Tweet, 600)
	for i := range tweets {
		point, word := eastCity.Moved(8*random.Float64(), 8*random.Float64()), "bagel"
		if i%3 == 0 {
			point, word = westTown.Moved(random.Float64()/9, 0), "salmon"
		}
		tweets[i] = table.Tweet{ID: fmt.Sprint(i), Point: point, Text: fmt.Sprintf("%s chat%d chat%d", word, random.IntN(40), random.IntN(40))}
	}
	return tweets
}

func trainAndLoad(t *testing.T, tweets []table.Tweet, settings locators.Settings) (trained, loaded *locator.Model) {
	t.Helper()
	trained, _, err := locators.Train(t.Context(), tweets, settings)
	if err == nil {
		loaded, err = locator.Load(trained.Manifest, locator.Options{})
	}
	if err != nil {
		t.Fatalf("%+v: %v", settings, err)
	}
	return trained, loaded
}

func TestClassifiersTrainSaveLoadAndLocate(t *testing.T) {
	east := table.Place{Box: geo.Box{West: -90, South: 30, East: -60, North: 50}}
	queries := []table.Tweet{{Text: "Bagels!"}, {Text: "salmon"}, {Text: "salmon", Place: east}}
	for _, settings := range []locators.Settings{
		{Method: "naive-bayes"},
		{Method: "kl", KernelKm: 1},
		{Method: "quadtree"},
		{Method: "quadtree", Grid: "kd-tree", Classifier: "bayes", Bucket: 100},
		{Method: "quadtree", Grid: "uniform", Balanced: true, LikeliestLeaf: true, MergeWords: true},
	} {
		trained, loaded := trainAndLoad(t, country(), settings)
		answers := loaded.Rehearse(queries, false)
		if !reflect.DeepEqual(answers, trained.Rehearse(queries, false)) {
			t.Errorf("%+v answers otherwise once loaded", settings)
		}
		for i, want := range []geo.Point{eastCity, westTown, eastCity} {
			if geo.Km(answers[i].Point, want) > 15 {
				t.Errorf("%+v puts query %d at %v, want %v", settings, i, answers[i].Point, want)
			}
		}
		files, _, _ := loaded.Method.Files()
		for _, file := range files {
			if strings.Contains(string(file.Data), "salmon") {
				t.Errorf("%+v keeps text in %s", settings, file.Name)
			}
		}
		threads := runtime.GOMAXPROCS(1)
		again, _, err := locators.Reindex(t.Context(), loaded, country())
		runtime.GOMAXPROCS(threads)
		if err != nil || again.Manifest.ID != trained.Manifest.ID {
			t.Errorf("%+v is another model when indexed again on one core: %v", settings, err)
		}
	}
}

func TestWithNothingToGoOnTheCityBeatsTheLargestLeaf(t *testing.T) {
	for want, settings := range map[geo.Point]locators.Settings{
		eastCity:             {Method: "quadtree"},
		eastCity.Moved(4, 4): {Method: "constant", RadiusKm: 161},
		westTown:             {Method: "quadtree", QuadtreeSettings: locators.QuadtreeSettings{LikeliestLeaf: true, Classifier: "bayes", Bucket: 200}},
		westTown.Moved(1, 0): {Method: "constant"},
	} {
		_, loaded := trainAndLoad(t, country(), settings)
		if got := loaded.Rehearse([]table.Tweet{{Text: "unheard"}}, false)[0].Point; geo.Km(got, want) > 15 {
			t.Errorf("%+v answers %v, want %v", settings, got, want)
		}
	}
}

func TestClassifiersTakeDegenerateHistories(t *testing.T) {
	for name, change := range map[string]func(*table.Tweet){
		"no text":        func(tweet *table.Tweet) { tweet.Text = "" },
		"no shared word": func(tweet *table.Tweet) { tweet.Text = "word" + tweet.ID },
		"one point":      func(tweet *table.Tweet) { tweet.Point = westTown },
		"antimeridian": func(tweet *table.Tweet) {
			tweet.Point = geo.Point{Lat: -17, Lon: 179.99}.Moved(tweet.Point.Lat, 0).Moved(-44, 0)
		},
	} {
		tweets := country()[:240]
		for i := range tweets {
			change(&tweets[i])
		}
		for _, settings := range []locators.Settings{
			{Method: "constant"}, {Method: "kl", KernelKm: 2},
			{Method: "quadtree", MergeWords: true},
			{Method: "quadtree", Classifier: "bayes", Grid: "kd-tree", Bucket: 1000},
		} {
			settings.NotCentres = []string{"47.6,-122.3"}
			_, loaded := trainAndLoad(t, tweets, settings)
			if got := loaded.Rehearse([]table.Tweet{{Text: "salmon"}}, false)[0]; !got.Point.Valid() || !(got.Confidence >= 0 && got.Confidence <= 1) {
				t.Errorf("%s: %+v answers %+v", name, settings, got)
			}
		}
	}
}

func TestTooManyLeavesAreRefusedAtOnce(t *testing.T) {
	tweets := make([]table.Tweet, 3000)
	for i := range tweets {
		tweets[i] = table.Tweet{ID: fmt.Sprint(i), Text: fmt.Sprint("word", i), Point: eastCity.Moved(float64(i), 0)}
	}
	_, _, err := locators.Train(t.Context(), tweets, locators.Settings{Method: "quadtree", Bucket: 1})
	if err == nil || !strings.Contains(err.Error(), "raise --bucket") {
		t.Errorf("got %v", err)
	}
}
