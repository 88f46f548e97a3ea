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
	steps      []uint32                       // step after step, each for all trees
	values     [GroveTrees][MaxLeaves]float64 // of a length that no leaf can overstep
	valueBytes *[GroveTrees][8][64]byte       // byte b of each leaf's value; nil if a tree has over 64 leaves
}

// NewGrove takes the steps and leaf values of up to GroveTrees trees.
func NewGrove(steps [][]Step, values [][]float64) *Grove {
	g, longest := &Grove{}, 0
	for tree := range steps {
		copy(g.values[tree][:], values[tree])
		longest = max(longest, len(steps[tree]))
	}
	for i := range longest {
		for tree := range GroveTrees {
			step := Step{Leaf: MaxLeaves - 1} // where no row is before the last step
			if tree < len(steps) && i < len(steps[tree]) {
				step = steps[tree][i]
			}
			g.steps = append(g.steps, uint32(step.Plane*BlockRows), uint32(step.Leaf)*0x01010101, uint32(step.First^signFlip())*0x01010101)
		}
	}
	if longest < 64 {
		g.valueBytes = new([GroveTrees][8][64]byte)
		for tree := range steps {
			for leaf, value := range values[tree] {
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
	values, at := &g.values, &b.leaves
	for row := range &b.Sums {
		b.Sums[row] = b.Sums[row] + values[0][at[0][row]] + values[1][at[1][row]] + values[2][at[2][row]] + values[3][at[3][row]] +
			values[4][at[4][row]] + values[5][at[5][row]] + values[6][at[6][row]] + values[7][at[7][row]]
	}
}
