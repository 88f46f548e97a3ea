// Package partition divides points among the leaves of a quadtree, a k-d tree or a uniform grid.
package partition

import (
	"cmp"
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/data/geo"
)

// Grid is a way of dividing the map.
type Grid string

const (
	// Quadtree cuts a box into quarters until none holds more than a bucket.
	Quadtree Grid = "quadtree"
	// KDTree cuts the longer side at the median until none holds more than a bucket.
	KDTree Grid = "kd-tree"
	// Uniform cuts the whole into equal boxes that would hold a bucket each if the points were spread evenly.
	Uniform Grid = "uniform"
)

// Grids lists them all.
var Grids = []Grid{Quadtree, KDTree, Uniform}

// maxDepth ends a quadtree among points that are all but equal. It leaves boxes of 40 m on the whole Earth.
const maxDepth = 20

// Leaf is the numbers of some points, at least one.
type Leaf []int

// Divide returns the leaves that hold any point. Equal points are never parted, so their leaf may exceed the bucket.
func Divide(points []geo.Point, grid Grid, bucket int) []Leaf {
	if len(points) == 0 {
		return nil
	}
	d, all := divider{points: points, bucket: bucket}, make(Leaf, len(points))
	for i := range all {
		all[i] = i
	}
	switch grid {
	case KDTree:
		d.halve(all)
	case Uniform:
		side := int(math.Ceil(math.Sqrt(float64(len(points)) / float64(bucket))))
		d.leaves = slices.DeleteFunc(d.tile(all, d.bounds(all), side), func(leaf Leaf) bool { return len(leaf) == 0 })
	default:
		d.quarter(all, d.bounds(all), 0)
	}
	return d.leaves
}

// Labels returns the number of each point's leaf.
func Labels(leaves []Leaf, points int) []int {
	labels := make([]int, points)
	for number, leaf := range leaves {
		for _, i := range leaf {
			labels[i] = number
		}
	}
	return labels
}

// Median returns the median latitude and longitude of the leaf's points, the upper of two.
func (l Leaf) Median(points []geo.Point) geo.Point {
	lats, lons := make([]float64, len(l)), make([]float64, len(l))
	for at, i := range l {
		lats[at], lons[at] = points[i].Lat, points[i].Lon
	}
	slices.Sort(lats)
	slices.Sort(lons)
	return geo.Point{Lat: lats[len(l)/2], Lon: lons[len(l)/2]}
}

type divider struct {
	points []geo.Point
	bucket int
	leaves []Leaf
}

func (d *divider) quarter(node Leaf, box geo.Box, depth int) {
	if len(node) <= d.bucket || depth == maxDepth {
		d.leaves = append(d.leaves, node)
		return
	}
	width, height := (box.East-box.West)/2, (box.North-box.South)/2
	for i, child := range d.tile(node, box, 2) {
		if west, south := box.West+float64(i%2)*width, box.South+float64(i/2)*height; len(child) > 0 {
			d.quarter(child, geo.Box{West: west, South: south, East: west + width, North: south + height}, depth+1)
		}
	}
}

// tile deals points among side × side equal boxes, row by row from the south-west.
func (d *divider) tile(node Leaf, box geo.Box, side int) []Leaf {
	step := func(value, low, high float64) int {
		if high <= low {
			return 0
		}
		return max(0, min(side-1, int((value-low)/(high-low)*float64(side))))
	}
	tiles := make([]Leaf, side*side)
	for _, i := range node {
		at := side*step(d.points[i].Lat, box.South, box.North) + step(d.points[i].Lon, box.West, box.East)
		tiles[at] = append(tiles[at], i)
	}
	return tiles
}

func (d *divider) halve(node Leaf) {
	box := d.bounds(node)
	if len(node) <= d.bucket || box.West == box.East && box.South == box.North {
		d.leaves = append(d.leaves, node)
		return
	}
	along := func(i int) float64 { return d.points[i].Lat }
	if width, height := box.SizeKm(); width > height || height == 0 {
		along = func(i int) float64 { return d.points[i].Lon }
	}
	slices.SortFunc(node, func(a, b int) int { return cmp.Or(cmp.Compare(along(a), along(b)), cmp.Compare(a, b)) })
	median := along(node[len(node)/2])
	cut := slices.IndexFunc(node, func(i int) bool { return along(i) >= median })
	if cut == 0 {
		cut = slices.IndexFunc(node, func(i int) bool { return along(i) > median })
	}
	d.halve(node[:cut])
	d.halve(node[cut:])
}

func (d *divider) bounds(node Leaf) geo.Box {
	box := geo.Box{West: 180, South: 90, East: -180, North: -90}
	for _, i := range node {
		p := d.points[i]
		box = geo.Box{West: min(box.West, p.Lon), South: min(box.South, p.Lat), East: max(box.East, p.Lon), North: max(box.North, p.Lat)}
	}
	return box
}
