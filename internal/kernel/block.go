package kernel

import "encoding/binary"

const (
	// BlockRows is how many rows go through a Grove at once. A plane is one byte for each of them.
	BlockRows = 64

	eachByte = 0x0101010101010101
	highBits = 0x80 * eachByte
)

// Block is the rows being scored. With n planes of its own, its plane n+p is plane p plus one, so that 255 becomes 0.
type Block struct {
	leaves [GroveTrees][BlockRows]byte
	Sums   [BlockRows]float64
	planes []byte
	reach  [MaxLeaves]uint64 // the rows in each leaf, for descend
}

// NewBlock returns a block with the given number of planes of its own.
func NewBlock(planes int) *Block { return &Block{planes: make([]byte, 2*planes*BlockRows)} }

// Plane returns one of the block's own planes, to be filled.
func (b *Block) Plane(plane int) []byte { return b.planes[plane*BlockRows:][:BlockRows] }

// Seal readies the block for groves, once all its planes are filled.
func (b *Block) Seal() {
	half, sign := len(b.planes)/2, uint64(signFlip())*eachByte
	for start := 0; start < half; start += BlockRows {
		own, raised := (*[BlockRows]byte)(b.planes[start:]), (*[BlockRows]byte)(b.planes[half+start:])
		for w := range BlockRows / 8 {
			word := binary.LittleEndian.Uint64(own[8*w:])
			binary.LittleEndian.PutUint64(own[8*w:], word^sign)
			binary.LittleEndian.PutUint64(raised[8*w:], (word&^highBits+eachByte)^word&highBits^sign)
		}
		if level == portable {
			transpose(own)
			transpose(raised)
		}
	}
}

// signFlip is what ranks are XORed with before they are compared. AVX2 can order only signed bytes.
func signFlip() byte {
	if level == avx2 {
		return 0x80
	}
	return 0
}

// transpose turns a byte for each row into a word for each bit, and back: in each
// byte position of the eight words, bit j of word i changes places with bit i of word j.
func transpose(plane *[BlockRows]byte) {
	var words [8]uint64
	for i := range words {
		words[i] = binary.LittleEndian.Uint64(plane[8*i:])
	}
	swap := func(i, step int, mask uint64) {
		changed := (words[i]>>step ^ words[i+step]) & mask
		words[i], words[i+step] = words[i]^changed<<step, words[i+step]^changed
	}
	for i := range 4 {
		swap(i, 4, 0x0f*eachByte)
	}
	for i := range 4 {
		swap(i+i&2, 2, 0x33*eachByte)
	}
	for i := range 4 {
		swap(2*i, 1, 0x55*eachByte)
	}
	for i, word := range words {
		binary.LittleEndian.PutUint64(plane[8*i:], word)
	}
}

// descend runs a grove's steps without vectors. A set of rows is one word, and planes are transposed.
func (b *Block) descend(steps []uint32) {
	for tree := range b.leaves {
		b.reach[0] = 1<<BlockRows - 1
		leaves := 1
		for i := tree * stepWords; i < len(steps); i += GroveTrees * stepWords {
			plane, leaf, first := (*[BlockRows]byte)(b.planes[steps[i]:]), byte(steps[i+1]), steps[i+2]
			if int(leaf) >= leaves {
				break // the tree has no more steps
			}
			// From the lowest bit up: a row is at least first if this bit is higher, or the same and the rest was.
			right := uint64(1<<BlockRows - 1)
			compare := func(bit int) {
				set, unneeded := binary.LittleEndian.Uint64(plane[8*bit:]), uint64(first>>bit&1)-1
				right = right&set | (right|set)&unneeded
			}
			compare(0)
			compare(1)
			compare(2)
			compare(3)
			compare(4)
			compare(5)
			compare(6)
			compare(7)
			right &= b.reach[leaf]
			b.reach[leaf], b.reach[leaves] = b.reach[leaf]^right, right
			leaves++
		}
		// Each bit of the leaves' numbers, from the highest: the rows of the upper half, which then joins the lower.
		for bit := 7; bit >= 0; bit-- {
			var rows uint64
			for leaf := 1 << bit; leaf < leaves; leaf++ {
				rows |= b.reach[leaf]
				b.reach[leaf-1<<bit] |= b.reach[leaf]
			}
			leaves = min(leaves, 1<<bit)
			binary.LittleEndian.PutUint64(b.leaves[tree][8*bit:], rows)
		}
		transpose(&b.leaves[tree])
	}
}
