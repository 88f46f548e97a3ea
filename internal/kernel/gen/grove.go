package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const (
	groveTrees = 8
	stepWords  = 3 // the plane's offset, the leaf, and the first rank that goes right
	descend    = "func(steps []uint32, planes []byte, leaves *[8][64]byte)"
)

// rows is one vector of rows: the name of its block, and its offset there.
type rows struct {
	block  string
	offset int
}

// eachStep runs the steps of some of the trees on the given vectors of rows.
func eachStep(vector func() VecVirtual, firstTree, trees int, vectors []rows, split func(ranks Mem, leaf, first, added, at VecVirtual)) {
	steps, n := slice("steps")
	one, added := splat(0x01010101, vector()), splat(0, vector())
	planes, at := make([]Mem, len(vectors)), make([][groveTrees]VecVirtual, len(vectors))
	for v, rows := range vectors {
		planes[v] = base("planes" + rows.block).Offset(rows.offset)
		for tree := firstTree; tree < firstTree+trees; tree++ {
			at[v][tree] = vector()
			VMOVAPS(added, at[v][tree])
		}
	}
	loop(fmt.Sprint("steps", firstTree), n, groveTrees*stepWords, func(i Register) {
		VPADDB(one, added, added)
		for tree := firstTree; tree < firstTree+trees; tree++ {
			step := steps.Idx(i, 4).Offset(4 * stepWords * tree)
			plane, leaf, first := GP64(), vector(), vector()
			MOVL(step, plane.As32())
			VPBROADCASTD(step.Offset(4), leaf)
			VPBROADCASTD(step.Offset(8), first)
			for v := range vectors {
				split(planes[v].Idx(plane, 1), leaf, first, added, at[v][tree])
			}
		}
	})
	for v, rows := range vectors {
		leaves := pointer("leaves" + rows.block)
		for tree := firstTree; tree < firstTree+trees; tree++ {
			VMOVUPS(at[v][tree], leaves.Offset(64*tree+rows.offset))
		}
	}
}

func descendAVX512() {
	split := func(ranks Mem, leaf, first, added, at VecVirtual) {
		const lessOrEqual = 2
		right := K()
		VPCMPUB(U8(lessOrEqual), ranks, first, right)
		VPCMPEQB(leaf, at, right, right)
		VPBLENDMB(added, at, right, at)
	}
	function("descendAVX512", descend)
	eachStep(ZMM, 0, groveTrees, []rows{{}}, split)
	finish()
	function("descendTwoAVX512", "func(steps []uint32, planesA, planesB []byte, leavesA, leavesB *[8][64]byte)")
	eachStep(ZMM, 0, groveTrees, []rows{{block: "A"}, {block: "B"}}, split)
	finish()
}

// descendAVX2 takes signed ranks. Its registers hold half of the trees at a time.
func descendAVX2() {
	function("descendAVX2", descend)
	for _, firstTree := range []int{0, groveTrees / 2} {
		eachStep(YMM, firstTree, groveTrees/2, []rows{{}, {offset: 32}}, func(ranks Mem, leaf, first, added, at VecVirtual) {
			right := YMM()
			VPCMPGTB(ranks, first, right)
			VPOR(leaf, right, right) // a row that stays is sought in leaf 255, where none is before the last step
			VPCMPEQB(at, right, right)
			VPBLENDVB(right, added, at, at)
		})
	}
	finish()
}

// addLeavesAVX512 looks up each of the eight bytes of 64 leaf values at once, then interleaves them into float64s.
func addLeavesAVX512() {
	// Interleaving works within 16-byte lanes, so the rows go in permuted such that they come out in order.
	order := GLOBL("rowOrder", RODATA|NOPTR)
	for i := range 64 {
		DATA(i, U8(i%16/2*8+i/16*2+i%2))
	}
	function("addLeavesAVX512", "func(valueBytes *[8][8][64]byte, leaves *[8][64]byte, sums *[64]float64)")
	valueBytes, leaves, sums := pointer("valueBytes"), pointer("leaves"), pointer("sums")
	rowOrder := ZMM()
	VMOVUPS(order, rowOrder)
	var totals [8]VecVirtual
	for i := range totals {
		totals[i] = ZMM()
		VMOVUPD(sums.Offset(64*i), totals[i])
	}
	loop("trees", U32(64*groveTrees), 64, func(tree Register) {
		at := ZMM()
		VPERMB(leaves.Idx(tree, 1), rowOrder, at)
		var parts []VecVirtual
		for i := range 8 {
			parts = append(parts, ZMM())
			VPERMB(valueBytes.Idx(tree, 8).Offset(64*i), at, parts[i])
		}
		unpacks := [][2]func(...Op){{VPUNPCKLBW, VPUNPCKHBW}, {VPUNPCKLWD, VPUNPCKHWD}, {VPUNPCKLDQ, VPUNPCKHDQ}}
		for i, values := range interleave(parts, unpacks) {
			VADDPD(values, totals[i], totals[i])
		}
	})
	for i := range totals {
		VMOVUPD(totals[i], sums.Offset(64*i))
	}
	finish()
}

func interleave(parts []VecVirtual, unpacks [][2]func(...Op)) (wholes []VecVirtual) {
	if len(parts) == 1 {
		return parts
	}
	for _, unpack := range unpacks[0] {
		var wider []VecVirtual
		for i := 0; i < len(parts); i += 2 {
			wider = append(wider, ZMM())
			unpack(parts[i+1], parts[i], wider[i/2])
		}
		wholes = append(wholes, interleave(wider, unpacks[1:])...)
	}
	return wholes
}
