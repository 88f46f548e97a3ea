package forest

import (
	"math"
	"slices"
)

// split sends right the rows whose value in the column is above the threshold.
type split struct {
	found     bool
	column    int32
	threshold float64
	purity    float64 // of both sides together
}

// bestSplit tries a random set of columns, and more until one can part the node's rows.
func (g *grower) bestSplit(n *node) (best split) {
	rows := n.end - n.start
	if int(rows) < 2*g.settings.MinLeafRows || slices.Contains(n.counts, rows) {
		return best
	}
	width := len(g.starts) - 1
	for tries := g.tries; ; tries *= 2 {
		share := min(1, float64(tries)/float64(width))
		// Going by rows costs a look at each of the node's entries and a sort of those drawn.
		// Going by columns costs a draw and a look at each entry of the drawn columns.
		const sortCost, drawCost = 12, 6
		if float64(n.entries)*(1+sortCost*share) < share*float64(len(g.entries)+drawCost*width) {
			g.tryByRows(n, share, &best)
		} else {
			g.tryByColumns(n, min(tries, width), &best)
		}
		if best.found || tries >= width {
			return best
		}
	}
}

func (g *grower) tryByColumns(n *node, tries int, best *split) {
	width := len(g.starts) - 1
	for column := range tries {
		if tries < width {
			column = g.random.IntN(width)
		}
		entries, kept := g.column(int32(column)), 0
		inNode := slices.Grow(g.inNode[:0], len(entries))[:len(entries)]
		for _, e := range entries {
			inNode[kept] = e
			if n.holds(&g.samples[e.row]) {
				kept++
			}
		}
		if g.inNode = inNode; kept > 0 {
			g.try(n, inNode[:kept], best)
		}
	}
}

func (g *grower) tryByRows(n *node, share float64, best *split) {
	// Multiply-add hashing draws each column with the given chance, without listing them.
	factor, offset, limit := g.random.Uint64(), g.random.Uint64(), uint64(share*(1<<32))
	g.places = g.places[:0]
	for _, row := range g.rows[n.start:n.end] {
		for _, place := range g.ofRow[row] {
			if (uint64(g.entries[place].column)*factor+offset)>>32 < limit {
				g.places = append(g.places, place)
			}
		}
	}
	slices.Sort(g.places)
	g.inNode = g.inNode[:0]
	for i, place := range g.places {
		g.inNode = append(g.inNode, g.entries[place])
		if i+1 == len(g.places) || g.entries[g.places[i+1]].column != g.entries[place].column {
			g.try(n, g.inNode, best)
			g.inNode = g.inNode[:0]
		}
	}
}

// try improves on best with a threshold between the node's entries of one column, or between them and zero.
func (g *grower) try(n *node, entries []entry, best *split) {
	clear(g.above)
	most := int(n.end-n.start) - g.settings.MinLeafRows
	for i, e := range entries[:min(len(entries), most)] {
		s := &g.samples[e.row]
		g.above[s.class] += s.weight
		var next float32
		if i+1 < len(entries) {
			next = entries[i+1].value
		}
		if next == e.value || i+1 < g.settings.MinLeafRows {
			continue
		}
		var left, right, leftSquares, rightSquares float64
		for class, above := range g.above {
			below := n.weights[class] - above
			left, leftSquares = left+below, leftSquares+below*below
			right, rightSquares = right+above, rightSquares+above*above
		}
		if both := leftSquares/left + rightSquares/right; both > best.purity && left > 0 {
			*best = split{found: true, column: e.column, threshold: between(next, e.value), purity: both}
		}
	}
}

// between returns about the midpoint: of few digits where that will do, which shortens the model's text.
func between(low, high float32) float64 {
	middle := (float64(low) + float64(high)) / 2
	if high-low > 1e-3 && high < 1e3 {
		return math.Round(middle*1e5) / 1e5
	}
	return middle
}
