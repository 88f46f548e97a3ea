package boost

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/tweetloc/tweetloc/models/tree"
)

const (
	// maxRows keeps some precision for each row when gradients are summed in 32 bits.
	maxRows = 1 << 28
	// maxLabel and maxWeight keep a gradient within float32.
	maxLabel, maxWeight = 1e25, 1e10
)

// Data is a set of rows to learn from or to validate on. Training does not change it.
type Data struct {
	Names   []string    // of the features; validation data needs none
	Columns [][]float32 // one for each feature; NaN is missing
	Labels  []float32
	Weights []float32 // nil weighs each row 1
	Groups  []int     // for LambdaMART, the number of rows of each query in turn
}

func (d *Data) weight(row int) float64 {
	if d.Weights == nil {
		return 1
	}
	return float64(d.Weights[row])
}

// Slice returns the rows from start up to end, sharing d's memory, without Groups.
func (d *Data) Slice(start, end int) Data {
	part := Data{Names: d.Names, Labels: d.Labels[start:end]}
	for _, column := range d.Columns {
		part.Columns = append(part.Columns, column[start:end])
	}
	if d.Weights != nil {
		part.Weights = d.Weights[start:end]
	}
	return part
}

// HasOrder reports whether any query has two rows with different labels.
func (d *Data) HasOrder() bool {
	labels := d.Labels
	for _, size := range d.Groups {
		size = min(max(size, 0), len(labels))
		if varied(labels[:size]) {
			return true
		}
		labels = labels[size:]
	}
	return false
}

// Check returns the error for which Train would refuse the data under this objective.
func (d *Data) Check(objective Objective) error {
	return cmp.Or(checkNames(d.Names), d.check(len(d.Names), objective))
}

func checkNames(names []string) error {
	if len(names) == 0 {
		return errors.New("there are no features")
	}
	seen := make(map[string]string, len(names))
	for _, name := range names {
		written := tree.TextName(name)
		if other, taken := seen[written]; taken {
			return fmt.Errorf("the features %q and %q would both be %s in the model: rename one", other, name, written)
		}
		seen[written] = name
	}
	return nil
}

func (d *Data) check(features int, objective Objective) error {
	rows := len(d.Labels)
	if rows == 0 || rows > maxRows {
		return fmt.Errorf("there are %d rows; training takes 1 to %d", rows, maxRows)
	}
	if len(d.Columns) != features {
		return fmt.Errorf("there are %d columns for %d features", len(d.Columns), features)
	}
	for i, column := range d.Columns {
		if len(column) != rows {
			return fmt.Errorf("column %d has %d values for %d labels", i, len(column), rows)
		}
	}
	if err := d.checkWeights(); err != nil {
		return err
	}
	if objective == LambdaMART {
		grouped := 0
		for _, size := range d.Groups {
			if size < 0 {
				return fmt.Errorf("a query has %d rows", size)
			}
			grouped += size
		}
		if grouped != rows {
			return fmt.Errorf("the queries have %d rows in all, but there are %d labels", grouped, rows)
		}
	}
	return checkLabels(d.Labels, objective)
}

func (d *Data) checkWeights() error {
	if d.Weights == nil {
		return nil
	}
	if len(d.Weights) != len(d.Labels) {
		return fmt.Errorf("there are %d weights for %d labels", len(d.Weights), len(d.Labels))
	}
	var heaviest float32
	for row, weight := range d.Weights {
		if !(weight >= 0 && weight <= maxWeight) {
			return fmt.Errorf("row %d has the weight %v; it must be from 0 to %v", row+1, weight, maxWeight)
		}
		heaviest = max(heaviest, weight)
	}
	if heaviest == 0 {
		return errors.New("every weight is zero")
	}
	return nil
}

func checkLabels(labels []float32, objective Objective) error {
	var low, high float32
	switch objective {
	case LogLoss:
		high = 1
	case Multiclass:
		high = math.MaxUint16
	case LambdaMART:
		high = maxGrade
	default:
		low, high = -maxLabel, maxLabel
	}
	for row, label := range labels {
		if !(label >= low && label <= high) {
			return fmt.Errorf("row %d has the label %v; it must be from %v to %v", row+1, label, low, high)
		}
		if objective == Multiclass && label != float32(int(label)) {
			return fmt.Errorf("row %d has the label %v, which is no class number", row+1, label)
		}
	}
	return nil
}
