package optimise_test

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"testing"

	"github.com/tweetloc/tweetloc/training/optimise"
)

// rosenbrock is not convex, and has its minimum at (1, 1).
func rosenbrock(p, gradient []float32) float64 {
	x, y := float64(p[0]), float64(p[1])
	gradient[0], gradient[1] = float32(-2*(1-x)-400*x*(y-x*x)), float32(200*(y-x*x))
	return (1-x)*(1-x) + 100*(y-x*x)*(y-x*x)
}

func TestFindsTheBottomOfRosenbrocksValley(t *testing.T) {
	p := []float32{-1.2, 1}
	if err := optimise.Minimise(t.Context(), rosenbrock, p, optimise.Settings{Iterations: 200}); err != nil {
		t.Fatal(err)
	}
	if math.Hypot(float64(p[0]-1), float64(p[1]-1)) > 1e-3 {
		t.Errorf("stopped at %v, want (1, 1)", p)
	}
}

func TestExactCurvatureSolvesABowlInOneStep(t *testing.T) {
	curvature := []float32{1e-3, 1, 1e4}
	bowl := func(p, gradient []float32) (loss float64) {
		for i, c := range curvature {
			gradient[i] = c * (p[i] - 2)
			loss += float64(gradient[i]*(p[i]-2)) / 2
		}
		return loss
	}
	p, steps := make([]float32, 3), 0
	stop := func([]float32) bool { steps++; return false }
	if err := optimise.Minimise(t.Context(), bowl, p, optimise.Settings{Curvature: curvature, AfterStep: stop}); err != nil {
		t.Fatal(err)
	}
	if steps != 1 || slices.Min(p) < 1.9999 || slices.Max(p) > 2.0001 {
		t.Errorf("reached %v in %d steps, want all 2 in one", p, steps)
	}
}

func TestAdditiveFindsTheMeanAtAnyThreadCount(t *testing.T) {
	squares := optimise.Additive(1001, func(p, gradient []float32, start, end int) (loss float64) {
		for i := start; i < end; i++ {
			gap := p[0] - float32(i)/7
			gradient[0] += 2 * gap
			loss += float64(gap * gap)
		}
		return loss
	})
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var found [2][1]float32
	for i, threads := range []int{1, 5} {
		runtime.GOMAXPROCS(threads)
		if err := optimise.Minimise(t.Context(), squares, found[i][:], optimise.Settings{}); err != nil {
			t.Fatal(err)
		}
	}
	if found[0] != found[1] || math.Abs(float64(found[0][0])-500.0/7) > 0.01 {
		t.Errorf("found %v, want %v twice", found, 500.0/7)
	}
}

func TestStopsWithAnError(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := optimise.Minimise(cancelled, rosenbrock, []float32{0, 0}, optimise.Settings{}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
	if optimise.Minimise(t.Context(), rosenbrock, []float32{float32(math.NaN()), 0}, optimise.Settings{}) == nil {
		t.Error("a loss of NaN gave no error")
	}
}
