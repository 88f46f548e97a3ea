// Package geo has points, boxes and distances on a spherical Earth.
package geo

import "math"

// EarthRadiusKm is the mean radius, on which every distance is measured.
const EarthRadiusKm = 6371.0088

// KmPerDegree is the length of one degree of latitude.
const KmPerDegree = EarthRadiusKm * radians

const (
	radians = math.Pi / 180
	// roundingSteps is how many steps of an inferred point make one degree: 0.005° each, about 500 m.
	roundingSteps = 200
)

// Point is a position in degrees on WGS 84. The zero Point means "unknown":
// 0,0 is what tools write for a missing position, so it is never taken as a real one.
type Point struct {
	Lat float64 `json:"lat"`
	Lon float64 `json:"lon"`
}

// Valid reports whether p is a possible position other than 0,0.
func (p Point) Valid() bool {
	return p != Point{} && math.Abs(p.Lat) <= 90 && math.Abs(p.Lon) <= 180
}

// Rounded returns the nearest multiple of 0.005°, coarse enough not to point at a house.
func (p Point) Rounded() Point {
	return Point{math.Round(p.Lat*roundingSteps) / roundingSteps, math.Round(p.Lon*roundingSteps) / roundingSteps}
}

// Moved returns the point that lies the given distances east and north of p. It suits short distances.
func (p Point) Moved(eastKm, northKm float64) Point {
	lat := max(-90, min(90, p.Lat+northKm/KmPerDegree))
	return Point{lat, wrap(p.Lon + eastKm/(KmPerDegree*math.Cos(p.Lat*radians)))}
}

// Km returns the haversine distance between two points.
func Km(a, b Point) float64 {
	north, east := math.Sin((b.Lat-a.Lat)*radians/2), math.Sin((b.Lon-a.Lon)*radians/2)
	h := north*north + math.Cos(a.Lat*radians)*math.Cos(b.Lat*radians)*east*east
	return 2 * EarthRadiusKm * math.Asin(math.Sqrt(min(h, 1)))
}

// wrap brings a longitude, or a difference of two, into [-180, 180].
func wrap(lon float64) float64 {
	return lon - 360*math.Round(lon/360)
}
