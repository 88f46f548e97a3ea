package dataset

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// withoutViews copies the string and binary views that Polars writes into plain arrays.
// Arrow's Go library reads views, but what it writes of them can crash pyarrow.
func withoutViews(record arrow.RecordBatch) arrow.RecordBatch {
	fields, columns := record.Schema().Fields(), slices.Clone(record.Columns())
	for i, column := range columns {
		columns[i] = array.MakeFromData(plainData(column.Data()))
		fields[i].Type = columns[i].DataType()
	}
	metadata := record.Schema().Metadata()
	return array.NewRecordBatch(arrow.NewSchema(fields, &metadata), columns, record.NumRows())
}

func plainData(data arrow.ArrayData) arrow.ArrayData {
	children, kind := slices.Clone(data.Children()), data.DataType()
	for i, child := range children {
		children[i] = plainData(child)
	}
	switch was := kind.(type) {
	case *arrow.StringViewType:
		views := array.NewStringViewData(data)
		return copyViews(arrow.BinaryTypes.LargeString, views, views.Value)
	case *arrow.BinaryViewType:
		views := array.NewBinaryViewData(data)
		return copyViews(arrow.BinaryTypes.LargeBinary, views, views.ValueString)
	case *arrow.DictionaryType:
		entries := plainData(data.Dictionary()).(*array.Data)
		kind = &arrow.DictionaryType{IndexType: was.IndexType, ValueType: entries.DataType(), Ordered: was.Ordered}
		return array.NewDataWithDictionary(kind, data.Len(), data.Buffers(), data.NullN(), data.Offset(), entries)
	case *arrow.ListType:
		kind = arrow.ListOfField(retyped(was.ElemField(), children[0]))
	case *arrow.LargeListType:
		kind = arrow.LargeListOfField(retyped(was.ElemField(), children[0]))
	case *arrow.FixedSizeListType:
		kind = arrow.FixedSizeListOfField(was.Len(), retyped(was.ElemField(), children[0]))
	case *arrow.StructType:
		fields := was.Fields()
		for i := range fields {
			fields[i] = retyped(fields[i], children[i])
		}
		kind = arrow.StructOf(fields...)
	default:
		return data
	}
	return array.NewData(kind, data.Len(), data.Buffers(), children, data.NullN(), data.Offset())
}

func retyped(field arrow.Field, data arrow.ArrayData) arrow.Field {
	field.Type = data.DataType()
	return field
}

func copyViews(kind arrow.BinaryDataType, views arrow.Array, value func(int) string) arrow.ArrayData {
	plain := array.NewBinaryBuilder(memory.DefaultAllocator, kind)
	plain.Reserve(views.Len())
	for i := range views.Len() {
		if views.IsNull(i) {
			plain.AppendNull()
		} else {
			plain.AppendString(value(i))
		}
	}
	return plain.NewArray().Data()
}
