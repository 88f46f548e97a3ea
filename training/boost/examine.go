package boost

import (
	"slices"

	"github.com/tweetloc/tweetloc/internal/kernel"
)

// tables holds, for each pack, the sum of the rows that have each code.
type tables [][256]int64

// packsOf returns the packs whose features a task examines.
func (g *grower) packsOf(task int) (first, end int) {
	packs := len(g.layout.packs)
	return task * packs / g.crew.size, (task + 1) * packs / g.crew.size
}

// count arranges for a leaf's rows to be added to tables, and returns how a task gets those that hold its packs.
// Sharing the work by rows leaves tables to merge across cores, so it pays only for many rows of few packs.
func (g *grower) count(leaf int) func(task int) []tables {
	const manyRows, manyPacks = 2048, 16 // for each task
	width := len(g.layout.packs)
	if g.leaves[leaf].rows > manyRows*g.crew.size && width < manyPacks*g.crew.size {
		g.countByRows(leaf)
		return func(int) []tables { return g.tables }
	}
	return func(task int) []tables {
		first, end := g.packsOf(task)
		for i := range g.bag.shards {
			kernel.Histogram(g.tables[task][first:end], g.matrix[first:], width, g.bag.shards[i].leaves[leaf], g.sums)
		}
		return g.tables[task : task+1]
	}
}

func (g *grower) countByRows(leaf int) {
	g.crew.each(func(task int) {
		kernel.Histogram(g.tables[task], g.matrix, len(g.layout.packs), g.bag.shards[task].leaves[leaf], g.sums)
	})
}

// examine finds the best splits of the leaf whose rows are counted and, unless
// that is the root, of its sibling, which holds their parent's histogram.
func (g *grower) examine(counted, sibling *leaf, counts func(task int) []tables) {
	if last := len(g.spare) - 1; last >= 0 {
		counted.histogram, g.spare = g.spare[last], g.spare[:last]
	} else {
		counted.histogram = make([]int64, g.layout.bins)
	}
	g.crew.each(func(task int) {
		var found [2]split
		filled := counts(task)
		for pack, end := g.packsOf(task); pack < end; pack++ {
			g.unpack(filled, pack, counted.histogram)
			for _, f := range g.layout.packs[pack] {
				counted.try(&found[0], f)
				if sibling != nil {
					subtract(f.part(sibling.histogram), f.part(counted.histogram))
					sibling.try(&found[1], f)
				}
			}
		}
		g.found[task] = found
	})
	for side, l := range []*leaf{counted, sibling} {
		if l == nil {
			continue
		}
		for _, found := range g.found {
			if found[side].beats(l.best) {
				l.best = found[side]
			}
		}
		if l.best.feature == nil {
			g.release(l)
		} else {
			l.gain = l.best.merit - l.merit()
		}
	}
}

func (f *feature) part(histogram []int64) []int64 { return histogram[f.offset:][:f.bins()] }

func subtract(from, sums []int64) {
	from = from[:len(sums)]
	for i, sum := range sums {
		from[i] -= sum
	}
}

// unpack empties the tables of one pack into the histograms of its features.
func (g *grower) unpack(filled []tables, pack int, histogram []int64) {
	table := &filled[0][pack]
	for _, tables := range filled[1:] {
		other := &tables[pack]
		for code := range table {
			table[code] += other[code]
		}
		clear(other[:])
	}
	// The last feature is the highest digit. Summing it away leaves a shorter table of the others.
	features := g.layout.packs[pack]
	for _, f := range slices.Backward(features[1:]) {
		lower, running := table[:f.scale], int64(0)
		for bin := range f.bins() {
			for code, sum := range table[bin*f.scale:][:f.scale] {
				if running += sum; bin > 0 {
					lower[code] += sum
				}
			}
			histogram[f.offset+bin] = running
		}
	}
	bins, running := features[0].part(histogram), int64(0)
	for bin, sum := range table[:len(bins)] {
		running += sum
		bins[bin] = running
	}
	clear(table[:])
}
