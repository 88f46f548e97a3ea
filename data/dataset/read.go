package dataset

import (
	"context"
	"fmt"
	"os"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/table"
)

// Read yields the batches of a folder, a Parquet file or stdin. From files it reads only the named columns, if any are named.
func Read(ctx context.Context, path string, columns ...string) Records {
	if path == Pipe {
		return ReadStream(os.Stdin)
	}
	t, err := Open(path)
	if err != nil {
		return func(yield func(arrow.RecordBatch, error) bool) { yield(nil, err) }
	}
	return t.Records(ctx, columns...)
}

// ReadRows reads a whole table into memory through a conversion such as table.Crashes.
func ReadRows[T any](ctx context.Context, path string, convert func(arrow.RecordBatch) ([]T, error), columns ...string) ([]T, error) {
	var all []T
	for record, err := range Read(ctx, path, columns...) {
		if err != nil {
			return nil, err
		}
		rows, err := convert(record)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		all = append(all, rows...)
	}
	return all, nil
}

// Geotagged is a conversion for ReadRows that keeps only the tweets with a point of their own.
// They share no memory with the other rows, so a table of any size can be read for its 1%.
func Geotagged(record arrow.RecordBatch) ([]table.Tweet, error) {
	r := table.NewReader(record)
	point, source := r.Points(), r.Strings(table.LocationSource)
	if r.Err() != nil {
		return nil, r.Err()
	}
	var rows []int
	for i := range int(record.NumRows()) {
		if point(i).Valid() && source(i) != table.SourceInferred {
			rows = append(rows, i)
		}
	}
	chosen, err := table.Take(record, rows)
	if err != nil {
		return nil, err
	}
	tweets, err := table.Tweets(chosen)
	if err != nil || len(rows) == int(record.NumRows()) {
		return tweets, err
	}
	return table.Tweets(table.TweetRecord(tweets))
}

// Of returns a stream of the given records.
func Of(records ...arrow.RecordBatch) Records {
	return func(yield func(arrow.RecordBatch, error) bool) {
		for _, record := range records {
			if !yield(record, nil) {
				return
			}
		}
	}
}
