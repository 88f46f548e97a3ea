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

func TestClassifiersTrainSaveLoadAndLocate(t *testing.T) {
	type quadtree = locators.QuadtreeSettings
	east := table.Place{Box: geo.Box{West: -90, South: 30, East: -60, North: 50}}
	queries := []table.Tweet{{Text: "Bagels!"}, {Text: "salmon"}, {Text: "salmon", Place: east}}
	for _, settings := range []locators.Settings{
		{Method: "naive-bayes"},
		{Method: "kl", CellSettings: locators.CellSettings{KernelKm: 1}},
		{Method: "quadtree"},
		{Method: "quadtree", QuadtreeSettings: quadtree{Grid: "kd-tree", Classifier: "bayes", Bucket: 100}},
		{Method: "quadtree", QuadtreeSettings: quadtree{Grid: "uniform", Balanced: true, LikeliestLeaf: true, MergeWords: true}},
	} {
		trained, _, err := locators.Train(t.Context(), country(), settings)
		if err != nil {
			t.Fatal(err)
		}
		loaded, err := locator.Load(trained.Manifest, locator.Options{})
		if err != nil {
			t.Fatal(err)
		}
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
		trained, _, err := locators.Train(t.Context(), country(), settings)
		if err != nil {
			t.Fatal(err)
		}
		loaded, err := locator.Load(trained.Manifest, locator.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if got := loaded.Rehearse([]table.Tweet{{Text: "unheard"}}, false)[0].Point; geo.Km(got, want) > 15 {
			t.Errorf("%+v answers %v, want %v", settings, got, want)
		}
	}
}
