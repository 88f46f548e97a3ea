package metrics

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tweetloc/tweetloc/internal/parallel"
)

// The tests compare two systems on the same items, and return a two-sided p-value.
// It is 1 when there is nothing to tell the systems apart.

// PairedT is Student's t-test of whether the means of a and b differ. It leaves out pairs that hold a NaN.
func PairedT(a, b []float64) float64 {
	gaps := differences(a, b)
	if len(gaps) < 2 {
		return 1
	}
	mean, deviation := stat.MeanStdDev(gaps, nil)
	if mean == 0 {
		return 1
	}
	n := float64(len(gaps))
	return 2 * distuv.StudentsT{Sigma: 1, Nu: n - 1}.CDF(-math.Abs(mean)/deviation*math.Sqrt(n))
}

// PairedRandomisation is Fisher's test of the same, which assumes no distribution: it swaps the two sides
// of each pair at random, 10,000 times over. It leaves out pairs that hold a NaN.
func PairedRandomisation(a, b []float64, seed uint64) float64 {
	const rounds, roundsABatch, slack = 10_000, 500, 1e-9
	gaps := slices.DeleteFunc(differences(a, b), func(gap float64) bool { return gap == 0 })
	var observed, size float64
	for _, gap := range gaps {
		observed, size = observed+gap, size+math.Abs(gap)
	}
	extreme := make([]int, rounds/roundsABatch)
	parallel.For(len(extreme), func(_, batch int) {
		random := rand.NewPCG(seed, uint64(batch))
		for range roundsABatch {
			if math.Abs(sumWithRandomSigns(gaps, random)) >= math.Abs(observed)-slack*size {
				extreme[batch]++
			}
		}
	})
	total := 1 // the observed signs are one of the draws
	for _, count := range extreme {
		total += count
	}
	return float64(total) / (rounds + 1)
}

func sumWithRandomSigns(values []float64, random rand.Source) (sum float64) {
	const signBit = 1 << 63
	for some := range slices.Chunk(values, 64) {
		signs := random.Uint64()
		for _, value := range some {
			sum += math.Float64frombits(math.Float64bits(value) ^ signs&signBit)
			signs <<= 1
		}
	}
	return sum
}

// McNemar is the exact test of whether a and b, which say of each item if a system got it right, are right equally often.
func McNemar(a, b []bool) float64 {
	var onlyA, onlyB float64
	for i := range a {
		if a[i] && !b[i] {
			onlyA++
		} else if b[i] && !a[i] {
			onlyB++
		}
	}
	if onlyA == onlyB {
		return 1
	}
	return min(1, 2*distuv.Binomial{N: onlyA + onlyB, P: 0.5}.CDF(min(onlyA, onlyB)))
}

func differences(a, b []float64) []float64 {
	gaps := make([]float64, 0, len(a))
	for i := range a {
		if gap := a[i] - b[i]; !math.IsNaN(gap) {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}
