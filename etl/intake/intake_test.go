package intake

import (
	"math"
	"strconv"
	"testing"

	"github.com/tweetloc/tweetloc/data/geo"
)

func TestExactID(t *testing.T) {
	for id, want := range map[string]string{
		"0012": "0012", "2.00512E+12": "", "2,00512E+12": "", "1e+18": "", "1.4272686620466422e18": "", "4455765.0": "4455765",
		"1427268662046642176.0": "", `="123"`: "123", "'123": "123", "200501E12345": "200501E12345", "A-1": "A-1", "4,455,765": "4455765",
	} {
		if got := ExactID(id); got != want {
			t.Errorf("%q: got %q, want %q", id, got, want)
		}
	}
}

func TestPoints(t *testing.T) {
	want := geo.Point{Lat: 41.5, Lon: -87.25}
	var counts Counts
	for _, text := range []string{
		`{"type":"Point","coordinates":[-87.25,41.5]}`, `{'coordinates': [-87.25, 41.5, 0], 'type': 'Point'}`, "POINT (-87.25 41.5)", "SRID=4326;POINT(-87.25 41.5)",
		`{"coordinates": [{"$numberDouble": "-87.25"}, {"$numberDouble": "41.5"}], "type": "Point"}`,
		"[-87.25, 41.5]", "-87.25 41.5", "(41.5, -87.25)", "41.5,-87.25", "12 MAIN ST\n(41.5, -87.25)", `{"latitude":"41.5","longitude":"-87.25"}`, `{"x":-87.25,"y":41.5}`,
	} {
		if got := counts.Pair(text, ByForm); got != want {
			t.Errorf("%q: got %v", text, got)
		}
	}
	for _, text := range []string{"12 W 34 ST", `{"type":"Polygon","coordinates":[[[1,2],[3,4]]]}`, "41.5,-87.25,10km", "NA NA", "LINESTRING (1 2, 3 4)", "Flat 2, Long Lane"} {
		if got := counts.Pair(text, ByForm); got.Valid() {
			t.Errorf("%q: got %v, want no point", text, got)
		}
	}
	if got := counts.Point("41,5", "87.25° W"); got != want || counts.BadPoints != 0 {
		t.Errorf("got %v, with %d bad points", got, counts.BadPoints)
	}
	for _, pair := range [][2]string{{"0", "0"}, {"91", "0"}, {"41.5", ""}, {"NaN", "1"}} {
		counts = Counts{}
		if got := counts.Point(pair[0], pair[1]); got != (geo.Point{}) || counts.BadPoints != 1 {
			t.Errorf("%v: got %v, with %d bad points", pair, got, counts.BadPoints)
		}
	}
}

func FuzzPoints(f *testing.F) {
	for _, text := range []string{"-87.720030414", "0.1", "99999999999999.9", "1.2345678901234567", "POINT (1 2)"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		new(Counts).Pair(text, ByForm)
		got, err := parseFloat(text)
		if want, failed := strconv.ParseFloat(text, 64); math.Float64bits(got) != math.Float64bits(want) || (err == nil) != (failed == nil) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	})
}
