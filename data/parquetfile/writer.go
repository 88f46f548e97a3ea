package parquetfile

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/compress/snappy"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

const (
	// A row group ends at whichever limit comes first. It is the unit that readers hold in memory, and skip by its statistics.
	groupRows  = 128 << 10
	groupBytes = 32 << 20

	// pageBytes keeps the open pages of all columns in a core's cache. Snappy looks no further back than this.
	pageBytes = 64 << 10

	stepRows     = 8 << 10 // written between two looks at the limits
	parallelRows = 1 << 10 // fewer are not worth a goroutine
)

// geoMetadata makes a file GeoParquet. With no "crs" the points are longitude and latitude on WGS 84.
const geoMetadata = `{"version":"1.1.0","primary_column":"geometry","columns":{"geometry":{"encoding":"WKB","geometry_types":["Point"]}}}`

// Writer writes records of one schema. The same records give the same bytes.
type Writer struct {
	out        *parquet.GenericWriter[any]
	schema     *arrow.Schema
	leaves     []leafPath
	rows       int64 // in the open row group
	groupStart int64
}

// NewWriter starts a file, which is GeoParquet if it has lat and a binary geometry column.
// The schema's metadata is stored with it, for File.Lookup.
func NewWriter(w io.Writer, schema *arrow.Schema) (*Writer, error) {
	root, err := groupOf(schema.Fields())
	if err != nil {
		return nil, err
	}
	out := parquet.NewGenericWriter[any](w, parquet.NewSchema("schema", root), parquet.Compression(&fastSnappy{}),
		// Every reader knows plain values and the first page format.
		parquet.DefaultEncodingFor(parquet.ByteArray, &parquet.Plain), parquet.DataPageVersion(1),
		// No query skips by these bounds, and they would put a copy of somebody's text in the footer.
		parquet.SkipPageBounds(table.Text), parquet.SkipPageBounds(table.Geometry),
		parquet.SkipPageBounds("hashtags", "list", "element"), parquet.SkipPageBounds("mentions", "list", "element"),
		parquet.PageBufferSize(pageBytes), parquet.DataPageStatistics(false), parquet.KeyValueMetadata(VersionKey, strconv.Itoa(FormatVersion)))
	for i, key := range schema.Metadata().Keys() {
		out.SetKeyValueMetadata(key, schema.Metadata().Values()[i])
	}
	if geometry, ok := schema.FieldsByName(table.Geometry); ok && schema.HasField(table.Lat) && arrow.IsBaseBinary(geometry[0].Type.ID()) {
		out.SetKeyValueMetadata("geo", geoMetadata)
	}
	return &Writer{out: out, schema: schema, leaves: leafPaths(schema.Fields(), nil)}, nil
}

// Write adds a record's rows.
func (w *Writer) Write(record arrow.RecordBatch) error {
	if err := w.check(record.Schema()); err != nil {
		return err
	}
	for start := int64(0); start < record.NumRows(); {
		end := min(record.NumRows(), start+stepRows, start+groupRows-w.rows)
		if err := w.writeRows(record, int(start), int(end)); err != nil {
			return err
		}
		w.rows += end - start
		start = end
		if w.rows == groupRows || w.out.Size()-w.groupStart >= groupBytes {
			if err := w.EndGroup(); err != nil {
				return err
			}
		}
	}
	return nil
}

// EndGroup ends the row group, if it has rows.
func (w *Writer) EndGroup() error {
	err := w.out.Flush()
	w.rows, w.groupStart = 0, w.out.Size()
	return err
}

// Close ends the file. It does not close the underlying writer.
func (w *Writer) Close() error { return w.out.Close() }

func (w *Writer) writeRows(record arrow.RecordBatch, start, end int) error {
	columns := w.out.ColumnWriters()
	write := func(_, i int) error { return shred(columns[i], record, w.leaves[i], start, end) }
	if end-start >= parallelRows {
		return parallel.Try(context.Background(), len(columns), write)
	}
	for i := range columns {
		if err := write(0, i); err != nil {
			return err
		}
	}
	return nil
}

// check matters because parquet-go would write a corrupt file without a word.
func (w *Writer) check(schema *arrow.Schema) error {
	if schema.NumFields() != w.schema.NumFields() {
		return fmt.Errorf("a batch has %d columns, but the first had %d", schema.NumFields(), w.schema.NumFields())
	}
	for i := range schema.NumFields() {
		if got, want := schema.Field(i), w.schema.Field(i); got.Name != want.Name || !arrow.TypeEqual(got.Type, want.Type) {
			return fmt.Errorf("a batch has column %q of %s where the first had %q of %s", got.Name, got.Type, want.Name, want.Type)
		}
	}
	return nil
}

// fastSnappy writes the same format as parquet-go's codec, with the quicker of the two encoders.
type fastSnappy struct{ snappy.Codec }

func (*fastSnappy) Encode(dst, src []byte) ([]byte, error) {
	return s2.EncodeSnappy(dst[:cap(dst)], src), nil
}
