package forest

import (
	"cmp"
	"slices"

	"github.com/tweetloc/tweetloc/internal/parallel"
)

// entry is one value that is not zero.
type entry struct {
	row, column int32
	value       float32
}

// columns holds all entries in the order in which splits are sought: by column, then by descending value.
type columns struct {
	entries []entry
	starts  []int32   // of each column's entries
	ofRow   [][]int32 // where each row's entries are
}

// leastValue is above what LightGBM reads as zero, even when halved for a threshold.
const leastValue = 1e-30

func newColumns(data Data) *columns {
	c := &columns{starts: make([]int32, len(data.Names)+1), ofRow: make([][]int32, len(data.Labels))}
	each := func(visit func(entry)) {
		for row := range data.Labels {
			for k := data.Rows.Starts[row]; k < data.Rows.Starts[row+1]; k++ {
				if value := data.Rows.Values[k]; value >= leastValue {
					visit(entry{int32(row), data.Rows.Columns[k], value})
				}
			}
		}
	}
	sizes := make([]int, len(data.Labels))
	each(func(e entry) { c.starts[e.column+1]++; sizes[e.row]++ })
	for column := range data.Names {
		c.starts[column+1] += c.starts[column]
	}
	next := slices.Clone(c.starts)
	c.entries = make([]entry, c.starts[len(data.Names)])
	each(func(e entry) { c.entries[next[e.column]] = e; next[e.column]++ })
	parallel.Ranges(len(data.Names), 256, func(_, first, last int) {
		for column := first; column < last; column++ {
			slices.SortFunc(c.column(int32(column)), func(a, b entry) int {
				return cmp.Or(cmp.Compare(b.value, a.value), cmp.Compare(a.row, b.row))
			})
		}
	})
	places := make([]int32, len(c.entries))
	for row, size := range sizes {
		c.ofRow[row], places = places[:0:size], places[size:]
	}
	for place, e := range c.entries {
		c.ofRow[e.row] = append(c.ofRow[e.row], int32(place))
	}
	return c
}

func (c *columns) column(column int32) []entry { return c.entries[c.starts[column]:c.starts[column+1]] }
