// Package forest grows classification trees to full depth on sparse rows, such as TF-IDF vectors: one
// decision tree, or a random forest. Splits are exact and by Gini impurity, as in CART.
package forest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/internal/progress"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/tree"
)

// Data is the rows to learn from.
type Data struct {
	Names   []string    // of the columns
	Rows    tree.Sparse // no value may be negative or NaN
	Labels  []int       // each row's class, from 0
	Classes int
	Weights []float64 // nil weighs each row 1
}

// Settings shape training. A zero field takes its default.
type Settings struct {
	// Trees is the size of the forest; default 100. Each tree learns from a bootstrap sample, and tries the square root
	// of the number of columns at each split. At 1 it is a plain decision tree, which sees all rows and columns.
	Trees       int
	MinLeafRows int // default 1
	Seed        uint64
}

// Train returns an ensemble with one output for each class, whose raw scores are the classes' probabilities.
// The same data and seed give the same model at any thread count.
func Train(ctx context.Context, data Data, settings Settings) (*tree.Ensemble, error) {
	if settings.Trees < 0 || settings.MinLeafRows < 0 {
		return nil, usage.Errorf("a forest cannot have %d trees with leaves of %d rows", settings.Trees, settings.MinLeafRows)
	}
	if err := data.check(); err != nil {
		return nil, err
	}
	settings.Trees, settings.MinLeafRows = cmp.Or(settings.Trees, 100), cmp.Or(settings.MinLeafRows, 1)
	task := progress.Start(ctx, "growing trees", int64(settings.Trees))
	defer task.Done()
	columns, grown := newColumns(data), make([][]tree.Tree, settings.Trees)
	err := parallel.Try(ctx, settings.Trees, func(_, i int) (err error) {
		defer task.Add(1)
		grown[i], err = newGrower(&data, columns, settings, rand.New(rand.NewPCG(settings.Seed, uint64(i)))).grow(ctx)
		return err
	})
	if err != nil {
		return nil, err
	}
	// Under a custom objective LightGBM leaves the scores as they are, without a softmax.
	return &tree.Ensemble{Features: slices.Clone(data.Names), Objective: "custom", Outputs: data.Classes, Trees: slices.Concat(grown...)}, nil
}

func (d *Data) check() error {
	rows := d.Rows
	switch {
	case len(d.Labels) == 0 || len(d.Names) == 0:
		return errors.New("there are no rows or no features")
	case len(rows.Starts) != len(d.Labels)+1 || d.Weights != nil && len(d.Weights) != len(d.Labels):
		return fmt.Errorf("there are %d labels for %d rows and %d weights", len(d.Labels), len(rows.Starts)-1, len(d.Weights))
	case len(rows.Values) > math.MaxInt32:
		return fmt.Errorf("there are %d values, past the limit of %d", len(rows.Values), math.MaxInt32)
	}
	for row, label := range d.Labels {
		if label < 0 || label >= d.Classes {
			return fmt.Errorf("row %d has class %d of %d", row+1, label, d.Classes)
		}
		if d.Weights != nil && !(d.Weights[row] > 0 && d.Weights[row] <= math.MaxFloat32) {
			return fmt.Errorf("row %d has the weight %v, which must be above 0", row+1, d.Weights[row])
		}
		for k := rows.Starts[row]; k < rows.Starts[row+1]; k++ {
			if value, column := rows.Values[k], int(rows.Columns[k]); !(value >= 0 && value <= math.MaxFloat32) || column < 0 || column >= len(d.Names) {
				return fmt.Errorf("row %d has %v in column %d of %d; values must be finite and not negative", row+1, value, column, len(d.Names))
			}
		}
	}
	return nil
}
