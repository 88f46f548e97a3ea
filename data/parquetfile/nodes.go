package parquetfile

import (
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/parquet-go/parquet-go"
)

// orderedGroup keeps its fields in the order given, where parquet.Group sorts them.
type orderedGroup struct {
	parquet.Group
	fields []parquet.Field
}

func (g orderedGroup) Fields() []parquet.Field { return g.fields }

func groupOf(fields []arrow.Field) (parquet.Node, error) {
	group := orderedGroup{Group: parquet.Group{}}
	for _, field := range fields {
		if group.Group[field.Name] != nil {
			return nil, fmt.Errorf("two columns are named %q", field.Name)
		}
		node, err := nodeOf(field.Type)
		if err != nil {
			return nil, fmt.Errorf("column %q: %w", field.Name, err)
		}
		group.Group[field.Name] = parquet.Optional(node)
		group.fields = append(group.fields, parquet.Group{field.Name: parquet.Optional(node)}.Fields()...)
	}
	return group, nil
}

// nodeOf returns the Parquet form of a type. Everything inside it is optional, but for a map's entries and keys.
func nodeOf(dataType arrow.DataType) (parquet.Node, error) {
	switch t := dataType.(type) {
	case *arrow.StructType:
		return groupOf(t.Fields())
	case *arrow.MapType:
		key, err := nodeOf(t.KeyType())
		if err != nil {
			return nil, err
		}
		item, err := nodeOf(t.ItemType())
		return parquet.Map(key, parquet.Optional(item)), err
	case arrow.ListLikeType:
		item, err := nodeOf(t.Elem())
		return parquet.List(parquet.Optional(item)), err
	case *arrow.DictionaryType:
		if _, nested := t.ValueType.(arrow.NestedType); !nested {
			return nodeOf(t.ValueType)
		}
	case *arrow.TimestampType:
		return parquet.TimestampAdjusted(timeUnits[t.Unit], t.TimeZone != ""), nil
	case *arrow.Time32Type:
		return parquet.Time(parquet.Millisecond), nil
	case *arrow.Time64Type:
		return parquet.Time(timeUnits[t.Unit]), nil
	case *arrow.Decimal128Type:
		return parquet.Decimal(int(t.Scale), int(t.Precision), parquet.FixedLenByteArrayType(arrow.Decimal128SizeBytes)), nil
	case *arrow.FixedSizeBinaryType:
		return parquet.Leaf(parquet.FixedLenByteArrayType(t.ByteWidth)), nil
	}
	if node, ok := plainNodes[dataType.ID()]; ok {
		return node, nil
	}
	return nil, fmt.Errorf("its type, %s, cannot be stored: cast it or leave it out", dataType)
}

// Parquet has no seconds, so they are stored as milliseconds.
var timeUnits = map[arrow.TimeUnit]parquet.TimeUnit{
	arrow.Second: parquet.Millisecond, arrow.Millisecond: parquet.Millisecond,
	arrow.Microsecond: parquet.Microsecond, arrow.Nanosecond: parquet.Nanosecond,
}

var plainNodes = map[arrow.Type]parquet.Node{
	arrow.NULL: parquet.String(), arrow.BOOL: parquet.Leaf(parquet.BooleanType), arrow.DATE32: parquet.Date(),
	arrow.INT8: parquet.Int(8), arrow.INT16: parquet.Int(16), arrow.INT32: parquet.Int(32), arrow.INT64: parquet.Int(64),
	arrow.UINT8: parquet.Uint(8), arrow.UINT16: parquet.Uint(16), arrow.UINT32: parquet.Uint(32), arrow.UINT64: parquet.Uint(64),
	arrow.FLOAT32: parquet.Leaf(parquet.FloatType), arrow.FLOAT64: parquet.Leaf(parquet.DoubleType),
	arrow.STRING: parquet.String(), arrow.LARGE_STRING: parquet.String(), arrow.STRING_VIEW: parquet.String(),
	arrow.BINARY: parquet.Leaf(parquet.ByteArrayType), arrow.LARGE_BINARY: parquet.Leaf(parquet.ByteArrayType),
	arrow.BINARY_VIEW: parquet.Leaf(parquet.ByteArrayType),
}

// leafPath leads to one Parquet column: the index of the record's column, then of the child at each level below it.
type leafPath []int

func leafPaths(fields []arrow.Field, above leafPath) (paths []leafPath) {
	for i, field := range fields {
		path := append(slices.Clone(above), i)
		if nested, ok := field.Type.(arrow.NestedType); ok {
			paths = append(paths, leafPaths(nested.Fields(), path)...)
		} else {
			paths = append(paths, path)
		}
	}
	return paths
}
