package report

import (
	"math"

	"github.com/tweetloc/tweetloc/data/geo"
)

const (
	// finestCell is in degrees: the step to which inferred points are rounded, about 500 m.
	finestCell = 0.005
	// mostCells bounds the memory of a Density.
	mostCells = 1 << 18
)

// Density counts points in cells of about 500 m, which double in size whenever too many are in use.
// The counts do not depend on the order of the points. The zero value is empty.
type Density struct {
	counts    map[cell]int64
	doublings int
}

// cell counts from 0°, 0°, northwards and eastwards.
type cell struct{ row, column int32 }

func (c cell) doubled(times int) cell { return cell{c.row >> times, c.column >> times} }

// finestCellOf has the rounded points at the middles of the cells, so no error of rounding moves one.
func finestCellOf(p geo.Point) cell {
	return cell{int32(math.Round(p.Lat / finestCell)), int32(math.Round(p.Lon / finestCell))}
}

// Add counts a point, if it is valid.
func (d *Density) Add(p geo.Point) {
	if p.Valid() {
		d.add(finestCellOf(p), 0, 1)
	}
}

// Merge adds the counts of another.
func (d *Density) Merge(other Density) {
	for d.doublings < other.doublings {
		d.double()
	}
	for c, count := range other.counts {
		d.add(c, other.doublings, count)
	}
}

func (d *Density) add(c cell, doublings int, count int64) {
	if d.counts == nil {
		d.counts = map[cell]int64{}
	}
	d.counts[c.doubled(d.doublings-doublings)] += count
	for len(d.counts) > mostCells {
		d.double()
	}
}

func (d *Density) double() {
	coarser := map[cell]int64{}
	for c, count := range d.counts {
		coarser[c.doubled(1)] += count
	}
	d.counts = coarser
	d.doublings++
}

// cellDegrees is the side of a cell.
func (d Density) cellDegrees() float64 { return math.Ldexp(finestCell, d.doublings) }

func (d Density) middle(c cell) geo.Point {
	side := d.cellDegrees()
	return geo.Point{Lat: (float64(c.row)+0.5)*side - finestCell/2, Lon: (float64(c.column)+0.5)*side - finestCell/2}
}
