package cell

import (
	"iter"
	"math"

	"github.com/tweetloc/tweetloc/data/geo"
)

// Vector is a position in km from the Earth's centre. Over short distances the straight line
// between two equals the way over the surface, and poles and the antimeridian need no care.
type Vector [3]float64

// VectorOf returns the position of p.
func VectorOf(p geo.Point) Vector {
	sinLat, cosLat := math.Sincos(p.Lat * math.Pi / 180)
	sinLon, cosLon := math.Sincos(p.Lon * math.Pi / 180)
	return Vector{geo.EarthRadiusKm * cosLat * cosLon, geo.EarthRadiusKm * cosLat * sinLon, geo.EarthRadiusKm * sinLat}
}

// Km returns the straight distance to w.
func (v Vector) Km(w Vector) float64 {
	x, y, z := v[0]-w[0], v[1]-w[1], v[2]-w[2]
	return math.Sqrt(x*x + y*y + z*z)
}

// Neighbours finds, among fixed positions, those within a radius of another.
type Neighbours struct {
	positions []Vector
	radiusKm  float64
	cubes     map[[3]int32][]int32 // as wide as the diameter, so a search touches eight
}

// NewNeighbours indexes positions for searches of the given radius.
func NewNeighbours(positions []Vector, radiusKm float64) *Neighbours {
	n := &Neighbours{positions, radiusKm, map[[3]int32][]int32{}}
	for i, position := range positions {
		cube := n.cube(position, 0)
		n.cubes[cube] = append(n.cubes[cube], int32(i))
	}
	return n
}

// Around yields the number and distance of each position within the radius of centre.
func (n *Neighbours) Around(centre Vector) iter.Seq2[int32, float64] {
	return func(yield func(int32, float64) bool) {
		low := n.cube(centre, -n.radiusKm)
		for corner := range int32(8) {
			for _, i := range n.cubes[[3]int32{low[0] + corner&1, low[1] + corner>>1&1, low[2] + corner>>2}] {
				if km := centre.Km(n.positions[i]); km <= n.radiusKm && !yield(i, km) {
					return
				}
			}
		}
	}
}

func (n *Neighbours) cube(v Vector, shiftKm float64) (cube [3]int32) {
	for axis, km := range v {
		cube[axis] = int32(math.Floor((km + shiftKm) / (2 * n.radiusKm)))
	}
	return cube
}
