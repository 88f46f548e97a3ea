package metrics_test

import (
	"math"
	"slices"
	"testing"

	"github.com/tweetloc/tweetloc/training/metrics"
)

// The references are SciPy's ttest_rel and its exact permutation_test. The first two series are Student's sleep data.
func TestPairedTestsAgreeWithSciPy(t *testing.T) {
	a := []float64{0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2, math.NaN()}
	for name, c := range map[string]struct {
		b                []float64
		t, randomisation float64
	}{
		"far apart": {[]float64{1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4, 9}, 0.002832890197384273, 0.00390625},
		"close":     {[]float64{1, -1, -0.9, -1, 0.5, 3, 4.7, 0.6, 1, 1.5, 9}, 0.35578878510961703, 0.373046875},
		"equal":     {a, 1, 1},
		"no pairs":  {slices.Repeat([]float64{math.NaN()}, len(a)), 1, 1},
	} {
		if got := metrics.PairedT(a, c.b); !(math.Abs(got-c.t) < 1e-9) {
			t.Errorf("%s: the t-test gives %v, want %v", name, got, c.t)
		}
		fourErrors := 4 * math.Sqrt(c.randomisation*(1-c.randomisation)/10_000)
		if got := metrics.PairedRandomisation(a, c.b, 1); !(math.Abs(got-c.randomisation) <= fourErrors) {
			t.Errorf("%s: the randomisation test gives %v, want %v", name, got, c.randomisation)
		}
	}
	if got := metrics.PairedT([]float64{1, 2, 3}, []float64{2, 3, 4}); got != 0 {
		t.Errorf("a constant gap gives %v, want 0", got)
	}
}

// The reference is SciPy's binomtest.
func TestMcNemarAgreesWithSciPy(t *testing.T) {
	for _, c := range []struct {
		onlyA, onlyB int
		want         float64
	}{{2, 10, 0.03857421875}, {5200, 4800, 6.593515598672343e-05}, {0, 3, 0.25}, {0, 0, 1}} {
		a := slices.Concat([]bool{true, false}, slices.Repeat([]bool{true}, c.onlyA), make([]bool, c.onlyB))
		b := slices.Concat([]bool{true, false}, make([]bool, c.onlyA), slices.Repeat([]bool{true}, c.onlyB))
		if got := metrics.McNemar(a, b); !(math.Abs(got/c.want-1) < 1e-6) {
			t.Errorf("%d against %d gives %v, want %v", c.onlyA, c.onlyB, got, c.want)
		}
	}
}
