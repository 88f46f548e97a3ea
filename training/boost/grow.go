package boost

import (
	"math"
	"math/rand/v2"

	"github.com/tweetloc/tweetloc/internal/kernel"
	"github.com/tweetloc/tweetloc/models/tree"
)

// grower grows trees leaf by leaf, always splitting the one that gains most.
type grower struct {
	settings Settings
	layout   *layout
	crew     *crew
	random   *rand.Rand
	matrix   []byte     // the training rows' codes, row after row
	bag      *partition // the rows that this tree learns from
	sums     []int64    // each row's gradient
	units    units

	tables []tables   // for each task; zero between splits
	found  [][2]split // for each task, its best split of both new leaves
	spare  [][]int64  // histograms not in use
	leaves []*leaf
	routes []route // of the latest tree
}

type leaf struct {
	kernel.Search
	rows      int
	link      *int32  // where its parent points to it
	histogram []int64 // for every feature's bins, the sum of the rows up to that bin
	allowed   []bool  // the columns that it may split on; nil for all
	best      split
	gain      float64
}

func newGrower(settings Settings, l *layout, codes binned, rows int, c *crew) *grower {
	g := &grower{
		settings: settings, layout: l, crew: c, random: rand.New(rand.NewPCG(settings.Seed, 1)),
		matrix: codes.byRow(rows), bag: newPartition(codes, c.size), sums: make([]int64, rows),
		tables: make([]tables, c.size), found: make([][2]split, c.size),
	}
	for task := range g.tables {
		g.tables[task] = make(tables, len(l.packs))
	}
	return g
}

// grow fits one tree to the gradients of the rows in the bag. A leaf's value is its Newton step times rate.
func (g *grower) grow(gradients []gradient, rate float64) tree.Tree {
	g.units = quantise(gradients, g.sums, g.random.Uint64())
	g.routes = g.routes[:0]
	rows := g.bag.size(0)
	if len(g.layout.packs) == 0 || rows == 0 {
		return tree.Tree{Leaves: []tree.Leaf{{Rows: rows}}}
	}
	g.countByRows(0)
	var total int64
	for _, tables := range g.tables {
		for _, sum := range tables[0] {
			total += sum
		}
	}
	g.leaves = append(g.leaves[:0], g.newLeaf(total, rows, new(int32)))
	g.examine(g.leaves[0], nil, func(int) []tables { return g.tables })

	nodes := make([]tree.Node, 0, min(g.settings.Leaves, rows)) // never moves, as leaves point into it
	for len(nodes) < min(g.settings.Leaves-1, rows) {
		chosen := 0
		for i, l := range g.leaves {
			if l.gain > g.leaves[chosen].gain {
				chosen = i
			}
		}
		if g.leaves[chosen].gain <= 0 {
			break
		}
		nodes = g.split(chosen, nodes)
	}

	leaves := make([]tree.Leaf, len(g.leaves))
	for i, l := range g.leaves {
		step := -kernel.Slope(l.Total) / (kernel.Curve(l.Total) + l.L2) * g.units.slope / g.units.curve
		leaves[i] = tree.Leaf{Value: rate * step, Rows: l.rows}
		g.release(l)
	}
	return tree.Tree{Nodes: nodes, Leaves: leaves}
}

// split turns a leaf into a node. Its left side keeps the leaf's number, and its right side is the new last leaf.
func (g *grower) split(at int, nodes []tree.Node) []tree.Node {
	parent, added := g.leaves[at], len(g.leaves)
	best := parent.best
	*parent.link = int32(len(nodes))
	nodes = append(nodes, tree.Node{
		Feature: int32(best.feature.column), Threshold: best.threshold(), MissingLeft: best.missingLeft,
		Left: ^int32(at), Right: ^int32(added), Gain: parent.gain * g.units.slope * g.units.slope / g.units.curve,
	})
	g.routes = append(g.routes, newRoute(at, best))
	g.crew.each(func(task int) { g.bag.apply(task, &g.routes[len(g.routes)-1]) })

	node := &nodes[len(nodes)-1]
	left := g.newLeaf(best.left, g.bag.size(at), &node.Left)
	right := g.newLeaf(parent.Total-best.left, g.bag.size(added), &node.Right)
	g.leaves[at] = left
	g.leaves = append(g.leaves, right)
	if len(g.leaves) == g.settings.Leaves {
		g.release(parent)
		return nodes
	}
	// Only the smaller side is counted: the other is what remains of the parent.
	small, large, counted := left, right, at
	if right.rows < left.rows {
		small, large, counted = right, left, added
	}
	large.histogram = parent.histogram
	g.examine(small, large, g.count(counted))
	return nodes
}

func (g *grower) newLeaf(total int64, rows int, link *int32) *leaf {
	l := &leaf{rows: rows, link: link, Total: total, L2: g.settings.L2 / g.units.curve}
	perRow := kernel.Curve(total) / float64(rows)
	l.MinCurve = max(1, minLeafCurve/g.units.curve, (float64(g.settings.MinLeafRows)-0.5)*perRow)
	if features := g.layout.features; g.settings.FeatureFraction < 1 {
		l.allowed = make([]bool, g.layout.columns)
		for _, i := range g.random.Perm(len(features))[:int(math.Ceil(g.settings.FeatureFraction*float64(len(features))))] {
			l.allowed[features[i].column] = true
		}
	}
	return l
}

func (g *grower) release(l *leaf) {
	if l.histogram != nil {
		g.spare, l.histogram = append(g.spare, l.histogram), nil
	}
}
