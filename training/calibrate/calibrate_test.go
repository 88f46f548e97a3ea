package calibrate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// squareLaw draws outcomes that come true with the square of their score.
func squareLaw(count int, seed uint64) []Outcome {
	random := rand.New(rand.NewPCG(seed, 0))
	outcomes := make([]Outcome, count)
	for i := range outcomes {
		score := random.Float64()
		outcomes[i] = Outcome{score, random.Float64() < score*score}
	}
	return outcomes
}

func TestIsotonicRecoversTheLaw(t *testing.T) {
	curve := Isotonic(squareLaw(50_000, 1))
	if err := curve.Check(); err != nil || !slices.IsSorted(curve.Probabilities) {
		t.Fatalf("curve %v does not rise: %v", curve, err)
	}
	for score := 0.0; score <= 1; score += 0.1 {
		if got := curve.At(score); math.Abs(got-score*score) > 0.04 {
			t.Errorf("At(%.1f) = %.3f, want %.3f", score, got, score*score)
		}
	}
}

func TestErrorIsTheAreaBetweenPromiseAndResult(t *testing.T) {
	if got := Error(squareLaw(50_000, 2)); math.Abs(got-1.0/6) > 0.01 {
		t.Errorf("Error = %.3f, want the integral of x - x², 1/6", got)
	}
}

func TestFewOutcomesGiveNoCertainty(t *testing.T) {
	if got := Isotonic([]Outcome{{1, true}, {1, true}}).At(1); got > 0.9 {
		t.Errorf("two hits give %.2f", got)
	}
	if got := Isotonic(nil).At(1); got != 0 {
		t.Errorf("no outcomes give %.2f", got)
	}
}
