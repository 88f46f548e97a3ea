package locator

import (
	"cmp"
	"context"
	"slices"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/models/manifest"
)

const constantFile = "constant.json"

// constant gives every tweet the one point that had most of the history within the radius.
type constant struct {
	Point    geo.Point `json:"point"`
	RadiusKm float64   `json:"radius_km"`
}

// NewConstant returns the guess that any other method has to beat.
func NewConstant(history []table.Tweet, radiusKm float64) Method {
	points := make([]geo.Point, len(history))
	for i := range history {
		points[i] = history[i].Point
	}
	return constant{Hubs(points, radiusKm)[0], radiusKm}
}

func loadConstant(saved *savedModel) (Method, error) {
	var c constant
	err := saved.json(constantFile, &c)
	return c, err
}

func (c constant) Files() ([]manifest.File, []string, error) {
	var list fileList
	list.json(constantFile, false, c)
	return list.files, nil, list.err
}

func (c constant) Reindexed(_ context.Context, history []table.Tweet) (Method, error) {
	return NewConstant(history, c.RadiusKm), nil
}

func (c constant) Guess(_ []corpus.Query, guesses []Guess) {
	for i := range guesses {
		guesses[i] = Guess{Point: c.Point}
	}
}

// Hubs returns rounded points that lie at least half the radius apart, first those with most tweets
// within the radius. It tries only the few hundred commonest, so its time is linear in the tweets.
func Hubs(tweets []geo.Point, radiusKm float64) []geo.Point {
	const tried = 512
	type spot struct {
		point        geo.Point
		here, around int
	}
	var spots []spot
	var positions []cell.Vector
	numbers := map[geo.Point]int{}
	for _, point := range tweets {
		point = point.Rounded()
		if _, seen := numbers[point]; !seen {
			numbers[point], spots, positions = len(spots), append(spots, spot{point: point}), append(positions, cell.VectorOf(point))
		}
		spots[numbers[point]].here++
	}
	best := slices.SortedStableFunc(slices.Values(spots), func(a, b spot) int { return cmp.Compare(b.here, a.here) })[:min(tried, len(spots))]
	neighbours := cell.NewNeighbours(positions, radiusKm)
	parallel.For(len(best), func(_, i int) {
		for near := range neighbours.Around(cell.VectorOf(best[i].point)) {
			best[i].around += spots[near].here
		}
	})
	slices.SortStableFunc(best, func(a, b spot) int { return cmp.Compare(b.around, a.around) })
	var hubs []geo.Point
	for _, next := range best {
		if !slices.ContainsFunc(hubs, func(hub geo.Point) bool { return geo.Km(hub, next.point) < radiusKm/2 }) {
			hubs = append(hubs, next.point)
		}
	}
	return hubs
}
