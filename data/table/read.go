package table

import (
	"fmt"
	"math"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/tweetloc/tweetloc/data/geo"
)

// Reader gives a record's columns by name, as functions of the row, in whichever Arrow type another tool chose.
// A missing column reads as nulls. Strings share the record's memory. Check Err after asking for the columns.
type Reader struct {
	record arrow.RecordBatch
	err    error
}

// NewReader starts to read a record, which must have the required columns.
func NewReader(record arrow.RecordBatch, required ...string) *Reader {
	r := &Reader{record: record}
	for _, name := range required {
		if Find(record, name) == nil {
			r.err = fmt.Errorf("there is no column %q: is it the right table? `tweetloc ingest` converts other tools' tables", name)
			break
		}
	}
	return r
}

// Err returns the first error: a required column that is missing, or one of a type that does not fit.
func (r *Reader) Err() error { return r.err }

// Strings reads text, bytes, or whole numbers as text. Null is "".
func (r *Reader) Strings(name string) func(i int) string {
	return read(r, name, "text or whole numbers", "", stringsOf)
}

// Floats reads numbers of any type, and booleans as 0 and 1. Null is NaN.
func (r *Reader) Floats(name string) func(i int) float64 {
	return read(r, name, "numbers", math.NaN(), floatsOf)
}

// Bools reads booleans, or numbers that are true when above 0. Null is false.
func (r *Reader) Bools(name string) func(i int) bool {
	number := read(r, name, "booleans", 0, floatsOf)
	return func(i int) bool { return number(i) > 0 }
}

// Times reads timestamps and dates as UTC. Null is the zero time.
func (r *Reader) Times(name string) func(i int) time.Time {
	return read(r, name, "timestamps", time.Time{}, timesOf)
}

// Lists reads lists of strings. Null and an empty list are nil.
func (r *Reader) Lists(name string) func(i int) []string {
	return read(r, name, "lists of text", nil, func(values arrow.Array) func(int) []string {
		if lists, ok := values.(array.ListLike); ok {
			return listsOf(lists, nullable(lists.ListValues(), "", stringsOf))
		}
		return nil
	})
}

// Points reads lat and lon. A null or impossible point is the zero Point.
func (r *Reader) Points() func(i int) geo.Point {
	lat, lon := r.Floats(Lat), r.Floats(Lon)
	return func(i int) geo.Point {
		if p := (geo.Point{Lat: lat(i), Lon: lon(i)}); p.Valid() {
			return p
		}
		return geo.Point{}
	}
}

func (r *Reader) attributes(name string) func(i int) []Attribute {
	return read(r, name, "a map of text", nil, func(values arrow.Array) func(int) []Attribute {
		entries, ok := values.(*array.Map)
		if !ok {
			return nil
		}
		key, item := nullable(entries.Keys(), "", stringsOf), nullable(entries.Items(), "", stringsOf)
		if key == nil || item == nil {
			return nil
		}
		return listsOf(entries, func(i int) Attribute { return Attribute{key(i), item(i)} })
	})
}

// converter returns a function that reads an array's rows which are not null, or nil if the array's type does not fit.
type converter[T any] func(arrow.Array) func(i int) T

func read[T any](r *Reader, name, want string, null T, convert converter[T]) func(int) T {
	if values := Find(r.record, name); values != nil {
		if value := nullable(values, null, convert); value != nil {
			return value
		}
		if r.err == nil {
			r.err = fmt.Errorf("column %q holds %s, but must hold %s: `tweetloc ingest` converts other tools' tables", name, values.DataType(), want)
		}
	}
	return func(int) T { return null }
}

func nullable[T any](values arrow.Array, null T, convert converter[T]) func(int) T {
	if values.NullN() == values.Len() { // tools give an empty column any type
		return func(int) T { return null }
	}
	value := convert(values)
	if dictionary, ok := values.(*array.Dictionary); ok {
		if entry := nullable(dictionary.Dictionary(), null, convert); entry != nil {
			value = func(i int) T { return entry(dictionary.GetValueIndex(i)) }
		}
	}
	if value == nil || values.NullN() == 0 {
		return value
	}
	return func(i int) T {
		if values.IsNull(i) {
			return null
		}
		return value(i)
	}
}

func stringsOf(values arrow.Array) func(int) string {
	switch values := values.(type) {
	case interface{ Value(int) string }:
		return values.Value
	case interface{ ValueString(int) string }:
		return values.ValueString
	case *array.Decimal128:
		if values.DataType().(*arrow.Decimal128Type).Scale == 0 {
			return func(i int) string { return values.Value(i).BigInt().String() }
		}
	}
	if arrow.IsInteger(values.DataType().ID()) {
		return values.ValueStr
	}
	return nil
}

func floatsOf(values arrow.Array) func(int) float64 {
	switch values := values.(type) {
	case *array.Float64:
		return values.Value
	case *array.Float32:
		return widen(values.Float32Values())
	case *array.Float16:
		return func(i int) float64 { return float64(values.Value(i).Float32()) }
	case *array.Int64:
		return widen(values.Int64Values())
	case *array.Int32:
		return widen(values.Int32Values())
	case *array.Int16:
		return widen(values.Int16Values())
	case *array.Int8:
		return widen(values.Int8Values())
	case *array.Uint64:
		return widen(values.Uint64Values())
	case *array.Uint32:
		return widen(values.Uint32Values())
	case *array.Uint16:
		return widen(values.Uint16Values())
	case *array.Uint8:
		return widen(values.Uint8Values())
	case *array.Decimal128:
		unit := math.Pow10(int(values.DataType().(*arrow.Decimal128Type).Scale))
		return func(i int) float64 { return values.Value(i).ToFloat64(0) / unit }
	case *array.Boolean:
		return func(i int) float64 {
			if values.Value(i) {
				return 1
			}
			return 0
		}
	}
	return nil
}

func widen[T arrow.IntType | arrow.UintType | float32](values []T) func(int) float64 {
	return func(i int) float64 { return float64(values[i]) }
}

func timesOf(values arrow.Array) func(int) time.Time {
	switch values := values.(type) {
	case *array.Timestamp:
		unit := values.DataType().(*arrow.TimestampType).Unit
		return func(i int) time.Time { return values.Value(i).ToTime(unit) }
	case *array.Date32:
		return func(i int) time.Time { return values.Value(i).ToTime() }
	}
	return nil
}

func listsOf[T any](lists array.ListLike, item func(int) T) func(int) []T {
	if item == nil {
		return nil
	}
	return func(i int) []T {
		start, end := lists.ValueOffsets(i)
		if start == end {
			return nil
		}
		items := make([]T, end-start)
		for j := range items {
			items[j] = item(int(start) + j)
		}
		return items
	}
}
