package forest

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tweetloc/tweetloc/models/tree"
)

// grower grows one tree. Trees of text peel a few rows off at each node, so it
// never passes over all of a large node's rows: only over those in the columns that it tries.
type grower struct {
	*columns
	settings Settings
	random   *rand.Rand
	classes  int
	tries    int // columns at each split

	samples []sample // by row
	rows    []int32  // those in the sample, each node's together

	above  []float64 // scratch: the weight of each class to the right of a threshold
	inNode []entry
	places []int32
}

type sample struct {
	at, class int32 // at is its place in rows, or -1
	weight    float64
}

// node is a set of rows that is yet to become a leaf or a split.
type node struct {
	start, end int32
	entries    int
	weights    []float64 // of each class
	counts     []int32   // of each class's rows
	parent     int
	isRight    bool
}

func (n *node) holds(s *sample) bool { return uint32(s.at-n.start) < uint32(n.end-n.start) }

func newGrower(data *Data, c *columns, settings Settings, random *rand.Rand) *grower {
	g := &grower{
		columns: c, settings: settings, random: random, classes: data.Classes, tries: len(data.Names),
		samples: make([]sample, len(data.Labels)), above: make([]float64, data.Classes),
	}
	if settings.Trees > 1 {
		g.tries = int(math.Sqrt(float64(g.tries)))
	}
	for row := range g.samples {
		if settings.Trees > 1 {
			row = random.IntN(len(g.samples))
		}
		g.samples[row].weight++
	}
	for row := range g.samples {
		s := &g.samples[row]
		if s.at, s.class = -1, int32(data.Labels[row]); s.weight > 0 {
			s.at, g.rows = int32(len(g.rows)), append(g.rows, int32(row))
		}
		if data.Weights != nil {
			s.weight *= data.Weights[row]
		}
	}
	return g
}

// grow returns the tree once for each class, with that class's share of the forest's vote in its leaves.
func (g *grower) grow(ctx context.Context) ([]tree.Tree, error) {
	var nodes []tree.Node
	trees := make([]tree.Tree, g.classes)
	for pending := []node{g.newNode(0, int32(len(g.rows)))}; len(pending) > 0; {
		if len(nodes)%64 == 0 && ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		n := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		best, number := g.bestSplit(&n), int32(len(nodes))
		if !best.found {
			number = ^int32(len(trees[0].Leaves))
			total := sum(n.weights) * float64(g.settings.Trees)
			for class, weight := range n.weights {
				trees[class].Leaves = append(trees[class].Leaves, tree.Leaf{Value: weight / total, Rows: int(n.end - n.start)})
			}
		}
		if n.isRight {
			nodes[n.parent].Right = number
		} else if len(nodes) > 0 {
			nodes[n.parent].Left = number
		}
		if best.found {
			nodes = append(nodes, tree.Node{Feature: best.column, Threshold: best.threshold, MissingLeft: true, Gain: max(0, best.purity-purity(n.weights))})
			right := g.peel(&n, best)
			n.parent, n.isRight, right.parent, right.isRight = int(number), false, int(number), true
			pending = append(pending, n, right)
		}
	}
	for class := range trees {
		trees[class].Nodes = slices.Clip(nodes)
	}
	return trees, nil
}

func (g *grower) newNode(start, end int32) node {
	n := node{start: start, end: end, weights: make([]float64, g.classes), counts: make([]int32, g.classes)}
	for _, row := range g.rows[start:end] {
		s := g.samples[row]
		n.weights[s.class] += s.weight
		n.counts[s.class]++
		n.entries += len(g.ofRow[row])
	}
	return n
}

// peel takes the rows above a split's threshold out of the node, and returns them as a new one.
func (g *grower) peel(n *node, best split) node {
	end := n.end
	for _, e := range g.column(best.column) {
		if float64(e.value) <= best.threshold {
			break
		}
		if s := &g.samples[e.row]; n.holds(s) {
			n.end--
			last := g.rows[n.end]
			g.rows[s.at], g.samples[last].at = last, s.at
			g.rows[n.end], s.at = e.row, n.end
		}
	}
	right := g.newNode(n.end, end)
	n.entries -= right.entries
	for class := range n.weights {
		n.weights[class] -= right.weights[class]
		if n.counts[class] -= right.counts[class]; n.counts[class] == 0 {
			n.weights[class] = 0 // not what rounding left
		}
	}
	return right
}

func sum(weights []float64) (total float64) {
	for _, weight := range weights {
		total += weight
	}
	return total
}

// purity is a set's weight times one minus its Gini impurity.
func purity(weights []float64) float64 {
	squares := 0.0
	for _, weight := range weights {
		squares += weight * weight
	}
	return squares / sum(weights)
}
