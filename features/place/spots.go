package place

import (
	"cmp"
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
)

// A document's point was rounded, so whether it lay within 1 km of a spot is certain only outside a
// band around that distance. Inside the band it counts in part, in whole steps up to fullWeight.
const (
	bandKm     = 0.25
	fullWeight = 8
)

// spots are the distinct rounded points of a corpus, numbered in order of first use.
type spots struct {
	of      []int32 // each document's
	points  []geo.Point
	vectors []cell.Vector
	first   []int32 // the first document at each
	atlas   cell.Atlas

	around  index.Lists // the spots within reach of each, nearest first, so starting with itself
	weights []uint8     // beside around's items
}

func newSpots(documents []corpus.Document) spots {
	var s spots
	s.of, _ = number(len(documents), func(i int) geo.Point { return thinned(documents[i].Point) })
	for document, spot := range s.of {
		if int(spot) == len(s.points) {
			point := thinned(documents[document].Point)
			s.points, s.vectors, s.first = append(s.points, point), append(s.vectors, cell.VectorOf(point)), append(s.first, int32(document))
		}
	}
	s.atlas = cell.NewAtlas(s.points)
	neighbours := cell.NewNeighbours(s.vectors, 1+bandKm)
	var around []int32
	for _, centre := range s.vectors {
		around = around[:0]
		for spot, km := range neighbours.Around(centre) {
			if weightAt(km) > 0 {
				around = append(around, spot)
			}
		}
		slices.SortFunc(around, func(a, b int32) int {
			return cmp.Or(cmp.Compare(centre.Km(s.vectors[a]), centre.Km(s.vectors[b])), cmp.Compare(a, b))
		})
		s.around.Append(around)
		for _, spot := range around {
			s.weights = append(s.weights, weightAt(centre.Km(s.vectors[spot])))
		}
	}
	return s
}

func weightAt(km float64) uint8 {
	return uint8(math.Round(fullWeight * min(1, (1+bandKm-km)/(2*bandKm))))
}

// thinned keeps spots at least some 250 m apart where meridians crowd together.
func thinned(p geo.Point) geo.Point {
	steps := math.Floor(0.5 / max(1e-4, math.Cos(p.Lat*math.Pi/180)))
	if steps > 1 {
		p.Lon = math.Trunc(p.Lon/(0.005*steps)) * 0.005 * steps
	}
	return p.Rounded()
}

// reach returns the spots around one and their weights, nearest first.
func (s *spots) reach(spot int32) ([]int32, []uint8) {
	start, end := s.around.Span(spot)
	return s.around.At(spot), s.weights[start:end]
}

// atLeast returns the spots around one that have at least the given weight.
func (s *spots) atLeast(spot int32, weight uint8) []int32 {
	around, weights := s.reach(spot)
	count := len(weights)
	for weights[count-1] < weight {
		count--
	}
	return around[:count]
}

func (s *spots) withinKm(spot int32) []int32 { return s.atLeast(spot, fullWeight/2) }
