package dataset_test

import (
	"testing"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
)

func BenchmarkTweets(b *testing.B) {
	dir, rows := b.TempDir()+"/tweets.parquet", sample.New(sample.Settings{Tweets: 100_000, Days: 1}).Rows()
	record := table.TweetRecord(rows)
	for _, step := range []struct {
		name string
		do   func()
	}{
		{"record", func() { table.TweetRecord(rows) }},
		{"write", func() { must(dataset.WriteFile(b.Context(), dir, dataset.Tweets, dataset.Of(record))) }},
		{"read", func() {
			for record, err := range dataset.Read(b.Context(), dir) {
				must(record, err)
			}
		}},
		{"rows", func() { must(table.Tweets(record)) }},
	} {
		b.Run(step.name, func(b *testing.B) {
			for b.Loop() {
				step.do()
			}
			b.ReportMetric(float64(b.N*len(rows))/b.Elapsed().Seconds(), "rows/s")
		})
	}
}
