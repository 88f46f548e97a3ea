package ranker

import (
	"context"
	"fmt"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/internal/progress"
)

// scoresKind marks the files that WriteScores may replace.
const scoresKind = "scores"

// Summary says what WriteScores did.
type Summary struct {
	Rows int64  `json:"rows"`
	Out  string `json:"out"`
}

func (s Summary) String() string { return fmt.Sprintf("Scored %d rows into %s.", s.Rows, s.Out) }

// WriteScores scores records on all cores, and writes the results in order to the Parquet file out,
// or to stdout if that is "-". Errors call the records by the name source.
func (r *Ranker) WriteScores(ctx context.Context, source string, records dataset.Records, out string) (Summary, error) {
	task := progress.Start(ctx, "scoring", 0)
	defer task.Done()
	rows, err := dataset.WriteFile(ctx, out, scoresKind, dataset.Map(ctx, records, func(record arrow.Record) (arrow.Record, error) {
		defer task.Add(record.NumRows())
		scored, err := r.ScoreRecord(record)
		return scored, inFile(source, err)
	}))
	return Summary{Rows: rows, Out: out}, err
}
