// Package column turns feature definitions into columns of numbers.
package column

import (
	"math"
	"slices"
)

// Missing is the value of a feature that does not apply.
var Missing = float32(math.NaN())

// Feature defines one column from rows of type Row. Training and prediction share the definition.
type Feature[Row any] struct {
	Name  string
	Group string
	Value func(*Row) float32
}

// Set is an ordered choice of features.
type Set[Row any] []Feature[Row]

// Names returns the features' names in order.
func (s Set[Row]) Names() []string {
	names := make([]string, len(s))
	for i, feature := range s {
		names[i] = feature.Name
	}
	return names
}

// Named returns the features with the given names, in that order, and whether all exist.
func (s Set[Row]) Named(names []string) (Set[Row], bool) {
	chosen := make(Set[Row], len(names))
	for i, name := range names {
		at := slices.IndexFunc(s, func(feature Feature[Row]) bool { return feature.Name == name })
		if at < 0 {
			return nil, false
		}
		chosen[i] = s[at]
	}
	return chosen, true
}

// Append adds the values of rows to columns, which has one column a feature or is nil.
func (s Set[Row]) Append(columns Columns, rows []Row) Columns {
	if columns == nil {
		columns = make(Columns, len(s))
	}
	for i, feature := range s {
		start := len(columns[i])
		columns[i] = slices.Grow(columns[i], len(rows))[:start+len(rows)]
		values := columns[i][start:]
		for row := range rows {
			values[row] = feature.Value(&rows[row])
		}
	}
	return columns
}

// Columns holds feature values, one column a feature, as Arrow and the scorers take them.
type Columns [][]float32

// Reset empties the columns and keeps their memory.
func (c Columns) Reset() {
	for i := range c {
		c[i] = c[i][:0]
	}
}

// Flag is the value of a yes-or-no feature.
func Flag(set bool) float32 {
	if set {
		return 1
	}
	return 0
}
