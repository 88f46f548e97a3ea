package classifiers_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/labels"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/training/classifiers"
)

func TestAccuracyOnDabirisTweets(t *testing.T) {
	data := os.Getenv("TWEETLOC_DATA")
	if data == "" {
		t.Skip("TWEETLOC_DATA names no folder of real data")
	}
	read := func(part string) []table.Labelled {
		rows, _, err := labels.Read(t.Context(), []string{filepath.Join(data, "labels", "dabiri-"+part+".csv.gz")}, intake.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		return rows
	}
	saved, _, err := classifiers.Train(t.Context(), read("train"), classifiers.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	if metrics := classifiers.Judge(must(classifier.Load(saved, classifier.Options{})), read("test")); metrics.Accuracy < 0.975 {
		t.Error(metrics)
	}
}
