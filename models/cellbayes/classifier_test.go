package cellbayes_test

import (
	"math"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/models/cellbayes"
)

var (
	harbour = cell.Of(geo.Point{Lat: 47.6, Lon: -122.3}).Centre()
	market  = cell.Of(harbour.Moved(1, 0)).Centre()
	park    = cell.Of(harbour.Moved(0, 9)).Centre()
	history = []table.Tweet{
		{Text: "fish boat boat", Point: harbour}, {Text: "fish", Point: harbour}, {Text: "boat rain", Point: harbour},
		{Text: "fish bread", Point: market}, {Text: "rain dog", Point: park}, {Text: "dog dog", Point: park},
	}
)

// posterior works the textbook's formula from the tweets themselves.
func posterior(query string, places []geo.Point, s cellbayes.Settings) (best geo.Point, probability float64) {
	const words = 5
	var most, sum float64
	for _, place := range places {
		counts, tweets, total := map[string]float64{}, 0.0, 0.0
		for _, tweet := range history {
			km, weight := geo.Km(place, tweet.Point), 0.0
			if s.KernelKm > 0 && km <= 2.5*s.KernelKm {
				weight = math.Exp(-km*km/(2*s.KernelKm*s.KernelKm)) / (2 * math.Pi * s.KernelKm * s.KernelKm)
			} else if km == 0 {
				weight = 1
			}
			tweets += weight
			for word := range strings.FieldsSeq(tweet.Text) {
				counts[word], total = counts[word]+weight, total+weight
			}
		}
		joint := tweets
		if s.KL {
			joint = 1
		}
		for word := range strings.FieldsSeq(query) {
			joint *= (counts[word] + s.Smoothing) / (total + s.Smoothing*words)
		}
		if sum += joint; joint > most {
			best, most = place, joint
		}
	}
	return best, most / sum
}

func TestClassifiersAgreeWithTheFormula(t *testing.T) {
	counts, err := cellbayes.FromRecord(cellbayes.Count(corpus.New(history, text.Stems)).Record())
	if err != nil {
		t.Fatal(err)
	}
	south := geo.Box{West: -123, South: 47.5, East: -122, North: 47.62}
	var scratch cellbayes.Scratch
	for _, settings := range []cellbayes.Settings{{Smoothing: 1}, {KL: true, Smoothing: 0.1}, {KernelKm: 1, Smoothing: 0.01}, {KL: true, KernelKm: 2, Smoothing: 0.01}} {
		classifier := cellbayes.New(counts, settings)
		for _, query := range []string{"fish", "bread fish", "dog", "rain rain boat"} {
			for box, places := range map[geo.Box][]geo.Point{{}: {harbour, market, park}, south: {harbour, market}} {
				got, p := classifier.Classify(query+" unheard", box, &scratch)
				if want, wantP := posterior(query, places, settings); got != want || math.Abs(p-wantP) > 1e-4 {
					t.Errorf("%+v: %q in %v gives %v at %v, want %v at %v", settings, query, box, got, p, want, wantP)
				}
			}
		}
		if got, p := classifier.Classify("unheard", geo.Box{}, &scratch); got != harbour || p > 0.6 {
			t.Errorf("%+v: unknown words give %v at %v, want the busiest cell and little confidence", settings, got, p)
		}
		if got, _ := classifier.Classify("fish", geo.Box{West: 1, South: 1, East: 2, North: 2}, &scratch); got.Valid() {
			t.Errorf("%+v: a box without cells gives %v", settings, got)
		}
	}
}
