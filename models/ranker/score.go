package ranker

import (
	"context"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/progress"
	"github.com/tweetloc/tweetloc/models/tree"
)

// scoresKind marks the files that WriteScores may replace.
const scoresKind = "scores"

// Summary says what WriteScores did.
type Summary struct {
	Rows int64  `json:"rows"`
	Out  string `json:"out"`
}

func (s Summary) String() string { return fmt.Sprintf("Scored %d rows into %s.", s.Rows, s.Out) }

// ScoreRecords is ScoreRecord on all cores, for the records of the input at path. It also keeps those of the named columns that they have.
func (r *Ranker) ScoreRecords(ctx context.Context, path string, records dataset.Records, kept ...string) dataset.Records {
	return dataset.Map(ctx, records, func(record arrow.RecordBatch) (arrow.RecordBatch, error) {
		scored, err := r.ScoreRecord(record)
		if err != nil {
			return nil, inFile(path, err)
		}
		for _, name := range kept {
			if values := table.Find(record, name); values != nil {
				scored = table.With(scored, table.Column{Name: name, Values: values})
			}
		}
		return scored, nil
	})
}

// WriteScores scores the records of the input at path on all cores, and writes the results in order to the Parquet
// file out, or to stdout if that is "-". Where path is one Parquet file, it may read that by columns instead.
func (r *Ranker) WriteScores(ctx context.Context, path string, records dataset.Records, out string) (Summary, error) {
	task := progress.Start(ctx, "scoring", 0)
	defer task.Done()
	scored := r.ScoreRecords(ctx, path, records)
	if stager, ok := r.Scorer.(tree.Stager); ok {
		if file := openParquet(path); file != nil {
			defer file.Close()
			scored = r.scoreFile(ctx, path, file, stager)
		}
	}
	rows, err := dataset.WriteFile(ctx, out, scoresKind, func(yield func(arrow.RecordBatch, error) bool) {
		for record, err := range scored {
			if !yield(record, err) || err != nil {
				return
			}
			task.Add(record.NumRows())
		}
	})
	return Summary{Rows: rows, Out: out}, err
}
