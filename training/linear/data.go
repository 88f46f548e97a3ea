// Package linear fits linear classifiers to sparse vectors: logistic regression and multinomial Bayes.
// The same data gives the same bytes at any thread count.
package linear

import (
	"errors"
	"fmt"

	"github.com/tweetloc/tweetloc/features/sparse"
)

// Data is a set of examples.
type Data struct {
	Vectors sparse.Matrix
	Labels  []int // each below Classes
	Classes int
	Weights []float32 // how much each example counts, at least 0; nil for 1 each
}

func (d Data) weight(row int) float32 {
	if d.Weights == nil {
		return 1
	}
	return d.Weights[row]
}

// classShares returns each class's share of the weight. A class with no example gets a tiny one, to keep its log finite.
func (d Data) classShares() ([]float64, error) {
	rows := len(d.Vectors.Rows)
	if len(d.Labels) != rows || d.Weights != nil && len(d.Weights) != rows {
		return nil, fmt.Errorf("%d examples have %d labels and %d weights", rows, len(d.Labels), len(d.Weights))
	}
	shares, total := make([]float64, d.Classes), 0.0
	for row, label := range d.Labels {
		if label < 0 || label >= d.Classes {
			return nil, fmt.Errorf("example %d is of class %d, but there are %d classes", row, label, d.Classes)
		}
		shares[label] += float64(d.weight(row))
		total += float64(d.weight(row))
	}
	if total == 0 {
		return nil, errors.New("there are no examples to learn from")
	}
	for k := range shares {
		shares[k] = max(shares[k]/total, 1e-9)
	}
	return shares, nil
}
