package parquetfile

import (
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// shape says how one Arrow array is rebuilt from the repetition and definition levels of the Parquet columns below it.
type shape struct {
	field    arrow.Field
	slot     slot
	defined  byte // the definition level from which a slot is not null
	children []*shape
	leaf     *parquet.Column
}

// slot tells which of a column's levels begin a row of an array: every row at the top, every item inside a list.
type slot struct{ repetition, definition byte }

func (s slot) begins(repetition, definition byte) bool {
	return repetition <= s.repetition && definition >= s.definition
}

// schemaLeaves are a file's leaf columns as stored: parquet-go's own view of them drops the half-float type.
type schemaLeaves []format.SchemaElement

func shapesOf(file *parquet.File) []*shape {
	var leaves schemaLeaves
	for _, element := range file.Metadata().Schema {
		if element.Type.Valid {
			leaves = append(leaves, element)
		}
	}
	return leaves.shapes(file.Root().Columns(), slot{})
}

func (l schemaLeaves) shapes(columns []*parquet.Column, at slot) []*shape {
	shapes := make([]*shape, len(columns))
	for i, column := range columns {
		if column.Repeated() { // the oldest form of a list
			shapes[i] = listShape(column.Name(), at, column.MaxDefinitionLevel()-1, l.item(column, itemSlot(column)))
		} else {
			shapes[i] = l.item(column, at)
		}
	}
	return shapes
}

// item returns the shape of a single occurrence of a column.
func (l schemaLeaves) item(column *parquet.Column, at slot) *shape {
	s := &shape{field: arrow.Field{Name: column.Name(), Nullable: true}, slot: at, defined: byte(column.MaxDefinitionLevel())}
	if column.Leaf() {
		s.leaf, s.field.Type = column, leafType(column.Type(), l[column.Index()])
		return s
	}
	inner := column.Columns()
	if logical := column.Type().LogicalType(); logical != nil && len(inner) == 1 && inner[0].Repeated() {
		repeated := inner[0]
		item := l.item(repeated, itemSlot(repeated))
		// The format's rules for older files say when the repeated group is the item, and when it only wraps it.
		if len(repeated.Columns()) == 1 && repeated.Name() != "array" && !strings.HasSuffix(repeated.Name(), "_tuple") {
			item = item.children[0]
		}
		s = listShape(column.Name(), at, column.MaxDefinitionLevel(), item)
		if _, isMap := logical.Value.(*format.MapType); isMap && len(repeated.Columns()) == 2 {
			entries := arrow.MapOf(item.children[0].field.Type, item.children[1].field.Type)
			s.field.Type, item.field.Type = entries, entries.Elem()
		}
		return s
	}
	s.children = l.shapes(inner, at)
	s.field.Type = arrow.StructOf(fieldsOf(s.children)...)
	return s
}

func itemSlot(repeated *parquet.Column) slot {
	return slot{byte(repeated.MaxRepetitionLevel()), byte(repeated.MaxDefinitionLevel())}
}

func listShape(name string, at slot, defined int, item *shape) *shape {
	return &shape{field: arrow.Field{Name: name, Type: arrow.ListOf(item.field.Type), Nullable: true}, slot: at, defined: byte(defined), children: []*shape{item}}
}

func fieldsOf(shapes []*shape) []arrow.Field {
	fields := make([]arrow.Field, len(shapes))
	for i, s := range shapes {
		fields[i] = s.field
	}
	return fields
}

func leafType(t parquet.Type, stored format.SchemaElement) arrow.DataType {
	logical := t.LogicalType()
	if logical == nil {
		logical = &stored.LogicalType
	}
	switch logical := logical.Value.(type) {
	case *format.StringType, *format.EnumType, *format.JsonType:
		return arrow.BinaryTypes.String
	case *format.NullType:
		return arrow.Null
	case *format.DateType:
		return arrow.FixedWidthTypes.Date32
	case *format.DecimalType:
		return &arrow.Decimal128Type{Precision: logical.Precision, Scale: logical.Scale}
	case *format.Float16Type:
		return arrow.PrimitiveTypes.Float32
	case *format.TimestampType:
		if logical.IsAdjustedToUTC {
			return &arrow.TimestampType{Unit: unitOf(logical.Unit), TimeZone: "UTC"}
		}
		return &arrow.TimestampType{Unit: unitOf(logical.Unit)}
	case *format.TimeType:
		if t.Kind() == parquet.Int32 {
			return arrow.FixedWidthTypes.Time32ms
		}
		return &arrow.Time64Type{Unit: unitOf(logical.Unit)}
	case *format.IntType:
		if !logical.IsSigned && t.Kind() == parquet.Int32 {
			return arrow.PrimitiveTypes.Uint32
		} else if !logical.IsSigned {
			return arrow.PrimitiveTypes.Uint64
		}
	}
	if t.Kind() == parquet.FixedLenByteArray {
		return &arrow.FixedSizeBinaryType{ByteWidth: t.Length()}
	}
	return plainTypes[t.Kind()]
}

var plainTypes = [...]arrow.DataType{
	parquet.Boolean: arrow.FixedWidthTypes.Boolean, parquet.ByteArray: arrow.BinaryTypes.Binary,
	parquet.Int32: arrow.PrimitiveTypes.Int32, parquet.Int64: arrow.PrimitiveTypes.Int64,
	parquet.Float: arrow.PrimitiveTypes.Float32, parquet.Double: arrow.PrimitiveTypes.Float64,
	parquet.Int96: arrow.FixedWidthTypes.Timestamp_us, // as Spark and Hive store instants
}

func unitOf(unit format.TimeUnit) arrow.TimeUnit {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return arrow.Millisecond
	case *format.MicroSeconds:
		return arrow.Microsecond
	}
	return arrow.Nanosecond
}
