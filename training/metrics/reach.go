package metrics

import (
	"math"
	"slices"
	"sort"
)

// Reach is the share of some answers that lie within a distance of the truth.
type Reach struct {
	Km    float64 `json:"km"`
	Share float64 `json:"share"`
}

// ErrorDistribution summarises errors at ten distances to each power of ten, from 100 m up to one that holds them all.
func ErrorDistribution(errorsKm []float64) (reaches []Reach) {
	sorted := slices.Sorted(slices.Values(errorsKm))
	for tenths, within := -10.0, 0; within < len(sorted); tenths++ {
		km := math.Round(1000*math.Pow(10, tenths/10)) / 1000
		within = sort.Search(len(sorted), func(i int) bool { return sorted[i] > km })
		reaches = append(reaches, Reach{km, float64(within) / float64(len(sorted))})
	}
	return reaches
}
