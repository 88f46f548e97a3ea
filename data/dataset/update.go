package dataset

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/table"
)

// Update is WriteTable for a table that fits in memory and changes little: it writes, in place, only the days that differ.
func Update(ctx context.Context, dir, kind string, records Records) (rows int64, err error) {
	var all []arrow.RecordBatch
	for record, err := range records {
		if err != nil {
			return 0, err
		}
		all = append(all, record)
	}
	if len(all) == 0 {
		return 0, errNoSchema
	}
	record, err := table.Concat(all[0].Schema(), all)
	if err != nil {
		return 0, err
	}
	return record.NumRows(), update(ctx, dir, kind, record)
}

func update(ctx context.Context, dir, kind string, record arrow.RecordBatch) (err error) {
	e, err := Edit(dir, kind, record.Schema())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	parts, err := e.Parts()
	if err != nil {
		return err
	}
	days, rows, err := rowsByDay(record)
	if err != nil {
		return err
	}
	names := make([]string, len(days))
	for i, day := range days {
		names[i] = PartName(day, 0)
	}
	for _, part := range parts {
		if !slices.Contains(names, part.Name) {
			e.Remove(part.Name)
		}
	}
	for i, day := range days {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		chosen, err := table.Take(record, rows[day])
		if err != nil {
			return err
		}
		var content bytes.Buffer
		w, err := newParquetWriter(&content, kind, record.Schema())
		if err == nil {
			err = errors.Join(w.Write(chosen), w.Close())
		}
		if old, _ := os.ReadFile(filepath.Join(dir, names[i])); err == nil && !bytes.Equal(old, content.Bytes()) {
			err = e.StageFile(names[i], content.Bytes())
		}
		if err != nil {
			return err
		}
	}
	return e.Commit()
}
