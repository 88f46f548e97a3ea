package place

import (
	"sync"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/features/index"
)

const (
	busiestCount = 3
	// epochs is at how many points in the history an area's crowds are counted. A query takes the last before its time.
	epochs         = 32
	maxCachedAreas = 1 << 16
)

// area is where a query's answer may lie: its place box, or everywhere.
type area struct {
	box     geo.Box // widened by the rounding of spots; zero for everywhere
	boxed   bool
	before  int32   // the documents that were counted
	crowd   float32 // arrivals at all its spots
	tweets  float32
	busiest []int32
}

func (a *area) holds(point geo.Point) bool { return !a.boxed || a.box.Contains(point) }

type areaKey struct {
	box    geo.Box
	before int32
}

// areaCache saves a pass over the spots: tweets share few boxes.
type areaCache struct {
	sync.RWMutex
	areas map[areaKey]*area
}

func (ix *Index) areaOf(box geo.Box, before int32) *area {
	if all := int32(len(ix.spots.of)); before < all {
		before -= before % max(1, all/epochs)
	}
	key := areaKey{box, before}
	ix.areas.RLock()
	found := ix.areas.areas[key]
	ix.areas.RUnlock()
	if found == nil {
		found = ix.survey(box, before)
		ix.areas.Lock()
		if ix.areas.areas == nil || len(ix.areas.areas) >= maxCachedAreas {
			ix.areas.areas = map[areaKey]*area{}
		}
		ix.areas.areas[key] = found
		ix.areas.Unlock()
	}
	return found
}

// survey counts an area's crowd and finds its busiest spots, more than 1 km from each other.
func (ix *Index) survey(box geo.Box, before int32) *area {
	a := &area{box: box.Widened(0.25), boxed: box.Valid(), before: before}
	var inside []int32
	var visitors []int
	for spot := range ix.spots.atlas.Within(a.box) {
		if ix.spots.first[spot] < before {
			a.crowd += float32(len(index.Below(ix.arrivals.At(spot), before)))
			a.tweets += float32(len(index.Below(ix.there.At(spot), before)))
			inside, visitors = append(inside, spot), append(visitors, len(index.Below(ix.visitors.At(spot), before)))
		}
	}
	for range busiestCount {
		best := -1
		for i, count := range visitors {
			if count > 0 && (best < 0 || count > visitors[best]) {
				best = i
			}
		}
		if best < 0 {
			break
		}
		a.busiest = append(a.busiest, inside[best])
		for i, spot := range inside {
			if ix.spots.vectors[spot].Km(ix.spots.vectors[inside[best]]) <= 1 {
				visitors[i] = 0
			}
		}
	}
	return a
}
