package parquetfile

import (
	"slices"
	"unsafe"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/parquet-go/parquet-go"
)

// rawValue is a parquet.Value as three words. A Value has too many fields to live in registers,
// so making one through its functions takes several times as long as storing these.
type rawValue struct {
	data *byte
	bits uint64 // a number, or the length of data
	tag  uint64 // the type and the levels
}

// rawLayout reports whether this version of parquet-go lays a Value out so.
var rawLayout = func() bool {
	probe := []byte("abc")
	if unsafe.Sizeof(parquet.Value{}) != unsafe.Sizeof(rawValue{}) {
		return false
	}
	raw := rawOf(parquet.ByteArrayValue(probe))
	return raw.data == &probe[0] && raw.bits == uint64(len(probe))
}()

func rawOf(v parquet.Value) rawValue { return *(*rawValue)(unsafe.Pointer(&v)) }

func rawView(values []parquet.Value) []rawValue {
	return unsafe.Slice((*rawValue)(unsafe.Pointer(unsafe.SliceData(values))), len(values))
}

// fillRaw sets out to the rows from start on of a flat column, and reports whether it knows the column's type.
func fillRaw(out []parquet.Value, values arrow.Array, start int) bool {
	if !rawLayout {
		return false
	}
	raw := rawView(out)
	switch a := values.(type) {
	case *array.String:
		fillBytes(raw, a.Data(), a.ValueOffsets()[start:])
	case *array.Binary:
		fillBytes(raw, a.Data(), a.ValueOffsets()[start:])
	case *array.Float64:
		fillWords(raw, arrow.GetData[uint64](arrow.GetBytes(a.Float64Values()[start:])), parquet.DoubleValue(0))
	case *array.Float32:
		fillWords(raw, arrow.GetData[uint32](arrow.GetBytes(a.Float32Values()[start:])), parquet.FloatValue(0))
	case *array.Timestamp:
		if storedUnits(a.DataType().(*arrow.TimestampType).Unit) != 1 {
			return false
		}
		fillWords(raw, a.TimestampValues()[start:], parquet.Int64Value(0))
	case *array.Boolean:
		both := [2]rawValue{rawOf(parquet.BooleanValue(false).Level(0, 1, 0)), rawOf(parquet.BooleanValue(true).Level(0, 1, 0))}
		for i := range raw {
			if raw[i] = both[0]; a.Value(start + i) {
				raw[i] = both[1]
			}
		}
	default:
		return false
	}
	if values.NullN() > 0 {
		valid, first := values.NullBitmapBytes(), values.Data().Offset()+start
		for i := range raw {
			if bitutil.BitIsNotSet(valid, first+i) {
				raw[i].tag = 0
			}
		}
	}
	return true
}

func fillWords[T uint32 | uint64 | arrow.Timestamp](raw []rawValue, words []T, kind parquet.Value) {
	tag := rawOf(kind.Level(0, 1, 0)).tag
	for i, word := range words[:len(raw)] {
		raw[i] = rawValue{bits: uint64(word), tag: tag}
	}
}

func fillBytes(raw []rawValue, data arrow.ArrayData, offsets []int32) {
	tag, content := bytesTag(0, 1), contentOf(data)
	for i := range raw {
		raw[i] = rawBytes(content[offsets[i]:offsets[i+1]], tag)
	}
}

func rawBytes(value []byte, tag uint64) rawValue {
	return rawValue{unsafe.SliceData(value), uint64(len(value)), tag}
}

func bytesTag(repetition, definition int) uint64 {
	return rawOf(parquet.ByteArrayValue(nil).Level(repetition, definition, 0)).tag
}

func contentOf(data arrow.ArrayData) []byte {
	if buffer := data.Buffers()[2]; buffer != nil {
		return buffer.Bytes()
	}
	return nil
}

// stringLists returns the quick way to shred a column of lists of strings with no nulls, or nil for any other.
func stringLists(values arrow.Array) func(out []parquet.Value, _ arrow.Array, start, end int) []parquet.Value {
	lists, ok := values.(*array.List)
	if !ok || !rawLayout || lists.NullN() > 0 {
		return nil
	}
	items, ok := lists.ListValues().(*array.String)
	if !ok || items.NullN() > 0 || items.Len() == 0 {
		return nil
	}
	empty, first, later := rawOf(parquet.Value{}.Level(0, 1, 0)), bytesTag(0, 3), bytesTag(1, 3)
	bounds, offsets, content := lists.Offsets()[lists.Data().Offset():], items.ValueOffsets(), contentOf(items.Data())
	return func(out []parquet.Value, _ arrow.Array, start, end int) []parquet.Value {
		most := end - start + int(bounds[end]-bounds[start])
		out = slices.Grow(out, most)[:most]
		raw := rawView(out)[:0]
		for i := start; i < end; i++ {
			if bounds[i] == bounds[i+1] {
				raw = append(raw, empty)
			}
			for j, tag := bounds[i], first; j < bounds[i+1]; j, tag = j+1, later {
				raw = append(raw, rawBytes(content[offsets[j]:offsets[j+1]], tag))
			}
		}
		return out[:len(raw)]
	}
}
