package ranker

import (
	"context"
	"os"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/parquetfile"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/models/tree"
)

// openParquet returns nil unless path is one Parquet file with rows.
func openParquet(path string) *parquetfile.File {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || path == dataset.Pipe {
		return nil
	}
	file, err := parquetfile.Open(path)
	if err != nil {
		return nil
	}
	if file.Rows() == 0 {
		file.Close()
		return nil
	}
	return file
}

// stagedRows is a batch of a row group whose features are staged.
type stagedRows struct {
	stage      *tree.Stage
	ids        []table.Column // of the whole group
	start, end int
}

// scoreFile gives what ScoreRecord would for each batch of the file. It stages each column as soon as that is
// read, so it never holds a row group's features: on large groups, getting that memory takes longer than scoring.
func (r *Ranker) scoreFile(ctx context.Context, path string, file *parquetfile.File, stager tree.Stager) dataset.Records {
	batches := func(yield func(stagedRows, error) bool) {
		features, err := r.match(file.Schema())
		if err != nil {
			yield(stagedRows{}, inFile(path, err))
			return
		}
		for group, rows := range file.GroupRows() {
			if rows == 0 {
				continue
			}
			stage := stager.Stage(rows)
			ids, err := r.stageGroup(ctx, path, file, group, features, stage)
			for start := 0; start < rows; start += batchRows {
				if !yield(stagedRows{stage, ids, start, min(rows, start+batchRows)}, err) || err != nil {
					return
				}
			}
		}
	}
	return parallel.Ordered(ctx, batches, func(batch stagedRows) (arrow.RecordBatch, error) {
		scores := make([]float64, (batch.end-batch.start)*r.Outputs)
		batch.stage.Score(batch.start, scores)
		var ids []table.Column
		for _, id := range batch.ids {
			ids = append(ids, table.Column{Name: id.Name, Values: array.NewSlice(id.Values, int64(batch.start), int64(batch.end))})
		}
		return r.withScores(ids, scores), nil
	})
}

func (r *Ranker) stageGroup(ctx context.Context, path string, file *parquetfile.File, group int, features []int, stage *tree.Stage) ([]table.Column, error) {
	schema := file.Schema()
	idColumns := idsOf(schema)
	ids := make([]table.Column, len(idColumns))
	return ids, parallel.Try(ctx, len(ids)+len(features), func(_, i int) (err error) {
		if i < len(ids) {
			ids[i].Name = schema.Field(idColumns[i]).Name
			ids[i].Values, err = file.Column(group, idColumns[i])
			return err
		}
		feature := i - len(ids)
		if !r.Used[feature] {
			return nil
		}
		column := table.Column{Name: r.Features[feature]}
		if column.Values, err = file.Column(group, features[feature]); err != nil {
			return err
		}
		defer parquetfile.Recycle(column.Values) // staging copies
		if column.Values.DataType().ID() != arrow.FLOAT64 {
			if values, exact, _ := table.Numbers[float32](column); exact {
				stage.Set(feature, values)
				return nil
			}
		}
		values, _, err := table.Numbers[float64](column)
		if err == nil {
			stage.Set64(feature, values)
		}
		return inFile(path, err)
	})
}
