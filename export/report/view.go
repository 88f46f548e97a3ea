package report

import (
	"maps"
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/data/geo"
)

const (
	mapAspect = 1.5 // width to height
	// strayShare of the points, on each side, may lie outside the view, so that a few far ones do not shrink a city to a dot.
	strayShare = 0.005
	// leastDegrees is the height of the closest view.
	leastDegrees = 0.06
	mostColumns  = 200
)

// view is the part of the world that a map shows, in an equirectangular projection that is true at its middle.
// It is a whole number of square cells of degrees. Its east edge is beyond 180° if it crosses the antimeridian.
type view struct {
	west, south   float64
	side          float64 // of a cell
	columns, rows int
}

// viewOf frames a density that is not empty.
func viewOf(d Density) view {
	lats, lons, eastings := map[float64]int64{}, map[float64]int64{}, map[float64]int64{}
	for c, count := range d.counts {
		p := d.middle(c)
		lats[p.Lat] += count
		lons[p.Lon] += count
		eastings[math.Mod(p.Lon+360, 360)] += count
	}
	south, north := bulk(lats)
	west, east := bulk(lons)
	if from, to := bulk(eastings); to-from < min(east-west-1, 180) {
		west, east = from, to
	}
	const margin = 1.12
	lat, lon := (south+north)/2, (west+east)/2
	squeeze := max(0.1, math.Cos(lat*math.Pi/180))
	height := max(leastDegrees, margin*(north-south), margin*(east-west)*squeeze/mapAspect)
	width := height * mapAspect / squeeze
	if width > 240 || height > 120 {
		lat, lon, width, height = 0, 0, 360, 180
	}
	lat = max(-90+height/2, min(90-height/2, lat))

	side := d.cellDegrees() * math.Ceil(width/mostColumns/d.cellDegrees())
	edge := func(degrees float64) float64 { return math.Floor(degrees/side)*side - finestCell/2 }
	return view{edge(lon - width/2), edge(lat - height/2), side, int(width/side) + 2, int(height/side) + 2}
}

// bulk returns the range of some counted values, without the strays.
func bulk(counts map[float64]int64) (low, high float64) {
	var total, before int64
	for _, count := range counts {
		total += count
	}
	strays := int64(strayShare * float64(total))
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		if before <= strays {
			low = value
		}
		if before < total-strays {
			high = value
		}
		before += counts[value]
	}
	return low, high
}

func (v view) width() float64  { return float64(v.columns) * v.side }
func (v view) height() float64 { return float64(v.rows) * v.side }

// cellKm returns the size of a cell at the middle of the view.
func (v view) cellKm() (width, height float64) {
	height = v.side * geo.KmPerDegree
	return height * max(0.1, math.Cos((v.south+v.height()/2)*math.Pi/180)), height
}

// place returns how far across and up the view a point lies, from 0 to 1.
func (v view) place(p geo.Point) (x, y float64, inside bool) {
	x, y = math.Mod(p.Lon-v.west+720, 360)/v.width(), (p.Lat-v.south)/v.height()
	return x, y, x < 1 && y >= 0 && y < 1
}
