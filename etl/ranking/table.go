package ranking

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

// pandasIndex starts the name of the column in which pandas saves row numbers.
const pandasIndex = "__index_level_"

// ReadRecords is Read for records that came from path.
func ReadRecords(ctx context.Context, path string, records dataset.Records, features ...string) (*Set, error) {
	var queries queryNumbers
	var names []string // the label, then the features
	var pieces [][][]float32
	rows := 0
	for record, err := range records {
		if err != nil {
			return nil, err
		}
		if names == nil {
			if len(features) == 0 {
				features = featureNames(record.Schema())
			}
			names = append([]string{table.Relevance}, features...)
			pieces = make([][][]float32, len(names))
		}
		err := table.NewReader(record, append([]string{table.QueryID}, names...)...).Err()
		if err == nil {
			err = addQueries(table.Find(record, table.QueryID), rows, &queries)
		}
		if err == nil {
			err = parallel.Try(ctx, len(names), func(_, i int) error {
				column := table.Column{Name: names[i], Values: table.Find(record, names[i])}
				values, _, err := table.Numbers[float32](column)
				pieces[i] = append(pieces[i], values)
				return err
			})
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		rows += int(record.NumRows())
	}
	columns := make([][]float32, len(names))
	parallel.For(len(names), func(_, i int) {
		if columns[i] = pieces[i][0]; len(pieces[i]) > 1 {
			columns[i], pieces[i] = slices.Concat(pieces[i]...), nil
		}
	})
	for row, label := range columns[0] {
		if err := checkLabel(float64(label)); err != nil {
			return nil, fmt.Errorf("%s: row %d %w", path, row+1, err)
		}
	}
	return grouped(path, &Set{Names: features, Columns: columns[1:], Labels: columns[0]}, &queries)
}

func featureNames(schema *arrow.Schema) (names []string) {
	for _, field := range schema.Fields() {
		if table.IsNumeric(field.Type) && field.Name != table.QueryID && field.Name != table.Relevance && !strings.HasPrefix(field.Name, pandasIndex) {
			names = append(names, field.Name)
		}
	}
	return names
}

// addQueries takes ids of any type. Whole numbers are turned into text only where they change.
func addQueries(ids arrow.Array, rowsBefore int, queries *queryNumbers) error {
	same := func(a, b int) bool { return ids.ValueStr(a) == ids.ValueStr(b) }
	switch ids := ids.(type) {
	case *array.Int64:
		same = func(a, b int) bool { return ids.Value(a) == ids.Value(b) }
	case *array.Int32:
		same = func(a, b int) bool { return ids.Value(a) == ids.Value(b) }
	}
	start := 0
	for row := range ids.Len() {
		if ids.IsNull(row) {
			return fmt.Errorf("row %d has no %s", rowsBefore+row+1, table.QueryID)
		}
		if row+1 == ids.Len() || !same(row, row+1) {
			queries.add(ids.ValueStr(row), row+1-start)
			start = row + 1
		}
	}
	return nil
}
