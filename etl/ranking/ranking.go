// Package ranking reads ranking data: Parquet, an Arrow IPC stream, or LETOR (SVMlight) text, whose
// queries are named on each line or counted in LightGBM's .query file beside it.
//
// Index k of LETOR text is the feature Column_k, as it is in a model that LightGBM trained on that text.
package ranking

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"

	"github.com/tweetloc/tweetloc/data/dataset"
)

// Set is ranking data in memory, with the rows of each query together.
type Set struct {
	Names   []string
	Columns [][]float32 // one for each name; NaN is missing
	Labels  []float32
	Groups  []int    // the number of rows of each query, in order of first appearance
	IDs     []string // of each query
}

// Read reads all the rows at path. Given feature names, it returns those, in that order.
func Read(ctx context.Context, path string, features ...string) (*Set, error) {
	if isTable(path) {
		return ReadRecords(ctx, path, dataset.Read(ctx, path), features...)
	}
	var queries queryNumbers
	set, err := readText(ctx, path, features, &queries)
	if err != nil {
		return nil, err
	}
	return grouped(path, set, &queries)
}

func grouped(path string, set *Set, queries *queryNumbers) (*Set, error) {
	switch {
	case len(set.Labels) == 0:
		return nil, fmt.Errorf("%s has no rows", path)
	case len(set.Names) == 0:
		return nil, fmt.Errorf("%s has no features: they are the numeric columns other than query_id and label", path)
	}
	queries.gather(set)
	return set, nil
}

// checkLabel refuses what training would, while the row's place in its file is still known.
func checkLabel(label float64) error {
	const maxGrade = 30
	switch {
	case math.IsNaN(label):
		return errors.New("has no label")
	case label < 0 || label > maxGrade:
		return fmt.Errorf("has the label %v; it must be a grade from 0 to %d", label, maxGrade)
	}
	return nil
}

// Records streams the rows at path, in order, to be scored by a model with these features. Used says
// which of them must be there: LETOR text leaves zeros out, but must not plainly lack one of those.
func Records(ctx context.Context, path string, features []string, used []bool) dataset.Records {
	if !isTable(path) {
		return textRecords(ctx, path, features, used)
	}
	return dataset.Read(ctx, path)
}

func isTable(path string) bool {
	info, err := os.Stat(path)
	if path == dataset.Pipe || filepath.Ext(path) == ".parquet" || err != nil || info.IsDir() {
		return true // or missing, which the reader of tables will say
	}
	if !info.Mode().IsRegular() { // a look into a pipe would use up its start
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	magic, _ := io.ReadAll(io.LimitReader(file, 4))
	return string(magic) == "PAR1"
}
