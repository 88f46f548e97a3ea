package kernel

import (
	"encoding/binary"
	"math"
)

const (
	// BlockRows is how many rows go through a Grove at once. A plane is one byte for each of them.
	BlockRows = 64
	// GroveTrees is how many trees a Grove holds.
	GroveTrees = 8
	// MaxLeaves is how many leaves each may have.
	MaxLeaves = 256

	stepWords = 3
	eachByte  = 0x0101010101010101
	highBits  = 0x80 * eachByte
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

// Block is the rows being scored.
type Block struct {
	leaves [GroveTrees][BlockRows]byte
	Sums   [BlockRows]float64
	Planes []byte // plane after plane; there must be at least one, and every one that a step names
}

// Add adds each row's leaf values to its sum, tree after tree.
func (g *Grove) Add(b *Block) {
	switch level {
	case avx512:
		descendAVX512(g.steps, b.Planes, &b.leaves)
	case avx2:
		descendAVX2(g.steps, b.Planes, &b.leaves)
	default:
		descend(g.steps, b.Planes, &b.leaves)
	}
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

// descend works on eight rows at a time, as the bytes of one word.
func descend(steps []uint32, planes []byte, leaves *[GroveTrees][BlockRows]byte) {
	for tree := range leaves {
		var words [BlockRows / 8]uint64
		var added uint64
		for i := tree * stepWords; i < len(steps); i += GroveTrees * stepWords {
			plane := (*[BlockRows]byte)(planes[steps[i]:])
			leaf, first := uint64(byte(steps[i+1]))*eachByte, uint64(byte(steps[i+2]))*eachByte
			added += eachByte
			for w := range words {
				at, ranks := words[w], binary.LittleEndian.Uint64(plane[8*w:])
				atLeast := ranks&^first | ((ranks|highBits)-first&^highBits)&^(ranks^first)
				elsewhere := ((at^leaf)&^highBits + 0x7f*eachByte) | (at ^ leaf)
				words[w] = at ^ (leaf^added)&((atLeast&^elsewhere&highBits)>>7*0xff)
			}
		}
		for w, word := range words {
			binary.LittleEndian.PutUint64(leaves[tree][8*w:], word)
		}
	}
}

// Increment writes each byte of whole planes plus one, so that 255 becomes 0.
func Increment(to, from []byte) {
	for ; len(from) >= BlockRows; to, from = to[BlockRows:], from[BlockRows:] {
		in, out := (*[BlockRows]byte)(from), (*[BlockRows]byte)(to)
		for w := range BlockRows / 8 {
			word := binary.LittleEndian.Uint64(in[8*w:])
			binary.LittleEndian.PutUint64(out[8*w:], (word&^highBits+eachByte)^word&highBits)
		}
	}
}
