package metrics

import (
	"math"
	"testing"
)

func TestNDCG(t *testing.T) {
	second := 1 / math.Log2(3)
	for name, c := range map[string]struct {
		scores []float64
		labels []float32
		depth  int
		want   float64
	}{
		"perfect":                  {[]float64{1, 3, 2}, []float32{0, 2, 1}, 10, 1},
		"reversed":                 {[]float64{3, 2, 1}, []float32{0, 1, 2}, 10, (second + 3.0/2) / (3 + second)},
		"cut at depth":             {[]float64{1, 2, 3}, []float32{2, 1, 0}, 2, second / (3 + second)},
		"ties go to the worse":     {[]float64{5, 5}, []float32{1, 0}, 10, second},
		"grades need not be whole": {[]float64{2, 1}, []float32{0.5, 1}, 1, math.Sqrt2 - 1},
	} {
		// A second query, with no relevant document, is left out.
		got, judged := NDCG(append(c.scores, 1, 2), append(c.labels, 0, 0), []int{len(c.scores), 2}, c.depth)
		if math.Abs(got-c.want) > 1e-12 || judged != 1 {
			t.Errorf("%s: got %v over %d queries, want %v", name, got, judged, c.want)
		}
	}
}
