package kernel

import "math"

const (
	// GroveTrees is how many trees a Grove holds.
	GroveTrees = 8
	// MaxLeaves is how many leaves each may have.
	MaxLeaves = 256

	stepWords = 3
)

// Step is one split of a tree. All rows start in leaf 0, and step i moves to leaf i+1
// those rows of Leaf whose byte in the plane is at least First.
type Step struct {
	Plane       int
	Leaf, First byte
}

// Grove scores a block of rows by running every step of its trees on all of them, with no branch.
type Grove struct {
	steps      []uint32 // step after step, each for all trees
	values     [GroveTrees][]float64
	valueBytes *[GroveTrees][8][64]byte // byte b of each leaf's value; nil if a tree has over 64 leaves
}

// NewGrove takes the steps and leaf values of up to GroveTrees trees.
func NewGrove(steps [][]Step, values [][]float64) *Grove {
	g, longest := &Grove{}, 0
	for tree := range g.values {
		g.values[tree] = []float64{0}
		if tree < len(steps) {
			g.values[tree], longest = values[tree], max(longest, len(steps[tree]))
		}
	}
	for i := range longest {
		for tree := range GroveTrees {
			step := Step{Leaf: MaxLeaves - 1} // where no row is before the last step
			if tree < len(steps) && i < len(steps[tree]) {
				step = steps[tree][i]
			}
			g.steps = append(g.steps, uint32(step.Plane*BlockRows), uint32(step.Leaf)*0x01010101, uint32(step.First)*0x01010101)
		}
	}
	if longest < 64 {
		g.valueBytes = new([GroveTrees][8][64]byte)
		for tree, values := range g.values {
			for leaf, value := range values {
				for b := range 8 {
					g.valueBytes[tree][b][leaf] = byte(math.Float64bits(value) >> (8 * b))
				}
			}
		}
	}
	return g
}

// Add adds the leaf values of each row of the sealed blocks to its sum, tree after tree.
// Two blocks at once are faster than each alone, as they share the loading of steps.
func (g *Grove) Add(blocks []*Block) {
	for _, b := range blocks {
		switch {
		case level == avx512 && len(blocks) == 2:
			if b == blocks[0] {
				descendTwoAVX512(g.steps, b.planes, blocks[1].planes, &b.leaves, &blocks[1].leaves)
			}
		case level == avx512:
			descendAVX512(g.steps, b.planes, &b.leaves)
		case level == avx2:
			descendAVX2(g.steps, b.planes, &b.leaves)
		default:
			b.descend(g.steps)
		}
		g.addLeaves(b)
	}
}

func (g *Grove) addLeaves(b *Block) {
	if level == avx512 && g.valueBytes != nil {
		addLeavesAVX512(g.valueBytes, &b.leaves, &b.Sums)
		return
	}
	for tree := 0; tree < GroveTrees; tree += 2 {
		first, second := g.values[tree], g.values[tree+1]
		for row := range b.Sums {
			b.Sums[row] = b.Sums[row] + first[b.leaves[tree][row]] + second[b.leaves[tree+1][row]]
		}
	}
}
