package main

import (
	"math"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func splatFloat(x float32) VecVirtual { return splat(math.Float32bits(x), YMM()) }

func expAVX2() {
	function("expAVX2", "func(values []float32, series *[7]float32)")
	values, n := slice("values")
	series := pointer("series")
	var terms [7]VecVirtual
	for i := range terms {
		terms[i] = YMM()
		VBROADCASTSS(series.Offset(4*i), terms[i])
	}
	low, high, log2e := splatFloat(-60), splatFloat(60), splatFloat(math.Log2E)
	loop("values", n, 8, func(i Register) {
		x, whole, sum := YMM(), YMM(), YMM()
		VMAXPS(values.Idx(i, 4), low, x)
		VMINPS(x, high, x)
		VMULPS(log2e, x, x)
		VCVTPS2DQ(x, whole)
		VCVTDQ2PS(whole, sum)
		VSUBPS(sum, x, x)
		VMOVAPS(terms[0], sum)
		for _, term := range terms[1:] {
			VMULPS(x, sum, sum)
			VADDPS(term, sum, sum)
		}
		VPSLLD(U8(23), whole, whole)
		VPADDD(whole, sum, sum)
		VMOVUPS(sum, values.Idx(i, 4))
	})
	finish()
}

// countBelowAVX2 reads and writes up to the next multiple of 32 keys.
func countBelowAVX2() {
	function("countBelowAVX2", "func(keys []int32, counts []int32)")
	keys, n := slice("keys")
	counts := base("counts")
	loop("blocks", n, 32, func(i Register) {
		var own, below [4]VecVirtual
		for v := range own {
			own[v], below[v] = YMM(), YMM()
			VMOVDQU(keys.Idx(i, 4).Offset(32*v), own[v])
			VPXOR(own[v], own[v], below[v])
		}
		loop("others", n, 1, func(j Register) {
			other := YMM()
			VPBROADCASTD(keys.Idx(j, 4), other)
			for v := range own {
				greater := YMM()
				VPCMPGTD(other, own[v], greater)
				VPSUBD(greater, below[v], below[v])
			}
		})
		for v := range own {
			VMOVDQU(below[v], counts.Idx(i, 4).Offset(32*v))
		}
	})
	finish()
}

// The fields of a block of eight documents, as offsets.
const (
	gain = 32 * iota
	discount
	score
	strength
	slope
	curve
	blockSize
)

func pullAVX2() {
	function("pullAVX2", "func(blocks *float32, count int, leaders []int32, closest float32, pulls *[8]float32)")
	blocks, size := pointer("blocks"), Load(Param("count"), GP64())
	IMUL3Q(U32(blockSize), size, size)
	leaders, n := slice("leaders")
	closest, magnitude, one, pulls := splatParam("closest", VBROADCASTSS), splat(math.MaxInt32, YMM()), splatFloat(1), splat(0, YMM())
	loop("leaders", n, 1, func(i Register) {
		at, lane, ownGain := GP64(), GP64(), GP32()
		MOVL(leaders.Idx(i, 4), at.As32())
		MOVQ(at, lane)
		SHRQ(U8(3), at)
		ANDQ(U8(7), lane)
		IMUL3Q(U32(blockSize), at, at)
		ADDQ(blocks.Base, at)
		leader := Mem{Base: at, Index: lane, Scale: 4}
		own := map[int]VecVirtual{}
		for _, field := range []int{gain, discount, score, strength} {
			own[field] = YMM()
			VBROADCASTSS(leader.Offset(field), own[field])
		}
		MOVL(leader.Offset(gain), ownGain)
		slopes, curves := YMM(), YMM()
		VPXOR(one, one, slopes)
		VPXOR(one, one, curves)
		loop("blocks", size, blockSize, func(j Register) {
			block := blocks.Idx(j, 1)
			Comment("Gains descend, so a block that starts and ends with the leader's has no other.")
			CMPL(ownGain, block.Offset(gain))
			JNE(LabelRef("pull"))
			CMPL(ownGain, block.Offset(gain+28))
			JE(LabelRef("next"))
			Label("pull")
			better, change, gap, share, worse, rest := YMM(), YMM(), YMM(), YMM(), YMM(), YMM()
			VSUBPS(block.Offset(gain), own[gain], better)
			VMINPS(block.Offset(discount), own[discount], change)
			VSUBPS(change, own[discount], change)
			VMULPS(better, change, change)
			VSUBPS(block.Offset(score), own[score], gap)
			VANDPS(magnitude, gap, gap)
			VADDPS(closest, gap, gap)
			VMOVUPS(block.Offset(strength), rest)
			VADDPS(rest, own[strength], share)
			VMULPS(gap, share, share)
			VDIVPS(share, one, share)
			VBLENDVPS(better, own[strength], rest, worse)
			VBLENDVPS(better, rest, own[strength], rest)
			VMULPS(share, worse, worse)
			VMULPS(worse, change, change)
			VMULPS(share, rest, rest)
			VMULPS(gap, rest, rest)
			VADDPS(change, slopes, slopes)
			VADDPS(block.Offset(slope), change, gap)
			VMOVUPS(gap, block.Offset(slope))
			VANDPS(magnitude, change, change)
			VADDPS(change, pulls, pulls)
			VMULPS(change, rest, rest)
			VADDPS(rest, curves, curves)
			VADDPS(block.Offset(curve), rest, rest)
			VMOVUPS(rest, block.Offset(curve))
			Label("next")
		})
		total, old := XMM(), XMM()
		VHADDPS(curves, slopes, slopes)
		VHADDPS(slopes, slopes, slopes)
		VEXTRACTF128(U8(1), slopes, total)
		VADDPS(slopes.AsX(), total, total)
		VMOVSS(leader.Offset(slope), old)
		VSUBSS(total, old, old)
		VMOVSS(old, leader.Offset(slope))
		VMOVSHDUP(total, total)
		VADDSS(leader.Offset(curve), total, total)
		VMOVSS(total, leader.Offset(curve))
	})
	VMOVUPS(pulls, pointer("pulls"))
	finish()
}
