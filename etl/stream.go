package etl

import (
	"context"
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/crashes"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/merge"
	"github.com/tweetloc/tweetloc/etl/source"
	"github.com/tweetloc/tweetloc/etl/tweets"
)

// streamRows is the least size of a batch of a stream, but for the last. Readers pay for each batch.
const streamRows = 4096

// StreamTweets writes the tweets and notices in the inputs to w as an Arrow IPC stream, in bounded memory.
// It removes no repeats and applies no notices: that is left to the reader.
//
// The columns are those of the tweets table and "notice", which is null for a tweet and otherwise
// an intake.Notice's action, with its ids in tweet_id and user_id.
func StreamTweets(ctx context.Context, inputs []string, w io.Writer, settings intake.Settings) (*StreamSummary, error) {
	reader, err := tweets.NewReader(settings)
	if err != nil {
		return nil, err
	}
	return stream(ctx, reader, inputs, w, merge.StreamRecord)
}

// StreamCrashes is StreamTweets for crash reports, with the columns of the crashes table.
func StreamCrashes(ctx context.Context, inputs []string, w io.Writer, settings intake.Settings) (*StreamSummary, error) {
	reader, err := crashes.NewReader(settings)
	if err != nil {
		return nil, err
	}
	return stream(ctx, reader, inputs, w, func(batch *intake.Batch[table.Crash]) arrow.RecordBatch { return table.CrashRecord(batch.Rows) })
}

var errUnwanted = errors.New("the stream has ended")

func stream[T any](ctx context.Context, reader intake.Reader[T], inputs []string, w io.Writer, convert func(*intake.Batch[T]) arrow.RecordBatch) (*StreamSummary, error) {
	paths, err := source.Expand(inputs)
	if err != nil {
		return nil, err
	}
	defer showProgress(ctx, &reader, paths).Done()
	summary, schema := &StreamSummary{noun: reader.Noun}, convert(new(intake.Batch[T])).Schema()
	_, err = dataset.WriteStream(w, func(yield func(arrow.RecordBatch, error) bool) {
		var held []arrow.RecordBatch
		var rows int64
		flush := func() error {
			if !yield(table.Concat(schema, held)) {
				return errUnwanted
			}
			held, rows = nil, 0
			return nil
		}
		var err error
		summary.Report, err = intake.Run(ctx, reader, paths, convert, func(record arrow.RecordBatch) error {
			if record.NumRows() > 0 {
				held, rows = append(held, record), rows+record.NumRows()
			}
			if rows < streamRows {
				return nil
			}
			return flush()
		})
		if err == nil {
			err = flush()
		}
		if err != nil && !errors.Is(err, errUnwanted) {
			yield(nil, err)
		}
	})
	if err != nil {
		return nil, err
	}
	return summary, nil
}
