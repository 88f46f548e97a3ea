package metrics_test

import (
	"testing"

	"github.com/tweetloc/tweetloc/training/metrics"
)

func TestErrorDistribution(t *testing.T) {
	reaches := metrics.ErrorDistribution([]float64{9, 0, 1, 1.001})
	for at, want := range map[int]metrics.Reach{0: {Km: 0.1, Share: 0.25}, 10: {Km: 1, Share: 0.5}, 11: {Km: 1.259, Share: 0.75}, len(reaches) - 1: {Km: 10, Share: 1}} {
		if reaches[at] != want {
			t.Errorf("got %v at %d, want %v", reaches[at], at, want)
		}
	}
	if got := metrics.ErrorDistribution(nil); got != nil {
		t.Errorf("no errors give %v", got)
	}
}
