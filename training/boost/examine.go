package boost

import "slices"

// examine finds the best splits of the leaf whose rows were just counted and, unless
// that is the root, of its sibling, which holds their parent's histogram.
func (g *grower) examine(counted, sibling *leaf) {
	if last := len(g.spare) - 1; last >= 0 {
		counted.histogram, g.spare = g.spare[last], g.spare[:last]
	} else {
		counted.histogram = make([]int64, g.layout.bins)
	}
	g.crew.each(func(task int) {
		var found [2]split
		for pack := task; pack < len(g.layout.packs); pack += g.crew.size {
			g.unpack(pack, counted.histogram)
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

// unpack empties the tasks' tables of one pack into the histograms of its features.
func (g *grower) unpack(pack int, histogram []int64) {
	table := &g.tables[0][pack]
	for _, tables := range g.tables[1:] {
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
