package parquetfile

import (
	"encoding/binary"
	"slices"
	"sync"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/parquet-go/parquet-go"
)

// chunkRows keeps the values on their way to a column writer in the processor's cache.
const chunkRows = 1024

var valuePool = sync.Pool{New: func() any { return new([]parquet.Value) }}

// shredder appends the values of an array's row i, given the repetition and definition levels reached above the array.
type shredder func(values []parquet.Value, i, repetition, definition int) []parquet.Value

// shred writes rows [start, end) of one leaf column.
func shred(column *parquet.ColumnWriter, record arrow.RecordBatch, path leafPath, start, end int) error {
	appendRows := flatRows
	if quick := stringLists(record.Column(path[0])); quick != nil {
		appendRows = quick
	} else if len(path) > 1 {
		appendRow := shredderOf(record.Column(path[0]), path[1:], 0, 0)
		appendRows = func(out []parquet.Value, _ arrow.Array, start, end int) []parquet.Value {
			for i := start; i < end; i++ {
				out = appendRow(out, i, 0, 0)
			}
			return out
		}
	}
	pooled := valuePool.Get().(*[]parquet.Value)
	defer valuePool.Put(pooled)
	for ; start < end; start += chunkRows {
		*pooled = appendRows((*pooled)[:0], record.Column(path[0]), start, min(end, start+chunkRows))
		if _, err := column.WriteRowValues(*pooled); err != nil {
			return err
		}
	}
	return nil
}

// flatRows is the quick way for a column that is not nested: the zero Value is its null.
func flatRows(out []parquet.Value, values arrow.Array, start, end int) []parquet.Value {
	out = slices.Grow(out, end-start)[:end-start]
	if values.NullN() == values.Len() {
		clear(out)
		return out
	}
	if fillRaw(out, values, start) {
		return out
	}
	value, isNull := valuesOf(values), nullsOf(values)
	if isNull != nil {
		clear(out)
	}
	for i := range out {
		if isNull == nil || !isNull(start+i) {
			out[i] = value(start+i).Level(0, 1, 0)
		}
	}
	return out
}

// shredderOf follows path below an array that lies inside the given number of lists.
// The next few levels, as many as required says, are a map's entries and keys, which cannot be null.
func shredderOf(values arrow.Array, path leafPath, lists, required int) shredder {
	defined := 1
	if required > 0 {
		defined = 0
	}
	var present shredder
	switch values := values.(type) {
	case *array.Struct:
		present = shredderOf(values.Field(path[0]), path[1:], lists, required-1)
	case array.ListLike:
		present = listShredder(values, path, lists)
	default:
		value, isNull := valuesOf(values), nullsOf(values)
		return func(out []parquet.Value, i, repetition, definition int) []parquet.Value {
			if isNull != nil && isNull(i) {
				return append(out, parquet.Value{}.Level(repetition, definition, 0))
			}
			return append(out, value(i).Level(repetition, definition+defined, 0))
		}
	}
	return func(out []parquet.Value, i, repetition, definition int) []parquet.Value {
		if values.IsNull(i) {
			return append(out, parquet.Value{}.Level(repetition, definition, 0))
		}
		return present(out, i, repetition, definition+defined)
	}
}

func listShredder(values array.ListLike, path leafPath, lists int) shredder {
	required := 0
	if _, isMap := values.(*array.Map); isMap {
		required = 2 - path[1] // the entry and its key, or the entry alone
	}
	item := shredderOf(values.ListValues(), path[1:], lists+1, required)
	return func(out []parquet.Value, i, repetition, definition int) []parquet.Value {
		start, end := values.ValueOffsets(i)
		if start == end {
			return append(out, parquet.Value{}.Level(repetition, definition, 0))
		}
		for j := start; j < end; j++ {
			out = item(out, int(j), repetition, definition+1)
			repetition = lists + 1
		}
		return out
	}
}

// nullsOf returns nil for an array without nulls.
func nullsOf(values arrow.Array) func(i int) bool {
	if dictionary, ok := values.(*array.Dictionary); ok {
		if isNull := nullsOf(dictionary.Dictionary()); isNull != nil {
			return func(i int) bool { return values.IsNull(i) || isNull(dictionary.GetValueIndex(i)) }
		}
	}
	switch values.NullN() {
	case 0:
		return nil
	case values.Len():
		return func(int) bool { return true }
	}
	return values.IsNull
}

// valuesOf reads the rows, which must not be null, of any array that nodeOf accepts as a leaf.
func valuesOf(values arrow.Array) func(i int) parquet.Value {
	switch a := values.(type) {
	case *array.Dictionary:
		entry := valuesOf(a.Dictionary())
		return func(i int) parquet.Value { return entry(a.GetValueIndex(i)) }
	case interface{ Value(int) string }:
		return func(i int) parquet.Value {
			s := a.Value(i)
			return parquet.ByteArrayValue(unsafe.Slice(unsafe.StringData(s), len(s)))
		}
	case *array.FixedSizeBinary:
		return func(i int) parquet.Value { return parquet.FixedLenByteArrayValue(a.Value(i)) }
	case interface{ Value(int) []byte }:
		return func(i int) parquet.Value { return parquet.ByteArrayValue(a.Value(i)) }
	case *array.Boolean:
		return func(i int) parquet.Value { return parquet.BooleanValue(a.Value(i)) }
	case *array.Float32:
		return func(i int) parquet.Value { return parquet.FloatValue(a.Value(i)) }
	case *array.Float64:
		return func(i int) parquet.Value { return parquet.DoubleValue(a.Value(i)) }
	case *array.Decimal128:
		return func(i int) parquet.Value {
			high := binary.BigEndian.AppendUint64(nil, uint64(a.Value(i).HighBits()))
			return parquet.FixedLenByteArrayValue(binary.BigEndian.AppendUint64(high, a.Value(i).LowBits()))
		}
	case *array.Timestamp:
		return integers(a.TimestampValues(), storedUnits(a.DataType().(*arrow.TimestampType).Unit))
	case *array.Time32:
		return integers(a.Time32Values(), storedUnits(a.DataType().(*arrow.Time32Type).Unit))
	case *array.Time64:
		return integers(a.Time64Values(), 1)
	case *array.Date32:
		return integers(a.Date32Values(), 1)
	case *array.Int8:
		return integers(a.Int8Values(), 1)
	case *array.Int16:
		return integers(a.Int16Values(), 1)
	case *array.Int32:
		return integers(a.Int32Values(), 1)
	case *array.Int64:
		return integers(a.Int64Values(), 1)
	case *array.Uint8:
		return integers(a.Uint8Values(), 1)
	case *array.Uint16:
		return integers(a.Uint16Values(), 1)
	case *array.Uint32:
		return integers(a.Uint32Values(), 1)
	case *array.Uint64:
		return integers(a.Uint64Values(), 1)
	}
	return nil // the null type has no values
}

func storedUnits(unit arrow.TimeUnit) int64 {
	return int64(unit.Multiplier() / timeUnits[unit].Duration())
}

func integers[T arrow.IntType | arrow.UintType](values []T, scale int64) func(int) parquet.Value {
	if unsafe.Sizeof(T(0)) == 8 {
		return func(i int) parquet.Value { return parquet.Int64Value(int64(values[i]) * scale) }
	}
	return func(i int) parquet.Value { return parquet.Int32Value(int32(int64(values[i]) * scale)) }
}
