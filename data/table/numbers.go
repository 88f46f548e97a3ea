package table

import (
	"fmt"
	"math"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
)

// The columns of ranking data and scores. In ranking data, every other numeric column is a feature.
const (
	QueryID   = "query_id"
	Relevance = "label"
	Score     = "score"
)

// IsNumeric reports whether a column of this type can be a feature: numbers of any kind, and booleans.
func IsNumeric(t arrow.DataType) bool {
	if dictionary, ok := t.(*arrow.DictionaryType); ok {
		t = dictionary.ValueType
	}
	return arrow.IsInteger(t.ID()) || arrow.IsFloating(t.ID()) || t.ID() == arrow.BOOL || t.ID() == arrow.DECIMAL128
}

// Numbers returns a numeric column's values, with NaN for null, and whether F holds all of them exactly.
// They share the column's memory where they can.
func Numbers[F float32 | float64](column Column) (values []F, exact bool, err error) {
	rows := column.Values.Len()
	if column.Values.NullN() == 0 && rows > 0 {
		switch typed := column.Values.(type) {
		case *array.Float32:
			values, exact = convertNumbers[F](typed.Float32Values())
		case *array.Float64:
			values, exact = convertNumbers[F](typed.Float64Values())
		case *array.Int32:
			values, exact = convertNumbers[F](typed.Int32Values())
		case *array.Int64:
			values, exact = convertNumbers[F](typed.Int64Values())
		}
	}
	if values != nil {
		return values, exact, nil
	}
	value := nullable(column.Values, math.NaN(), floatsOf)
	if value == nil {
		return nil, false, fmt.Errorf("column %q holds %s, but must hold numbers", column.Name, column.Values.DataType())
	}
	values, exact = make([]F, rows), true
	for i := range values {
		v := value(i)
		values[i] = F(v)
		exact = exact && (float64(values[i]) == v || math.IsNaN(v))
	}
	return values, exact, nil
}

func convertNumbers[F float32 | float64, T int32 | int64 | float32 | float64](from []T) ([]F, bool) {
	if same, ok := any(from).([]F); ok {
		return same, true
	}
	to, exact := make([]F, len(from)), true
	for i, v := range from {
		to[i] = F(float64(v))
		if float64(to[i]) != float64(v) && !math.IsNaN(float64(v)) {
			exact = false
		}
	}
	return to, exact
}
