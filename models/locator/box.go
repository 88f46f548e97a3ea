package locator

import (
	"cmp"
	"math"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
)

// areaMarginKm is how far beyond its cells a model's area reaches, unless its radius is greater.
const areaMarginKm = 3

// covers reports whether a tweet's box, if it has one, touches the model's area.
func (m *Model) covers(tweet *table.Tweet) bool {
	box := cmp.Or(m.boxOf(tweet), tweet.Place.Box) // a mere marker still tells which town
	if !box.Valid() {
		return true
	}
	for range m.area.Within(box.Widened(max(areaMarginKm, m.Rules.RadiusKm))) {
		return true
	}
	return false
}

// IsTown reports whether a place is a town or larger.
func IsTown(place table.Place) bool {
	return place.Type == "city" || place.Type == "admin" || place.Type == "country"
}

// boxOf returns the box in which a tweet to locate was posted, or none. The place of a tweet on a town's centre
// was looked up from that false point, so a small one, such as the City of London, is widened to a town's size.
func (m *Model) boxOf(tweet *table.Tweet) geo.Box {
	const townKm = 15
	box := m.centres.TrueBox(tweet.Place)
	if width, height := box.SizeKm(); m.centres.Has(tweet.Point) && min(width, height) < townKm {
		return box.Widened(townKm)
	}
	return box
}

// TrueBox returns a place's box, or none if that is a mere marker for a town.
func (s CentreSet) TrueBox(place table.Place) geo.Box {
	const markerKm = 0.1
	width, height := place.Box.SizeKm()
	if !place.Box.Valid() || max(width, height) < markerKm && (IsTown(place) || s.Has(place.Box.Centre())) {
		return geo.Box{}
	}
	return place.Box
}

// Settle returns the rounded point that answers for a guess, inside the box if a rounded point there exists.
// It is zero when there is no guess, or when the guess lies well outside the box.
func Settle(guess geo.Point, box geo.Box) geo.Point {
	const slackKm, halfStep = 1, 0.0025
	if !guess.Valid() || !box.Valid() {
		return guess.Rounded()
	}
	if !box.Widened(slackKm).Contains(guess) {
		return geo.Point{}
	}
	// Whatever lies half a step inside the edges is rounded to a point within them.
	centre := box.Centre()
	inner := geo.Box{West: centre.Lon, South: min(box.South+halfStep, centre.Lat), East: centre.Lon, North: max(box.North-halfStep, centre.Lat)}
	if box.West > box.East || box.East-box.West > 2*halfStep {
		inner.West, inner.East = box.West+halfStep, box.East-halfStep
	}
	return inner.Clamp(guess).Rounded()
}

// shareNear returns the share of a box that lies within the radius of a point near its centre.
func shareNear(box geo.Box, point geo.Point, radiusKm float64) float64 {
	const samples = 12 // along each side
	width, height := box.SizeKm()
	if min(width, height) >= 3*radiusKm {
		return math.Pi * radiusKm * radiusKm / (width * height)
	}
	centre := box.Centre()
	east := geo.Km(centre, geo.Point{Lat: centre.Lat, Lon: point.Lon})
	north, near := (point.Lat-centre.Lat)*geo.KmPerDegree, 0
	for i := range samples * samples {
		x, y := ((float64(i%samples)+0.5)/samples-0.5)*width-east, ((float64(i/samples)+0.5)/samples-0.5)*height-north
		if x*x+y*y <= radiusKm*radiusKm {
			near++
		}
	}
	return float64(near) / (samples * samples)
}
