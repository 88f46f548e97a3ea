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

// eachStep runs the steps of all trees on one vector of rows, at the given offset in each of the named blocks.
func eachStep(vector func() VecVirtual, offset int, blocks []string, split func(ranks Mem, leaf, first, added, at VecVirtual)) {
	steps, n := slice("steps")
	one, added := splat(0x01010101, vector()), splat(0, vector())
	planes, at := make([]Mem, len(blocks)), make([][groveTrees]VecVirtual, len(blocks))
	for b, name := range blocks {
		planes[b] = base("planes" + name)
		for tree := range groveTrees {
			at[b][tree] = vector()
			VMOVAPS(added, at[b][tree])
		}
	}
	loop(fmt.Sprint("steps", offset), n, groveTrees*stepWords, func(i Register) {
		VPADDB(one, added, added)
		for tree := range groveTrees {
			step := steps.Idx(i, 4).Offset(4 * stepWords * tree)
			plane, leaf, first := GP64(), vector(), vector()
			MOVL(step, plane.As32())
			VPBROADCASTD(step.Offset(4), leaf)
			VPBROADCASTD(step.Offset(8), first)
			for b := range blocks {
				split(planes[b].Idx(plane, 1).Offset(offset), leaf, first, added, at[b][tree])
			}
		}
	})
	for b, name := range blocks {
		leaves := pointer("leaves" + name)
		for tree := range groveTrees {
			VMOVUPS(at[b][tree], leaves.Offset(64*tree+offset))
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
	eachStep(ZMM, 0, []string{""}, split)
	finish()
	function("descendTwoAVX512", "func(steps []uint32, planesA, planesB []byte, leavesA, leavesB *[8][64]byte)")
	eachStep(ZMM, 0, []string{"A", "B"}, split)
	finish()
}

func descendAVX2() {
	function("descendAVX2", descend)
	for _, offset := range []int{0, 32} {
		eachStep(YMM, offset, []string{""}, func(ranks Mem, leaf, first, added, at VecVirtual) {
			right := YMM()
			VPMINUB(ranks, first, right)
			VPCMPEQB(first, right, right)
			VPAND(added, right, right)
			VPCMPEQB(at, leaf, leaf)
			VPAND(leaf, right, right)
			VPMAXUB(right, at, at) // the added leaf has the highest number so far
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
