package report

import (
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/data/geo"
)

func scatter(n int, middle geo.Point, latSpan, lonSpan float64) (points []geo.Point) {
	random := rand.New(rand.NewPCG(1, 2))
	for range n {
		points = append(points, geo.Point{Lat: middle.Lat + latSpan*(random.Float64()-0.5), Lon: math.Remainder(middle.Lon+lonSpan*(random.Float64()-0.5), 360)})
	}
	return points
}

func densityOf(points []geo.Point) (d Density) {
	for _, point := range points {
		d.Add(point)
	}
	return d
}

func TestViewFramesTheBulk(t *testing.T) {
	chicago := geo.Point{Lat: 41.88, Lon: -87.63}
	for name, test := range map[string]struct {
		points          []geo.Point
		outside         int64
		leastKm, mostKm float64 // wide
	}{
		"one point":               {[]geo.Point{chicago}, 0, 8, 13},
		"a city":                  {scatter(2000, chicago, 0.3, 0.3), 0, 40, 70},
		"a city and a stray":      {append(scatter(2000, chicago, 0.3, 0.3), geo.Point{Lat: -33, Lon: 151}), 1, 40, 70},
		"across the antimeridian": {scatter(2000, geo.Point{Lat: -17, Lon: 180}, 1, 2), 0, 200, 300},
		"across Greenwich":        {scatter(2000, geo.Point{Lat: 51.5}, 0.3, 0.6), 0, 40, 70},
		"the world":               {scatter(2000, geo.Point{}, 180, 360), 0, 40000, 41000},
		"a pole":                  {[]geo.Point{{Lat: 90, Lon: 180}}, 0, 8, 13},
	} {
		m := Map{Tweets: densityOf(test.points)}
		v := viewOf(m.Tweets)
		cellKm, _ := v.cellKm()
		_, _, outside := m.shade(v)
		if km := cellKm * float64(v.columns); outside != test.outside || km < test.leastKm || km > test.mostKm {
			t.Errorf("%s: the view is %.0f km wide, and %d points lie outside it", name, km, outside)
		}
		if page := render(t, pageOf(m)); strings.Contains(page, `"NaN`) || !strings.Contains(page, " km</text>") {
			t.Errorf("%s is not drawn", name)
		}
	}
}

func TestScaleBarAgreesWithHaversine(t *testing.T) {
	west, east := geo.Point{Lat: 60, Lon: 10}, geo.Point{Lat: 60, Lon: 10.5}
	m := Map{Tweets: densityOf([]geo.Point{west, east})}
	bar := regexp.MustCompile(`<text x="([\d.]+)"[^>]*>(\d+) km<`).FindStringSubmatch(render(t, pageOf(m)))
	left, _ := strconv.ParseFloat(bar[1], 64)
	km, _ := strconv.ParseFloat(bar[2], 64)
	from, _, _ := viewOf(m.Tweets).place(west)
	to, _, _ := viewOf(m.Tweets).place(east)
	if got, want := (to-from)*mapWidth*km/(mapWidth-scaleBarInset-left), geo.Km(west, east); math.Abs(got/want-1) > 0.01 {
		t.Errorf("the bar measures %.2f km, want %.2f", got, want)
	}
}

// Cells of degrees are not square on the ground, so the picture lines up with the marks only when it is stretched.
func TestDensityFillsTheMap(t *testing.T) {
	page := render(t, pageOf(Map{Tweets: densityOf([]geo.Point{{Lat: 60, Lon: 10}})}))
	size := regexp.MustCompile(`viewBox="0 0 (\d+) (\d+)"`).FindStringSubmatch(page)
	if !regexp.MustCompile(`<image preserveAspectRatio="none" x="0" [^>]*width="` + size[1] + `" height="` + size[2] + `"`).MatchString(page) {
		t.Error("the picture is not stretched over the whole map")
	}
}

func TestMapHidesExactPointsOfTweets(t *testing.T) {
	at := func(p geo.Point) string {
		return render(t, pageOf(Map{densityOf([]geo.Point{p}), []Layer{{"events", MatchedEvent, []geo.Point{p}}}}))
	}
	if at(geo.Point{Lat: 41.8781, Lon: -87.6319}) != at(geo.Point{Lat: 41.8822, Lon: -87.6278}) {
		t.Error("the map tells apart two points of one cell")
	}
}

func TestManyPointsMakeASmallPageInAnyOrder(t *testing.T) {
	points := scatter(mostCells*5/4, geo.Point{Lat: 40, Lon: -100}, 5, 8)
	whole, merged := densityOf(points), densityOf(points[:1000])
	merged.Merge(densityOf(points[1000:]))
	if whole.doublings == 0 || len(whole.counts) > mostCells || !maps.Equal(whole.counts, merged.counts) {
		t.Errorf("got %d cells at once, and %d by merging", len(whole.counts), len(merged.counts))
	}
	if size := len(render(t, pageOf(Map{whole, []Layer{{"crashes", Crash, points}, {"events", UnmatchedEvent, points}}}))); size > 150_000 {
		t.Errorf("the page has %d bytes", size)
	}
}
