package boost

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
					remaining := f.part(sibling.histogram)
					for bin, sum := range f.part(counted.histogram) {
						remaining[bin] -= sum
					}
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
			l.gain = l.best.merit - l.merit(l.total)
		}
	}
}

func (f *feature) part(histogram []int64) []int64 { return histogram[f.offset:][:f.bins()] }

func (l *leaf) try(best *split, f *feature) {
	if (l.allowed == nil || l.allowed[f.column]) && curveOf(l.total) >= 2*l.minCurve {
		l.improve(best, f, f.part(l.histogram))
	}
}

// unpack empties the tasks' tables of one pack into the histograms of its features.
func (g *grower) unpack(pack int, histogram []int64) {
	table := &g.tables[0][pack]
	for _, tables := range g.tables[1:] {
		for code, sum := range &tables[pack] {
			table[code] += sum
		}
		clear(tables[pack][:])
	}
	// The last feature is the highest digit. Summing it away leaves a shorter table of the others.
	features := g.layout.packs[pack]
	for i := len(features) - 1; i > 0; i-- {
		f := features[i]
		bins, lower := f.part(histogram), table[:f.scale]
		for bin := range bins {
			var total int64
			for code, sum := range table[bin*f.scale:][:f.scale] {
				total += sum
				if bin > 0 {
					lower[code] += sum
				}
			}
			bins[bin] = total
		}
	}
	copy(features[0].part(histogram), table[:])
	clear(table[:])
}
