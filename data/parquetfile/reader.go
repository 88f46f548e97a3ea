package parquetfile

import (
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"slices"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/parquet-go/parquet-go"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

// File is a Parquet file open for reading. It is safe for many goroutines.
type File struct {
	name    string
	source  io.ReaderAt
	file    *parquet.File
	columns []*shape
}

// Open opens the file at path.
func Open(path string) (*File, error) {
	source, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := source.Stat()
	if err != nil {
		source.Close()
		return nil, err
	}
	file, err := NewFile(path, source, info.Size())
	if err != nil {
		source.Close()
	}
	return file, err
}

// IsOtherFormat reports whether the file at path can be read, and begins as no Parquet file does, whole or cut.
func IsOtherFormat(path string) bool {
	source, err := os.Open(path)
	if err != nil {
		return false
	}
	defer source.Close()
	var start [4]byte
	n, _ := io.ReadFull(source, start[:])
	return string(start[:n]) != "PAR1"[:n] && string(start[:]) != "PARE" // the second is an encrypted one
}

// NewFile reads the footer of a file of the given size. Errors call the file by name.
func NewFile(name string, source io.ReaderAt, size int64) (*File, error) {
	f := &File{name: name, source: source}
	if err := f.readFooter(size); err != nil {
		return nil, fmt.Errorf("%s is not a whole Parquet file: %w", name, err)
	}
	if text, ours := f.Lookup(VersionKey); ours {
		if version, err := strconv.Atoi(text); err != nil || version > FormatVersion {
			return nil, fmt.Errorf("%s has format version %s and this program knows up to %d: upgrade tweetloc", name, text, FormatVersion)
		}
	}
	return f, nil
}

func (f *File) readFooter(size int64) (err error) {
	defer catch(&err)
	if f.file, err = parquet.OpenFile(f.source, size, parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true)); err != nil {
		return err
	}
	var rows int64
	for _, group := range f.file.RowGroups() {
		rows += group.NumRows()
	}
	if rows != f.Rows() || rows < 0 {
		return fmt.Errorf("it claims %d rows, but its row groups hold %d", f.Rows(), rows)
	}
	f.columns = shapesOf(f.file)
	return nil
}

// Close closes the source, if that can be closed.
func (f *File) Close() error {
	if closer, ok := f.source.(io.Closer); ok {
		return closer.Close()
	}
	return nil
}

// Rows returns the number of rows.
func (f *File) Rows() int64 { return f.file.NumRows() }

// Lookup returns a value from the file's metadata.
func (f *File) Lookup(key string) (value string, found bool) { return f.file.Lookup(key) }

// Schema returns the schema of all the columns.
func (f *File) Schema() *arrow.Schema { return arrow.NewSchema(fieldsOf(f.columns), nil) }

// Records yields one record for each row group, or a single empty one for a file without rows.
// Given column names, it reads only those that the file has, in the file's order. Columns are decoded on all cores.
func (f *File) Records(ctx context.Context, columns ...string) iter.Seq2[arrow.RecordBatch, error] {
	chosen := slices.DeleteFunc(slices.Clone(f.columns), func(column *shape) bool {
		return len(columns) > 0 && !slices.Contains(columns, column.field.Name)
	})
	schema := arrow.NewSchema(fieldsOf(chosen), nil)
	return func(yield func(arrow.RecordBatch, error) bool) {
		if f.Rows() == 0 {
			yield(table.Empty(schema), nil)
			return
		}
		for _, group := range f.file.RowGroups() {
			if group.NumRows() == 0 {
				continue
			}
			arrays := make([]arrow.Array, len(chosen))
			err := parallel.Try(ctx, len(chosen), func(_, i int) (err error) {
				arrays[i], err = f.read(group, chosen[i])
				return err
			})
			if err != nil {
				yield(nil, err)
				return
			}
			if !yield(array.NewRecordBatch(schema, arrays, group.NumRows()), nil) {
				return
			}
		}
	}
}

func (f *File) read(group parquet.RowGroup, column *shape) (arrow.Array, error) {
	values, err := readColumn(group, column)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: column %q: %w", f.name, column.field.Name, err)
	}
	return values, nil
}

func readColumn(group parquet.RowGroup, column *shape) (_ arrow.Array, err error) {
	defer catch(&err)
	data, _, err := column.assemble(group)
	if err != nil {
		return nil, err
	}
	if int64(data.Len()) != group.NumRows() {
		return nil, fmt.Errorf("it has %d rows, not %d", data.Len(), group.NumRows())
	}
	return array.MakeFromData(data), nil
}
