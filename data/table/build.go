package table

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/paulmach/orb"
	"github.com/paulmach/orb/encoding/wkb"

	"github.com/tweetloc/tweetloc/data/geo"
)

// Column is a named array. The functions that make one call value for each row in [0, rows), perhaps more than once.
type Column struct {
	Name   string
	Values arrow.Array
}

var timeType = &arrow.TimestampType{Unit: arrow.Microsecond, TimeZone: "UTC"}

// StringColumn makes a column in which "" is null.
func StringColumn(name string, rows int, value func(i int) string) Column {
	offsets, valid := newValues[int32](rows+1), newValidity(rows)
	for i := range rows {
		size := len(value(i))
		offsets[i+1] = offsets[i] + int32(size)
		valid.set(i, size > 0)
	}
	text := newValues[byte](int(offsets[rows]))
	for i := range rows {
		if offsets[i] < offsets[i+1] {
			copy(text[offsets[i]:], value(i))
		}
	}
	return Column{name, valid.array(arrow.BinaryTypes.String, nil, arrow.GetBytes(offsets), text)}
}

// FloatColumn makes a float64 column in which NaN is null.
func FloatColumn(name string, rows int, value func(i int) float64) Column {
	return fixedColumn(name, arrow.PrimitiveTypes.Float64, rows, func(i int) (float64, bool) {
		v := value(i)
		return v, !math.IsNaN(v)
	})
}

// IntColumn makes an int64 column without nulls.
func IntColumn(name string, rows int, value func(i int) int64) Column {
	return fixedColumn(name, arrow.PrimitiveTypes.Int64, rows, func(i int) (int64, bool) { return value(i), true })
}

// Float32Column makes a column that shares values' memory. NaN stays NaN.
func Float32Column(name string, values []float32) Column {
	return Column{name, (&validity{rows: len(values)}).array(arrow.PrimitiveTypes.Float32, nil, arrow.GetBytes(values))}
}

// BoolColumn makes a column without nulls.
func BoolColumn(name string, rows int, value func(i int) bool) Column {
	values := newValidity(rows)
	for i := range rows {
		values.set(i, value(i))
	}
	return Column{name, (&validity{rows: rows}).array(arrow.FixedWidthTypes.Boolean, nil, values.bits)}
}

// TimeColumn makes a column of UTC instants, to the microsecond, in which the zero time is null.
func TimeColumn(name string, rows int, value func(i int) time.Time) Column {
	return fixedColumn(name, timeType, rows, func(i int) (int64, bool) {
		t := value(i)
		return t.UnixMicro(), !t.IsZero()
	})
}

func dateColumn(name string, rows int, value func(i int) time.Time) Column {
	return fixedColumn(name, arrow.FixedWidthTypes.Date32, rows, func(i int) (arrow.Date32, bool) {
		t := value(i)
		return arrow.Date32FromTime(t), !t.IsZero()
	})
}

// ListColumn makes a column of lists of strings. A nil list is stored as an empty one.
func ListColumn(name string, rows int, value func(i int) []string) Column {
	offsets, items := flatten(rows, value)
	child := StringColumn("", len(items), func(i int) string { return items[i] }).Values
	return Column{name, (&validity{rows: rows}).array(arrow.ListOf(child.DataType()), child.Data(), offsets)}
}

func attributeColumn(name string, rows int, value func(i int) []Attribute) Column {
	offsets, items := flatten(rows, value)
	keys := array.NewStringBuilder(memory.DefaultAllocator) // a key may be empty but not null
	for _, item := range items {
		keys.Append(item.Name)
	}
	values := StringColumn("", len(items), func(i int) string { return items[i].Value }).Values
	mapType := arrow.MapOf(arrow.BinaryTypes.String, arrow.BinaryTypes.String)
	entries := array.NewData(mapType.Elem(), len(items), []*memory.Buffer{nil}, []arrow.ArrayData{keys.NewArray().Data(), values.Data()}, 0, 0)
	return Column{name, (&validity{rows: rows}).array(mapType, entries, offsets)}
}

func flatten[T any](rows int, value func(i int) []T) (offsets []byte, items []T) {
	ends := newValues[int32](rows + 1)
	for i := range rows {
		ends[i+1] = ends[i] + int32(len(value(i)))
	}
	items = make([]T, 0, ends[rows])
	for i := range rows {
		if ends[i] < ends[i+1] {
			items = append(items, value(i)...)
		}
	}
	return arrow.GetBytes(ends), items
}

// wkbPointHeader is what orb writes before the coordinates of every point. Its encoder would allocate for each.
var wkbPointHeader = wkb.MustMarshal(orb.Point{}, binary.LittleEndian)[:5]

// PointColumns makes lat, lon and geometry (WKB), all null where the point is not valid.
func PointColumns(rows int, value func(i int) geo.Point) (lat, lon, geometry Column) {
	lats, lons := newValues[float64](rows), newValues[float64](rows)
	offsets, valid := newValues[int32](rows+1), newValidity(rows)
	const pointBytes = 21
	encoded := newValues[byte](rows * pointBytes)[:0]
	for i := range rows {
		p := value(i)
		known := p.Valid()
		if known {
			lats[i], lons[i] = p.Lat, p.Lon
			encoded = append(encoded, wkbPointHeader...)
			encoded = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(encoded, math.Float64bits(p.Lon)), math.Float64bits(p.Lat))
		}
		valid.set(i, known)
		offsets[i+1] = int32(len(encoded))
	}
	return Column{Lat, valid.array(arrow.PrimitiveTypes.Float64, nil, arrow.GetBytes(lats))},
		Column{Lon, valid.array(arrow.PrimitiveTypes.Float64, nil, arrow.GetBytes(lons))},
		Column{Geometry, valid.array(arrow.BinaryTypes.Binary, nil, arrow.GetBytes(offsets), encoded)}
}

func fixedColumn[T arrow.FixedWidthType](name string, dataType arrow.DataType, rows int, value func(i int) (T, bool)) Column {
	values, valid := newValues[T](rows), newValidity(rows)
	for i := range rows {
		v, known := value(i)
		if known {
			values[i] = v
		}
		valid.set(i, known)
	}
	return Column{name, valid.array(dataType, nil, arrow.GetBytes(values))}
}

// validity builds an array's null bitmap. Filling buffers directly is several times quicker than Arrow's builders.
type validity struct {
	bits        []byte
	rows, nulls int
}

func newValidity(rows int) *validity { return &validity{bits: make([]byte, (rows+7)/8), rows: rows} }

func (v *validity) set(i int, valid bool) {
	if valid {
		bitutil.SetBit(v.bits, i)
	} else {
		v.nulls++
	}
}

func (v *validity) array(dataType arrow.DataType, child arrow.ArrayData, data ...[]byte) arrow.Array {
	buffers := []*memory.Buffer{nil}
	if v.nulls > 0 {
		buffers[0] = memory.NewBufferBytes(v.bits)
	}
	for _, content := range data {
		buffers = append(buffers, memory.NewBufferBytes(content))
	}
	var children []arrow.ArrayData
	if child != nil {
		children = append(children, child)
	}
	return array.MakeFromData(array.NewData(dataType, v.rows, buffers, children, v.nulls, 0))
}
