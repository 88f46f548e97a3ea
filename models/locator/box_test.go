package locator

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tweetloc/tweetloc/data/geo"
)

func square(centre geo.Point, sideKm float64) geo.Box {
	return geo.Box{West: centre.Lon, South: centre.Lat, East: centre.Lon, North: centre.Lat}.Widened(sideKm / 2)
}

func TestSettleKeepsAnswersInsideTheBox(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, town := range []geo.Point{{Lat: 41.9, Lon: -87.6}, {Lat: -16.8, Lon: 180}} {
		for range 2000 {
			centre, side := town.Moved(random.NormFloat64(), random.NormFloat64()), 0.6+3*random.Float64()
			box, guess := square(centre, side), centre.Moved((random.Float64()-0.5)*(side+1), (random.Float64()-0.5)*(side+1))
			if got := Settle(guess, box); !box.Contains(got) || got != got.Rounded() || geo.Km(got, guess) > 1.6 {
				t.Fatalf("%v in %v settles at %v", guess, box, got)
			}
			if got := Settle(centre.Moved(side+2, 0), box); got.Valid() {
				t.Fatalf("a guess far outside %v settles at %v", box, got)
			}
		}
	}
}

// The expected shares are a circle's area over a square's.
func TestShareNear(t *testing.T) {
	centre := geo.Point{Lat: 50, Lon: 8}
	for side, want := range map[float64]float64{0: 1, 1: 1, 2: math.Pi / 4, 10: math.Pi / 100} {
		if got := shareNear(square(centre, side), centre, 1); math.Abs(got-want) > 0.02 {
			t.Errorf("a square of %v km: %.3f, want %.3f", side, got, want)
		}
	}
}
