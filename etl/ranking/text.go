package ranking

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

const (
	columnPrefix = "Column_"
	documentID   = "doc_id"
	// maxCells bounds the rows times features of text that is read into memory, at 8 GB.
	maxCells = 1 << 31
	// batchCells bounds those of one record.
	batchCells = 1 << 22
)

func indicesOf(path string, features []string) ([]int, error) {
	indices := make([]int, len(features))
	for i, name := range features {
		index, err := strconv.ParseUint(strings.TrimPrefix(name, columnPrefix), 10, 31)
		if indices[i] = int(index); err != nil || index > maxIndex || name != columnName(indices[i]) {
			return nil, fmt.Errorf("%s is LETOR text, whose index k is the feature %sk, so it has no feature %q: use Parquet with that column", path, columnPrefix, name)
		}
	}
	return indices, nil
}

func columnName(index int) string { return columnPrefix + strconv.Itoa(index) }

func readText(ctx context.Context, path string, features []string, queries *queryNumbers) (*Set, error) {
	if durable.Exists(path + weightSuffix) {
		return nil, fmt.Errorf("%s holds weights for LightGBM, and tweetloc weighs all rows alike: move it away to go on without them", path+weightSuffix)
	}
	var seen survey
	var parts []*lines
	var offsets []int
	set := &Set{Names: features}
	for l, err := range parseFile(ctx, path) {
		if err != nil {
			return nil, err
		}
		parts, offsets = append(parts, l), append(offsets, seen.rows)
		if seen.add(l); int64(seen.rows)*int64(seen.width()) > maxCells {
			return nil, fmt.Errorf("%s has over %d rows of %d features, past the limit of %d values", path, seen.rows, seen.width(), int64(maxCells))
		}
		for row, query := range l.queries {
			if query == "" {
				return nil, fmt.Errorf("%s: line %d has no qid, and there is no %s to say how many rows each query has", path, l.numbers[row], path+querySuffix)
			}
			if err := checkLabel(l.labels[row]); err != nil {
				return nil, fmt.Errorf("%s: line %d %w", path, l.numbers[row], err)
			}
			queries.add(query, 1)
			set.Labels = append(set.Labels, float32(l.labels[row]))
		}
	}
	if err := seen.checkEnd(path); err != nil {
		return nil, err
	}
	if len(features) == 0 {
		for index := range seen.present {
			if index > 0 || seen.has(0) {
				set.Names = append(set.Names, columnName(index))
			}
		}
	}
	indices, err := indicesOf(path, set.Names)
	if err == nil && len(features) > 0 {
		err = seen.fits(path, indices, nil)
	}
	if err != nil {
		return nil, err
	}
	byIndex, zeros := make([][]float32, len(seen.present)), make([]float32, seen.rows)
	for _, index := range indices {
		column := zeros
		if seen.has(index) {
			column = make([]float32, seen.rows)
			byIndex[index] = column
		}
		set.Columns = append(set.Columns, column)
	}
	parallel.For(len(parts), func(_, i int) { scatter(parts[i], 0, len(parts[i].labels), byIndex, offsets[i]) })
	return set, nil
}

// textRecords keeps values as float64. The first row decides which id columns there are.
func textRecords(ctx context.Context, path string, features []string, used []bool) dataset.Records {
	return func(yield func(arrow.RecordBatch, error) bool) {
		indices, err := indicesOf(path, features)
		if err != nil {
			yield(nil, err)
			return
		}
		var seen survey
		var hasQueries, hasDocuments bool
		batch := max(1, batchCells/len(features))
		for l, err := range parseFile(ctx, path) {
			if err != nil {
				yield(nil, err)
				return
			}
			if seen.rows == 0 && len(l.labels) > 0 {
				hasQueries, hasDocuments = l.queries[0] != "", l.documents[0] != ""
			}
			seen.add(l)
			for first := 0; first < len(l.labels); first += batch {
				if !yield(l.record(first, min(len(l.labels), first+batch), indices, hasQueries, hasDocuments), nil) {
					return
				}
			}
		}
		if err := cmp.Or(seen.checkEnd(path), seen.fits(path, indices, used)); err != nil {
			yield(nil, err)
		} else if seen.rows == 0 {
			yield(new(lines).record(0, 0, indices, true, false), nil)
		}
	}
}

func (l *lines) record(first, last int, indices []int, hasQueries, hasDocuments bool) arrow.RecordBatch {
	rows := last - first
	columns := []table.Column{table.FloatColumn(table.Relevance, rows, func(i int) float64 { return l.labels[first+i] })}
	if hasQueries {
		columns = append(columns, table.StringColumn(table.QueryID, rows, func(i int) string { return l.queries[first+i] }))
	}
	if hasDocuments {
		columns = append(columns, table.StringColumn(documentID, rows, func(i int) string { return l.documents[first+i] }))
	}
	byIndex := make([][]float64, slices.Max(indices)+1)
	for _, index := range indices {
		byIndex[index] = make([]float64, rows)
	}
	scatter(l, first, last, byIndex, 0)
	for _, index := range indices {
		values := byIndex[index]
		columns = append(columns, table.FloatColumn(columnName(index), rows, func(i int) float64 { return values[i] }))
	}
	return table.NewRecord(columns...)
}
