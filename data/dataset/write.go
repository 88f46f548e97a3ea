package dataset

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/parquetfile"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/durable"
)

// openParts bounds the memory that rows in no order of time can take. A day that comes back later gets another part.
const openParts = 32

// WriteFile replaces one Parquet file in one step, or writes to stdout, and returns the number of rows.
// It refuses a file that it did not write with the same kind.
func WriteFile(ctx context.Context, path, kind string, records Records) (rows int64, err error) {
	if path == Pipe {
		return WriteStream(os.Stdout, records)
	}
	if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() > 0 && kindOfFile(path) != kind {
		return 0, fmt.Errorf("%s is not a file of %s that tweetloc wrote: move it, or choose another output (--out)", path, kind)
	}
	err = durable.ReplaceFile(path, func(file io.Writer) error {
		var w *parquetfile.Writer
		for record, err := range records {
			if err == nil && w == nil {
				w, err = newParquetWriter(file, kind, record.Schema())
			}
			if err != nil {
				return err
			}
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err := w.Write(record); err != nil {
				return err
			}
			rows += record.NumRows()
		}
		if w == nil {
			return errNoSchema
		}
		return w.Close()
	})
	return rows, err
}

func kindOfFile(path string) string {
	file, err := parquetfile.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	kind, _ := file.Lookup(kindKey)
	return kind
}

// WriteTable replaces a table's folder in one step, or writes to stdout, and returns the number of rows.
// A row goes under the day of its first timestamp column, or created_at if it has one.
// It refuses a folder that it did not write with the same kind.
func WriteTable(ctx context.Context, dir, kind string, records Records) (rows int64, err error) {
	return writeBatches(ctx, dir, kind, func(yield func(batch, error) bool) {
		for record, err := range records {
			if !yield(batch{record: record}, err) {
				return
			}
		}
	})
}

// batch is a record on its way to a table. With no part named, its rows go to their days.
type batch struct {
	record arrow.RecordBatch
	part   string
	source string // for errors
}

func writeBatches(ctx context.Context, dir, kind string, batches iter.Seq2[batch, error]) (rows int64, err error) {
	if dir == Pipe {
		return WriteStream(os.Stdout, recordsOf(batches))
	}
	err = durable.ReplaceDir(dir, kind, func(staged string) error {
		f := &folder{dir: staged, kind: kind, parts: map[time.Time]int{}}
		defer f.abandon()
		for b, err := range batches {
			if err != nil {
				return err
			}
			if ctx.Err() != nil {
				return context.Cause(ctx)
			}
			if err := f.write(b); err != nil {
				return err
			}
			rows += b.record.NumRows()
		}
		return f.close(rows)
	})
	return rows, err
}

func recordsOf(batches iter.Seq2[batch, error]) Records {
	return func(yield func(arrow.RecordBatch, error) bool) {
		for b, err := range batches {
			if !yield(b.record, err) {
				return
			}
		}
	}
}

// folder fills a new table.
type folder struct {
	dir, kind string
	schema    *arrow.Schema
	open      []openPart // the least recently used first
	parts     map[time.Time]int
}

type openPart struct {
	name string
	*PartWriter
}

func (f *folder) write(b batch) error {
	record := b.record
	if record.Schema().HasField(dayColumn) { // another tool read it from the folders' names
		record = table.Without(record, dayColumn)
	}
	if f.schema == nil {
		f.schema = record.Schema()
	}
	if record.NumRows() == 0 {
		return nil
	}
	if b.part != "" {
		return f.writePart(b.part, record, 1)
	}
	days, rows, err := rowsByDay(record)
	if err != nil {
		return fmt.Errorf("%s: %w", cmp.Or(b.source, f.kind), err)
	}
	for _, day := range days {
		chosen, err := table.Take(record, rows[day])
		if err != nil {
			return err
		}
		if f.find(PartName(day, f.parts[day]-1)) < 0 {
			f.parts[day]++
		}
		if err := f.writePart(PartName(day, f.parts[day]-1), chosen, openParts); err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) find(name string) int {
	return slices.IndexFunc(f.open, func(p openPart) bool { return p.name == name })
}

func (f *folder) writePart(name string, record arrow.RecordBatch, mostOpen int) (err error) {
	part := openPart{name: name}
	if at := f.find(name); at >= 0 {
		part = f.open[at]
		f.open = slices.Delete(f.open, at, at+1)
	} else {
		if err := f.closeAllBut(mostOpen - 1); err != nil {
			return err
		}
		if part.PartWriter, err = newPartWriter(filepath.Join(f.dir, name), f.kind, f.schema); err != nil {
			return err
		}
	}
	f.open = append(f.open, part)
	return part.Write(record)
}

func (f *folder) closeAllBut(keep int) error {
	for ; len(f.open) > keep; f.open = f.open[1:] {
		if err := f.open[0].Close(); err != nil {
			return err
		}
	}
	return nil
}

func (f *folder) close(rows int64) error {
	switch {
	case f.schema == nil:
		return errNoSchema
	case rows == 0:
		return writeEmpty(filepath.Join(f.dir, emptyName), f.kind, f.schema)
	}
	return f.closeAllBut(0)
}

func (f *folder) abandon() {
	for _, part := range f.open {
		part.file.Abandon()
	}
}

// rowsByDay returns the days of a record's rows, in order of first appearance, and the rows of each.
func rowsByDay(record arrow.RecordBatch) (days []time.Time, rows map[time.Time][]int, err error) {
	column, fields := table.CreatedAt, record.Schema().Fields()
	if at := slices.IndexFunc(fields, func(f arrow.Field) bool { return f.Type.ID() == arrow.TIMESTAMP }); at >= 0 && !record.Schema().HasField(column) {
		column = fields[at].Name
	}
	r := table.NewReader(record)
	timeOf := r.Times(column)
	rows = map[time.Time][]int{}
	for i := range int(record.NumRows()) {
		day := timeOf(i).Truncate(24 * time.Hour).UTC()
		if rows[day] == nil {
			days = append(days, day)
		}
		rows[day] = append(rows[day], i)
	}
	return days, rows, r.Err()
}
