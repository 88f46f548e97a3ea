package locator_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/training/locators"
)

// A service opens a model once, and calls it from any number of goroutines.
func Example() {
	dir, remove := syntheticModel()
	defer remove()

	model, err := locator.Open(dir, locator.Options{})
	if err != nil {
		panic(err)
	}
	one := model.LocateOne(table.Tweet{Text: "Sunset at the old pier"})
	fmt.Println(one.Source, one.Point, one.Confidence > 0.8)

	for _, answer := range model.Locate([]table.Tweet{
		{Text: "Lost in the north library"},
		{Text: "Home", Point: geo.Point{Lat: 41.9012, Lon: -87.7034}},
	}) {
		fmt.Println(answer.Source, answer.Point)
	}
	// Output:
	// inferred {41.89 -87.6} true
	// inferred {41.95 -87.7}
	// gps {41.9012 -87.7034}
}

// syntheticModel stands in for "tweetloc train locator".
func syntheticModel() (dir string, remove func()) {
	var tweets []table.Tweet
	for i := range 200 {
		tweets = append(tweets,
			table.Tweet{ID: fmt.Sprint(2 * i), Text: fmt.Sprint("Walk ", i, " at the old pier"), Point: geo.Point{Lat: 41.89, Lon: -87.6}},
			table.Tweet{ID: fmt.Sprint(2*i + 1), Text: fmt.Sprint("Book ", i, " in the north library"), Point: geo.Point{Lat: 41.95, Lon: -87.7}})
	}
	model, _, err := locators.Train(context.Background(), tweets, locators.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	parent, err := os.MkdirTemp("", "tweetloc")
	if err != nil {
		log.Fatal(err)
	}
	dir = filepath.Join(parent, "locator")
	if err := model.Manifest.Save(dir); err != nil {
		log.Fatal(err)
	}
	return dir, func() { _ = os.RemoveAll(parent) }
}
