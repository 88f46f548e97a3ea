package locator

import (
	"encoding/json"
	"math"
	"testing"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
)

func TestAnswersAsJSONHaveNullForUnknown(t *testing.T) {
	point := geo.Point{Lat: 41.89, Lon: -87.6}
	why := &Explanation{Terms: []string{"pier"}, Evidence: []string{"terms"}, RunnersUp: []RunnerUp{{point, 0.1}}}
	for want, answer := range map[string]Answer{
		`{"lat":41.89,"lon":-87.6,"location_source":"gps","confidence":1}`: {Point: point, Source: table.SourceGPS, Confidence: 1},
		`{"lat":null,"lon":null,"location_source":null,"confidence":null}`: {Confidence: math.NaN()},
		`{"lat":null,"lon":null,"location_source":null,"confidence":0.2,"why":{"terms":["pier"],"evidence":["terms"],` +
			`"runners_up":[{"point":{"lat":41.89,"lon":-87.6},"confidence":0.1}]}}`: {Confidence: 0.2, Why: why},
	} {
		if got, err := json.Marshal(answer); err != nil || string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
}
