package search_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/search"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

// BenchmarkTop100 analyses and answers queries on all cores. It searches 100,000 synthetic tweets, or the lines
// of documents.txt for those of queries.txt in the folder that TWEETLOC_SEARCH_TEXTS names.
func BenchmarkTop100(b *testing.B) {
	var documents, queries []table.Tweet
	if dir := os.Getenv("TWEETLOC_SEARCH_TEXTS"); dir != "" {
		documents, queries = readLines(b, filepath.Join(dir, "documents.txt")), readLines(b, filepath.Join(dir, "queries.txt"))
	} else {
		rows := sample.New(sample.Settings{Tweets: 110_000}).Rows()
		documents, queries = rows[:100_000], rows[100_000:]
	}
	tweets := search.NewTweets(corpus.New(documents, text.Stems))
	for _, model := range []index.Model{{Formula: index.IDF}, {Formula: index.BM25, K1: 1.2, B: 0.7}} {
		b.Run(string(model.Formula), func(b *testing.B) {
			for b.Loop() {
				parallel.Ranges(len(queries), 64, func(_, start, end int) {
					searcher := tweets.Searcher()
					defer searcher.Release()
					for _, query := range queries[start:end] {
						searcher.Search(&corpus.Query{Tweet: query}, model, 100)
					}
				})
			}
			b.ReportMetric(float64(b.N*len(queries))/b.Elapsed().Seconds(), "queries/s")
		})
	}
}

func readLines(b *testing.B, path string) (tweets []table.Tweet) {
	content, err := os.ReadFile(path)
	if err != nil {
		b.Fatal(err)
	}
	for line := range strings.Lines(string(content)) {
		tweets = append(tweets, table.Tweet{Text: line})
	}
	return tweets
}
