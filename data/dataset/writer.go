package dataset

import (
	"errors"
	"io"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/parquetfile"
	"github.com/tweetloc/tweetloc/internal/durable"
)

// kindKey names the kind of table in a file's metadata.
const kindKey = "tweetloc.table"

// PartWriter writes one part where no reader sees it yet.
type PartWriter struct {
	file    *durable.File
	parquet *parquetfile.Writer
	path    string
	rows    int64
	closed  bool
}

func newPartWriter(path, kind string, schema *arrow.Schema) (*PartWriter, error) {
	file, err := durable.Create(path)
	if err != nil {
		return nil, err
	}
	parquet, err := newParquetWriter(file, kind, schema)
	if err != nil {
		file.Abandon()
		return nil, err
	}
	return &PartWriter{file: file, parquet: parquet, path: path}, nil
}

func newParquetWriter(w io.Writer, kind string, schema *arrow.Schema) (*parquetfile.Writer, error) {
	metadata := arrow.MetadataFrom(map[string]string{kindKey: kind})
	return parquetfile.NewWriter(w, arrow.NewSchema(schema.Fields(), &metadata))
}

// Write adds a record's rows.
func (w *PartWriter) Write(record arrow.RecordBatch) error {
	w.rows += record.NumRows()
	return w.parquet.Write(record)
}

// EndGroup ends the row group, if it has rows, so that a query can skip it by its own statistics.
func (w *PartWriter) EndGroup() error { return w.parquet.EndGroup() }

// Rows returns the number of rows written.
func (w *PartWriter) Rows() int64 { return w.rows }

// Path returns where the part can be read between Close and the commit.
func (w *PartWriter) Path() string { return w.path }

// Close ends the part and puts it on the disk.
func (w *PartWriter) Close() error {
	err := errors.Join(w.parquet.Close(), w.file.Close())
	w.parquet, w.closed = nil, err == nil
	return err
}

func writeEmpty(path, kind string, schema *arrow.Schema) error {
	w, err := newPartWriter(path, kind, schema)
	if err != nil {
		return err
	}
	return w.Close()
}
