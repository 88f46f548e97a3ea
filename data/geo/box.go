package geo

import "math"

// Box is an area between two parallels and two meridians. West is greater than East
// in a box that crosses the antimeridian. The zero Box means "unknown".
type Box struct {
	West  float64 `json:"west"`
	South float64 `json:"south"`
	East  float64 `json:"east"`
	North float64 `json:"north"`
}

// Valid reports whether b is a possible box other than the zero Box. It may be as small as a point.
func (b Box) Valid() bool {
	return b != Box{} && -90 <= b.South && b.South <= b.North && b.North <= 90 &&
		math.Abs(b.West) <= 180 && math.Abs(b.East) <= 180
}

// Contains reports whether p lies in b, edges included.
func (b Box) Contains(p Point) bool {
	if p.Lat < b.South || p.Lat > b.North {
		return false
	}
	if b.West > b.East {
		return p.Lon >= b.West || p.Lon <= b.East
	}
	return p.Lon >= b.West && p.Lon <= b.East
}

// Centre returns the point midway between the edges.
func (b Box) Centre() Point {
	return Point{(b.South + b.North) / 2, wrap(b.West + b.degreesWide()/2)}
}

// SizeKm returns the width, at the centre's latitude, and the height.
func (b Box) SizeKm() (width, height float64) {
	return b.degreesWide() * KmPerDegree * math.Cos(b.Centre().Lat*radians), (b.North - b.South) * KmPerDegree
}

// Clamp returns p if it lies in b, and otherwise the nearest point on b's edge.
func (b Box) Clamp(p Point) Point {
	p.Lat = max(b.South, min(b.North, p.Lat))
	switch {
	case b.Contains(p):
	case math.Abs(wrap(p.Lon-b.West)) <= math.Abs(wrap(p.Lon-b.East)):
		p.Lon = b.West
	default:
		p.Lon = b.East
	}
	return p
}

func (b Box) degreesWide() float64 {
	if b.West > b.East {
		return b.East - b.West + 360
	}
	return b.East - b.West
}

// Widened returns b with a margin on every side. The zero Box stays as it is.
func (b Box) Widened(km float64) Box {
	if !b.Valid() {
		return b
	}
	south, north := max(-90, b.South-km/KmPerDegree), min(90, b.North+km/KmPerDegree)
	margin := km / (KmPerDegree * math.Cos(max(-south, north)*radians))
	if b.degreesWide()+2*margin >= 360 {
		return Box{-180, south, 180, north}
	}
	return Box{wrap(b.West - margin), south, wrap(b.East + margin), north}
}
