package dataset

import (
	"context"
	"fmt"
	"iter"
	"os"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/internal/progress"
)

// batchRows is the most rows that a Change gets at once: enough to hide the cost of a call, few enough to keep all cores busy.
const batchRows = 4096

// Change turns one batch into another. It is called from many goroutines, and for an input without rows once, with none.
type Change func(arrow.RecordBatch) (arrow.RecordBatch, error)

// Transform replaces the table out with the changed rows of the table in, in the same order and parts,
// and returns the number of rows written. It refuses a folder that it did not write with the same kind.
func Transform(ctx context.Context, in, out, kind string, change Change) (rows int64, err error) {
	source, total := batchesOf(ReadStream(os.Stdin), "", "stdin"), int64(0)
	if in != Pipe {
		t, err := Open(in)
		if err != nil {
			return 0, err
		}
		if total, err = t.Rows(); err != nil {
			return 0, err
		}
		source = t.batches(ctx)
	}
	task := progress.Start(ctx, "writing "+kind, total)
	defer task.Done()
	return writeBatches(ctx, out, kind, apply(ctx, source, func(record arrow.RecordBatch) (arrow.RecordBatch, error) {
		defer task.Add(record.NumRows())
		return change(record)
	}))
}

// Map applies a change to records, cut into batches, on all cores, and yields the results in order.
func Map(ctx context.Context, records Records, change Change) Records {
	return recordsOf(apply(ctx, batchesOf(records, "", ""), change))
}

func apply(ctx context.Context, batches iter.Seq2[batch, error], change Change) iter.Seq2[batch, error] {
	return parallel.Ordered(ctx, batches, func(b batch) (_ batch, err error) {
		if b.record, err = change(b.record); err != nil && b.source != "" {
			err = fmt.Errorf("%s: %w", b.source, err)
		}
		return b, err
	})
}

func (t *Table) batches(ctx context.Context) iter.Seq2[batch, error] {
	mirror := !slices.ContainsFunc(t.Parts, func(part Part) bool {
		_, partitioned := dayOf(part.Name)
		return !partitioned
	})
	return func(yield func(batch, error) bool) {
		for _, part := range t.files() {
			if !mirror {
				part.Name = ""
			}
			for b, err := range batchesOf(part.Records(ctx), part.Name, part.Path) {
				if !yield(b, err) || err != nil {
					return
				}
			}
		}
	}
}

func batchesOf(records Records, part, source string) iter.Seq2[batch, error] {
	return func(yield func(batch, error) bool) {
		for record, err := range records {
			if err != nil {
				yield(batch{}, err)
				return
			}
			for start := int64(0); start == 0 || start < record.NumRows(); start += batchRows {
				if !yield(batch{record.NewSlice(start, min(record.NumRows(), start+batchRows)), part, source}, nil) {
					return
				}
			}
		}
	}
}
