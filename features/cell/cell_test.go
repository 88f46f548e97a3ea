package cell

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tweetloc/tweetloc/data/geo"
)

var awkwardPlaces = []geo.Point{{Lat: 41.9, Lon: -87.6}, {Lat: 0.001, Lon: 0.001}, {Lat: -16.8, Lon: 180}, {Lat: 78.2, Lon: 15.6}, {Lat: -89.9, Lon: -179.9}}

func scatter(around geo.Point, count int) []geo.Point {
	random := rand.New(rand.NewPCG(1, 2))
	points := make([]geo.Point, count)
	for i := range points {
		points[i] = around.Moved(random.Float64()*10-5, random.Float64()*10-5)
	}
	return points
}

func TestCellsAreAboutAKilometreEverywhere(t *testing.T) {
	for _, place := range awkwardPlaces {
		cells := map[ID]bool{}
		for _, point := range scatter(place, 3000) {
			id := Of(point)
			cells[id] = true
			if km := geo.Km(point, id.Centre()); km > 0.75 || Of(id.Centre()) != id {
				t.Fatalf("%v lies %.2f km from the centre of its cell", point, km)
			}
		}
		if len(cells) < 95 || len(cells) > 130 {
			t.Errorf("100 km² around %v touch %d cells", place, len(cells))
		}
	}
}

func TestSearchesEqualBruteForce(t *testing.T) {
	for _, place := range awkwardPlaces {
		points := scatter(place, 300)
		vectors := make([]Vector, len(points))
		for i, point := range points {
			vectors[i] = VectorOf(point)
		}
		neighbours, atlas := NewNeighbours(vectors, 1), NewAtlas(points)
		for i, centre := range points[:50] {
			box := geo.Box{West: centre.Lon, South: centre.Lat, East: centre.Lon, North: centre.Lat}.Widened(2)
			var near, wantNear, wantInBox []int32
			for j, point := range points {
				if geo.Km(centre, point) <= 1 {
					wantNear = append(wantNear, int32(j))
				}
				if box.Contains(point) {
					wantInBox = append(wantInBox, int32(j))
				}
			}
			for j := range neighbours.Around(vectors[i]) {
				near = append(near, j)
			}
			if slices.Sort(near); !slices.Equal(near, wantNear) {
				t.Fatalf("near %v: %v, want %v", centre, near, wantNear)
			}
			if inBox := slices.Sorted(atlas.Within(box)); !slices.Equal(inBox, wantInBox) {
				t.Fatalf("in %v: %v, want %v", box, inBox, wantInBox)
			}
		}
	}
}
