package tree

import (
	"math"
	"slices"
	"sync"
)

// walker scores by following each row down each tree. It takes trees of any size on any processor.
type walker struct {
	trees   []Tree // with each threshold replaced by its cut
	repeats []bool // whether a tree has the nodes of the one before, as the classes of a forest do
	outputs int
	chains  func() *chains
}

func newWalker(e *Ensemble) *walker {
	w := &walker{trees: slices.Clone(e.Trees), repeats: make([]bool, len(e.Trees)), outputs: e.Outputs}
	for i, t := range e.Trees {
		if w.repeats[i] = i > 0 && slices.Equal(t.Nodes, e.Trees[i-1].Nodes); w.repeats[i] {
			w.trees[i].Nodes = w.trees[i-1].Nodes
			continue
		}
		w.trees[i].Nodes = slices.Clone(t.Nodes)
		for n, node := range t.Nodes {
			w.trees[i].Nodes[n].Threshold = node.cut()
		}
	}
	features := len(e.Features)
	w.chains = sync.OnceValue(func() *chains { return newChains(w, features) })
	return w
}

func (w *walker) Score(columns [][]float32, out []float64)   { walkColumns(w, columns, out) }
func (w *walker) Score64(columns [][]float64, out []float64) { walkColumns(w, columns, out) }

// walkRows is how many rows go through one tree before the next, so that both stay in the cache.
const walkRows = 256

func walkColumns[F float32 | float64](w *walker, columns [][]F, out []float64) {
	clear(out)
	rows := len(out) / w.outputs
	for start := 0; start < rows; start += walkRows {
		for i, t := range w.trees {
			output := i % w.outputs
			for row := start; row < min(rows, start+walkRows); row++ {
				at := t.root()
				for at >= 0 {
					node := &t.Nodes[at]
					at = node.child(float64(columns[node.Feature][row]))
				}
				out[row*w.outputs+output] += t.Leaves[^at].Value
			}
		}
	}
}

func (t Tree) root() int32 {
	if len(t.Nodes) == 0 {
		return ^0
	}
	return 0
}

func (n *Node) child(value float64) int32 {
	if goesLeft(value, n.Threshold, n.MissingLeft) {
		return n.Left
	}
	return n.Right
}

func goesLeft(value, threshold float64, missingLeft bool) bool {
	return value <= threshold || missingLeft && math.IsNaN(value)
}
