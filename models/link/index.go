package link

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
)

// cube numbers a cell of a grid laid through the whole Earth, which has no seam at the poles or the antimeridian.
type cube [3]int32

type entry struct {
	micros int64
	point  geo.Point
	item   int
}

// Index finds the items near a point and within a span of time. Many goroutines may search it.
type Index struct {
	radiusKm float64
	cubes    map[cube][]entry // each in order of time
}

// newIndex indexes n items, of which at gives the place and time, for searches of the given radius.
func newIndex(radiusKm float64, n int, at func(item int) (geo.Point, time.Time)) *Index {
	index := &Index{radiusKm: radiusKm, cubes: map[cube][]entry{}}
	for item := range n {
		point, when := at(item)
		index.add(item, point, when)
	}
	for _, entries := range index.cubes {
		slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.micros, b.micros), a.item-b.item) })
	}
	return index
}

// add keeps the index searchable only if items come in order of time.
func (x *Index) add(item int, point geo.Point, when time.Time) {
	home, _ := x.cubeOf(point)
	x.cubes[home] = append(x.cubes[home], entry{when.UnixMicro(), point, item})
}

// Near calls found for each item within the radius of point, with a time from earliest to latest. All limits are included.
func (x *Index) Near(point geo.Point, earliest, latest time.Time, found func(item int, km float64)) {
	from, to := earliest.UnixMicro(), latest.UnixMicro()
	home, nearer := x.cubeOf(point)
	for corner := range int32(8) {
		entries := x.cubes[cube{home[0] + corner&1*nearer[0], home[1] + corner>>1&1*nearer[1], home[2] + corner>>2*nearer[2]}]
		first := sort.Search(len(entries), func(i int) bool { return entries[i].micros >= from })
		for _, e := range entries[first:] {
			if e.micros > to {
				break
			}
			if km := geo.Km(point, e.point); km <= x.radiusKm {
				found(e.item, km)
			}
		}
	}
}

// cubeOf returns the point's cube, and on each axis the step to the nearer neighbour.
// A cube is over two radii wide, so a search never reaches the farther one.
func (x *Index) cubeOf(point geo.Point) (home, nearer cube) {
	const marginKm = 0.01
	sinLat, cosLat := math.Sincos(point.Lat * math.Pi / 180)
	sinLon, cosLon := math.Sincos(point.Lon * math.Pi / 180)
	for axis, along := range [3]float64{cosLat * cosLon, cosLat * sinLon, sinLat} {
		position := along * geo.EarthRadiusKm / (2*x.radiusKm + marginKm)
		floor := math.Floor(position)
		home[axis], nearer[axis] = int32(floor), 1
		if position-floor < 0.5 {
			nearer[axis] = -1
		}
	}
	return home, nearer
}
