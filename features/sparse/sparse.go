// Package sparse holds feature vectors of which most values are zero.
package sparse

import (
	"cmp"
	"slices"

	"github.com/tweetloc/tweetloc/internal/parallel"
)

// Entry is one value of a vector.
type Entry struct {
	Index int32
	Value float32
}

// Vector lists the values that are not zero, in any order, each index at most once.
type Vector []Entry

// Summed makes a Vector, in place, of entries whose indices may repeat.
func Summed(entries []Entry) Vector {
	slices.SortFunc(entries, func(a, b Entry) int { return cmp.Compare(a.Index, b.Index) })
	vector := entries[:0]
	for _, entry := range entries {
		if last := len(vector) - 1; last >= 0 && vector[last].Index == entry.Index {
			vector[last].Value += entry.Value
		} else {
			vector = append(vector, entry)
		}
	}
	return vector
}

// Matrix is a list of vectors whose indices are all below Width.
type Matrix struct {
	Rows  []Vector
	Width int
}

// Build makes a matrix on all cores. The function vector returns one row, and may reuse the room of buffer.
func Build(rows, width int, vector func(buffer Vector, row int) Vector) Matrix {
	m := Matrix{Rows: make([]Vector, rows), Width: width}
	parallel.Ranges(rows, 512, func(_, start, end int) {
		var buffer Vector
		for row := start; row < end; row++ {
			buffer = vector(buffer, row)
			m.Rows[row] = slices.Clone(buffer)
		}
	})
	return m
}

// Transposed returns the matrix whose rows are m's columns, each in ascending order of index.
func (m Matrix) Transposed() Matrix {
	sizes, total := make([]int, m.Width), 0
	for _, row := range m.Rows {
		total += len(row)
		for _, entry := range row {
			sizes[entry.Index]++
		}
	}
	columns, free := make([]Vector, m.Width), make(Vector, total)
	for i, size := range sizes {
		columns[i], free = free[:0:size], free[size:]
	}
	for i, row := range m.Rows {
		for _, entry := range row {
			columns[entry.Index] = append(columns[entry.Index], Entry{int32(i), entry.Value})
		}
	}
	return Matrix{Rows: columns, Width: len(m.Rows)}
}
