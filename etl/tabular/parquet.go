package tabular

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/wkb"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/parquetfile"
	"github.com/tweetloc/tweetloc/etl/source"
)

func readParquet(ctx context.Context, file *source.File, out *blocker) error {
	parquet, err := parquetfile.NewFile("the content", file.Data, file.Data.Size())
	if err != nil {
		return err
	}
	return readRecords(parquet.Records(ctx), out)
}

func readRecords(records dataset.Records, out *blocker) error {
	line := 0
	for record, err := range records {
		if err != nil {
			return err
		}
		var columns []column
		for i, values := range record.Columns() {
			columns = appendColumns(columns, record.ColumnName(i), values)
		}
		out.Header = make([]string, len(columns))
		for i, c := range columns {
			out.Header[i] = c.name
		}
		cells := make([]string, len(columns))
		for i := range int(record.NumRows()) {
			for j, c := range columns {
				cells[j] = cellText(c.values, i)
			}
			if line++; !out.add(Row{Line: line, Cells: cells}) {
				return nil
			}
		}
		if out.flush(); out.stopped { // a block keeps alive every record that it draws on
			return nil
		}
	}
	return nil
}

type column struct {
	name   string
	values arrow.Array
}

// appendColumns gives each field of a struct a column of its own, named as pandas would.
func appendColumns(columns []column, name string, values arrow.Array) []column {
	nested, ok := values.(*array.Struct)
	if !ok {
		return append(columns, column{name, values})
	}
	for i, field := range values.DataType().(*arrow.StructType).Fields() {
		columns = appendColumns(columns, name+"."+field.Name, nested.Field(i))
	}
	return columns
}

// cellText writes a value as the readers of text expect it.
func cellText(values arrow.Array, i int) string {
	if values.IsNull(i) {
		return ""
	}
	switch values := values.(type) {
	case *array.Float64:
		return floatText(values.Value(i), 64, 1<<53)
	case *array.Float32:
		return floatText(float64(values.Value(i)), 32, 1<<24)
	case *array.Timestamp:
		kind := values.DataType().(*arrow.TimestampType)
		if kind.TimeZone == "" {
			return values.Value(i).ToTime(kind.Unit).Format("2006-01-02T15:04:05.999999999")
		}
		return values.Value(i).ToTime(kind.Unit).Format(time.RFC3339Nano)
	case interface{ Value(int) []byte }:
		if data := values.Value(i); len(data) == 0 || data[0] > 1 && utf8.Valid(data) { // WKB starts with 0 or 1
			return string(data)
		}
		geometry, _ := wkb.Unmarshal(values.Value(i))
		if point, ok := geometry.(orb.Point); ok {
			return fmt.Sprintf("POINT (%v %v)", point.Lon(), point.Lat())
		}
		return ""
	case *array.Map:
		return values.ValueStr(i)
	case array.ListLike:
		var items []string
		for at, end := values.ValueOffsets(i); at < end; at++ {
			items = append(items, cellText(values.ListValues(), int(at)))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	return values.ValueStr(i)
}

// floatText shows by an exponent that a number is too large to be exact, so that it is not taken for an id.
func floatText(number float64, bits int, exact float64) string {
	if math.Abs(number) >= exact {
		return strconv.FormatFloat(number, 'e', -1, bits)
	}
	return strconv.FormatFloat(number, 'f', -1, bits)
}
