package table

import (
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
)

// NewRecord makes a record of nullable columns, which must be equally long.
func NewRecord(columns ...Column) arrow.RecordBatch {
	fields, arrays := make([]arrow.Field, len(columns)), make([]arrow.Array, len(columns))
	for i, column := range columns {
		fields[i], arrays[i] = arrow.Field{Name: column.Name, Type: column.Values.DataType(), Nullable: true}, column.Values
	}
	return array.NewRecordBatch(arrow.NewSchema(fields, nil), arrays, -1)
}

// Empty returns a record with no rows.
func Empty(schema *arrow.Schema) arrow.RecordBatch {
	return array.NewRecordBuilder(memory.DefaultAllocator, schema).NewRecordBatch()
}

// Find returns the named column, or nil.
func Find(record arrow.RecordBatch, name string) arrow.Array {
	if at := record.Schema().FieldIndices(name); len(at) > 0 {
		return record.Column(at[0])
	}
	return nil
}

// With returns the record with the given columns: each takes the place of its namesake, or goes last.
func With(record arrow.RecordBatch, changed ...Column) arrow.RecordBatch {
	columns := columnsOf(record)
	for _, column := range changed {
		if at := slices.IndexFunc(columns, func(old Column) bool { return old.Name == column.Name }); at >= 0 {
			columns[at] = column
		} else {
			columns = append(columns, column)
		}
	}
	return NewRecord(columns...)
}

// Without returns the record without the named columns, which need not exist.
func Without(record arrow.RecordBatch, names ...string) arrow.RecordBatch {
	return NewRecord(slices.DeleteFunc(columnsOf(record), func(column Column) bool { return slices.Contains(names, column.Name) })...)
}

// Take returns the given rows, in the given order. Its cost grows with the number of runs of consecutive rows.
func Take(record arrow.RecordBatch, rows []int) (arrow.RecordBatch, error) {
	var runs []arrow.RecordBatch
	for start, end := 0, 1; start < len(rows); end++ {
		if end == len(rows) || rows[end] != rows[end-1]+1 {
			runs = append(runs, record.NewSlice(int64(rows[start]), int64(rows[end-1]+1)))
			start = end
		}
	}
	return Concat(record.Schema(), runs)
}

// Concat joins records that have the given schema.
func Concat(schema *arrow.Schema, records []arrow.RecordBatch) (arrow.RecordBatch, error) {
	switch len(records) {
	case 0:
		return Empty(schema), nil
	case 1:
		return records[0], nil
	}
	columns, pieces := make([]arrow.Array, schema.NumFields()), make([]arrow.Array, len(records))
	for c := range columns {
		for i, record := range records {
			pieces[i] = record.Column(c)
		}
		var err error
		if columns[c], err = array.Concatenate(pieces, memory.DefaultAllocator); err != nil {
			return nil, err
		}
	}
	return array.NewRecordBatch(schema, columns, -1), nil
}

func columnsOf(record arrow.RecordBatch) []Column {
	columns := make([]Column, record.NumCols())
	for i := range columns {
		columns[i] = Column{record.ColumnName(i), record.Column(i)}
	}
	return columns
}
