package tree

import (
	"bufio"
	"bytes"
	"fmt"

	"github.com/dmitryikh/leaves"
)

// leavesScorer scores through the leaves library, as a service that loads an exported model would.
type leavesScorer struct {
	model             *leaves.Ensemble
	features, outputs int
}

// NewLeavesScorer returns a scorer that loads the model text with the leaves library.
func NewLeavesScorer(text []byte) (Scorer, error) {
	checked, err := Parse(text) // leaves panics or mispredicts on damaged text
	if err != nil {
		return nil, err
	}
	model, err := leaves.LGEnsembleFromReader(bufio.NewReader(bytes.NewReader(text)), false)
	if err != nil {
		return nil, fmt.Errorf("leaves cannot load the model: %w", err)
	}
	return &leavesScorer{model: model, features: len(checked.Features), outputs: checked.Outputs}, nil
}

func (s *leavesScorer) Score(columns [][]float32, out []float64)   { s.each(out, rowOf(columns)) }
func (s *leavesScorer) Score64(columns [][]float64, out []float64) { s.each(out, rowOf(columns)) }

func (s *leavesScorer) ScoreSparse(rows Sparse, out []float64) {
	s.each(out, func(row int, values []float64) {
		clear(values)
		for k := rows.Starts[row]; k < rows.Starts[row+1]; k++ {
			values[rows.Columns[k]] = float64(rows.Values[k])
		}
	})
}

func rowOf[F float32 | float64](columns [][]F) func(row int, values []float64) {
	return func(row int, values []float64) {
		for feature := range values {
			values[feature] = float64(columns[feature][row])
		}
	}
}

func (s *leavesScorer) each(out []float64, fill func(row int, values []float64)) {
	values := make([]float64, s.features)
	for row := range len(out) / s.outputs {
		fill(row, values)
		_ = s.model.Predict(values, 0, out[row*s.outputs:]) // fails only on slices shorter than these
	}
}
