package models_test

import (
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/models/locator"
)

var (
	modelDir  = flag.String("model", "", "the model's folder")
	tweetsDir = flag.String("tweets", "", "the table of tweets to ask it about")
)

const batchSize = 10_000

func BenchmarkLocator(b *testing.B) {
	benchmarkServing(b,
		func(dir string) (*locator.Model, error) { return locator.Open(dir, locator.Options{}) },
		func(model *locator.Model, tweets []table.Tweet) { model.Locate(tweets) })
}

func BenchmarkClassifier(b *testing.B) {
	benchmarkServing(b,
		func(dir string) (*classifier.Model, error) { return classifier.Open(dir, classifier.Options{}) },
		func(model *classifier.Model, tweets []table.Tweet) {
			texts := make([]string, len(tweets))
			for i := range tweets {
				texts[i] = tweets[i].Text
			}
			model.Classify(texts)
		})
}

// benchmarkServing times what a service does: it opens a model, then asks about single tweets or batches.
func benchmarkServing[M any](b *testing.B, open func(dir string) (M, error), ask func(M, []table.Tweet)) {
	if *modelDir == "" {
		b.Skip("give -model and -tweets, as bench/run does")
	}
	model, err := open(*modelDir)
	if err != nil {
		b.Fatal(err)
	}
	tweets, err := dataset.ReadRows(b.Context(), *tweetsDir, table.Tweets)
	if err != nil {
		b.Fatal(err)
	}
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			if _, err := open(*modelDir); err != nil {
				b.Fatal(err)
			}
		}
	})
	b.Run("one", func(b *testing.B) {
		var times []time.Duration
		for b.Loop() {
			i, start := len(times)%len(tweets), time.Now()
			ask(model, tweets[i:i+1])
			times = append(times, time.Since(start))
		}
		slices.Sort(times)
		b.ReportMetric(float64(times[len(times)*99/100]), "p99-ns")
	})
	b.Run("batch", func(b *testing.B) {
		batch := tweets[:min(batchSize, len(tweets))]
		for b.Loop() {
			ask(model, batch)
		}
		b.ReportMetric(float64(b.N*len(batch))/b.Elapsed().Seconds(), "tweets/s")
	})
}
