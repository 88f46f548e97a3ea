package boost

import (
	"math"

	"github.com/tweetloc/tweetloc/internal/parallel"
)

// gradient is the first and second derivative of one row's loss by its score.
type gradient struct{ slope, curve float32 }

// units are what 1 stands for in each half of a sum of gradients, as package kernel packs them.
type units struct{ slope, curve float64 }

// quantise writes the gradients as sums, in the finest units at which no sum of rows can overflow.
// Slopes are rounded at random, so that many small ones still add up to their true total.
func quantise(gradients []gradient, sums []int64, seed uint64) units {
	blocks := make([]units, (len(gradients)+blockRows-1)/blockRows)
	parallel.Ranges(len(gradients), blockRows, func(_, start, end int) {
		var slopes, curves float64
		for _, g := range gradients[start:end] {
			slopes, curves = slopes+math.Abs(float64(g.slope)), curves+float64(g.curve)
		}
		blocks[start/blockRows] = units{slopes, curves}
	})
	total := units{1e-25, 1e-25}
	for _, block := range blocks {
		total.slope, total.curve = total.slope+block.slope, total.curve+block.curve
	}
	room := 0.99 * float64(1<<31-len(gradients))
	unit := units{total.slope / room, total.curve / room}
	perSlope, perCurve := 1/unit.slope, 1/unit.curve
	parallel.Ranges(len(gradients), blockRows, func(_, start, end int) {
		noise := uint32(mix(seed + uint64(start)))
		for i, g := range gradients[start:end] {
			noise += 0x9e3779b9
			slope := int64(float64(g.slope)*perSlope*(1<<32)) + int64(noise)
			sums[start+i] = slope&^(1<<32-1) | (int64(float64(g.curve)*perCurve) + 1)
		}
	})
	return unit
}
