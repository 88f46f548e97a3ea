package cell

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/data/geo"
)

// Atlas finds, among fixed points, those in a box.
type Atlas struct {
	entries []atlasEntry // by band, then from west to east
}

type atlasEntry struct {
	band   int32 // a tenth of a degree of latitude
	number int32
	point  geo.Point
}

func bandOf(lat float64) int32 { return int32(math.Floor(lat * 10)) }

func compareEntries(a, b atlasEntry) int {
	return cmp.Or(cmp.Compare(a.band, b.band), cmp.Compare(a.point.Lon, b.point.Lon), cmp.Compare(a.number, b.number))
}

// NewAtlas indexes points.
func NewAtlas(points []geo.Point) Atlas {
	entries := make([]atlasEntry, len(points))
	for i, point := range points {
		entries[i] = atlasEntry{bandOf(point.Lat), int32(i), point}
	}
	slices.SortFunc(entries, compareEntries)
	return Atlas{entries}
}

// Within yields the number of each point in a box, or of every point for the zero Box.
func (a Atlas) Within(box geo.Box) iter.Seq[int32] {
	if !box.Valid() {
		box = geo.Box{West: -180, South: -90, East: 180, North: 90}
	}
	spans := [][2]float64{{box.West, box.East}}
	if box.West > box.East {
		spans = [][2]float64{{-180, box.East}, {box.West, 180}}
	}
	return func(yield func(int32) bool) {
		for band := bandOf(box.South); band <= bandOf(box.North); band++ {
			for _, span := range spans {
				start, _ := slices.BinarySearchFunc(a.entries, atlasEntry{band: band, point: geo.Point{Lon: span[0]}}, compareEntries)
				for _, entry := range a.entries[start:] {
					if entry.band != band || entry.point.Lon > span[1] {
						break
					}
					if box.Contains(entry.point) && !yield(entry.number) {
						return
					}
				}
			}
		}
	}
}
