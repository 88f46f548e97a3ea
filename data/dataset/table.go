// Package dataset stores a table as a folder of Parquet files, partitioned by day, that is whole at every moment.
//
// Open reads a table. Edit changes some of its parts in place, WriteTable and Transform replace all of it,
// and WriteFile writes a single file. Wherever a path is "-", the table is an Arrow IPC stream on stdin or stdout.
package dataset

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/parquetfile"
)

// Pipe is the path that stands for stdin or stdout.
const Pipe = "-"

// The kinds of table. An output is replaced only by one of its own kind.
const (
	Tweets     = "tweets"
	Crashes    = "crashes"
	Located    = "located"
	Classified = "classified"
	Links      = "links"
	Incidents  = "incidents"
)

const (
	dayColumn = "utc_date"
	dayPrefix = dayColumn + "="
	extension = ".parquet"
	// emptyName is the one file of a table without rows, from which readers learn its columns.
	emptyName = dayPrefix + "0001-01-01/empty" + extension
)

// Records is a stream of batches. Those that this package returns have at least one, perhaps empty, so the schema is always known.
type Records = iter.Seq2[arrow.RecordBatch, error]

// Part is one file of a table.
type Part struct {
	Name string    // within the table, with forward slashes
	Path string    // on the disk
	Day  time.Time // midnight UTC; zero for undated rows, and in a folder that is not partitioned by day
}

// PartName returns the name of the nth part of the UTC day on which t falls. The zero time is the day of undated rows.
func PartName(t time.Time, n int) string {
	return fmt.Sprintf("%s%s/part-%05d%s", dayPrefix, t.UTC().Format(time.DateOnly), n, extension)
}

func dayOf(name string) (day time.Time, partitioned bool) {
	day, err := time.Parse(dayPrefix+time.DateOnly, path.Dir(name))
	return day, err == nil
}

// Records yields the part's row groups, with the named columns or with all.
func (p Part) Records(ctx context.Context, columns ...string) Records {
	return func(yield func(arrow.RecordBatch, error) bool) {
		file, err := parquetfile.Open(p.Path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer file.Close()
		file.Records(ctx, columns...)(yield)
	}
}

// Rows returns the number of rows, from the part's footer.
func (p Part) Rows() (int64, error) {
	file, err := parquetfile.Open(p.Path)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return file.Rows(), nil
}

// Table is a table open for reading.
type Table struct {
	Parts []Part // in order of name, and so of day; a table without rows may have none
	empty []Part
}

// Open lists the parts of a folder of Parquet files, or takes one file as a table of one part.
func Open(dir string) (*Table, error) {
	info, err := os.Stat(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("there is no table at %s: %w", dir, fs.ErrNotExist)
	} else if err != nil {
		return nil, err
	}
	if info.Mode().IsRegular() && parquetfile.IsOtherFormat(dir) {
		return nil, fmt.Errorf("%s is not a Parquet table: give dumps or CSV to `tweetloc ingest tweets` or `ingest crashes` first", dir)
	}
	if !info.IsDir() {
		return &Table{Parts: []Part{{Name: info.Name(), Path: dir}}}, nil
	}
	t, err := list(dir)
	if err == nil && len(t.Parts)+len(t.empty) == 0 {
		return nil, fmt.Errorf("%s holds no Parquet file: `tweetloc ingest` makes a table from dumps", dir)
	}
	return t, err
}

// Schema returns the schema of a table's first part.
func Schema(dir string) (*arrow.Schema, error) {
	t, err := Open(dir)
	if err != nil {
		return nil, err
	}
	file, err := parquetfile.Open(t.files()[0].Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Schema(), nil
}

// Parts lists the parts of a table's folder. One that does not exist has none.
func Parts(dir string) ([]Part, error) {
	if _, err := os.Stat(dir); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	t, err := list(dir)
	return t.Parts, err
}

func list(dir string) (*Table, error) {
	t := &Table{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := name != "." && strings.ContainsAny(path.Base(name)[:1], "._")
		switch {
		case err != nil && !hidden:
			return fmt.Errorf("listing %s: %w", dir, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case hidden || entry.IsDir() || !strings.HasSuffix(name, extension):
			return nil
		}
		day, _ := dayOf(name)
		if part := (Part{name, filepath.Join(dir, name), day}); name == emptyName {
			t.empty = []Part{part}
		} else {
			t.Parts = append(t.Parts, part)
		}
		return nil
	})
	return t, err
}

// Rows returns the number of rows, from the parts' footers.
func (t *Table) Rows() (total int64, err error) {
	for _, part := range t.Parts {
		rows, err := part.Rows()
		if err != nil {
			return 0, err
		}
		total += rows
	}
	return total, nil
}

// Records yields every part's row groups in order, with the named columns or with all.
func (t *Table) Records(ctx context.Context, columns ...string) Records {
	return func(yield func(arrow.RecordBatch, error) bool) {
		for _, part := range t.files() {
			for record, err := range part.Records(ctx, columns...) {
				if !yield(record, err) || err != nil {
					return
				}
			}
		}
	}
}

func (t *Table) files() []Part {
	if len(t.Parts) == 0 {
		return t.empty
	}
	return t.Parts
}
