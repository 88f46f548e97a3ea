// Package cell divides the Earth into squares of about 1 km, and finds points that are near each other.
package cell

import (
	"math"

	"github.com/tweetloc/tweetloc/data/geo"
)

// ID names a cell: its row from the South Pole times 100,000, plus its column from the antimeridian eastwards.
// Rows are 1 km high, and each has as many columns as fit around the Earth at its latitude.
type ID int64

const (
	rows      = 20015 // km from pole to pole
	rowStride = 100_000
)

// Of returns the cell that holds p.
func Of(p geo.Point) ID {
	row := min(int((p.Lat+90)/180*rows), rows-1)
	across := columns(row)
	return ID(row)*rowStride + ID(int((p.Lon+180)/360*float64(across))%across)
}

// Centre returns the cell's middle.
func (id ID) Centre() geo.Point {
	row, column := int(id/rowStride), int(id%rowStride)
	return geo.Point{Lat: latitude(row), Lon: (float64(column)+0.5)/float64(columns(row))*360 - 180}
}

func latitude(row int) float64 { return (float64(row)+0.5)/rows*180 - 90 }

func columns(row int) int {
	return max(1, int(math.Round(2*rows*math.Cos(latitude(row)*math.Pi/180))))
}
