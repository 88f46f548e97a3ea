package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const notLessOrEqual = 0x16 // true for NaN

// width is the instructions for one size of float, and for integers of that size.
type width struct {
	bytes                                                     int
	load                                                      func(from, mask, to Op)
	broadcast, permute, permute2, blend, compare, add, narrow func(...Op)
}

var (
	single = width{4, VMOVUPS_Z, VPBROADCASTD, VPERMPS, VPERMI2PS, VBLENDMPS, VCMPPS, VPADDD, VPMOVDB}
	double = width{8, VMOVUPD_Z, VPBROADCASTQ, VPERMPD, VPERMI2PD, VBLENDMPD, VCMPPD, VPADDQ, VPMOVQB}
)

// rankAVX512 looks each level of the ladder up by permutation, which is far faster than gathering.
func rankAVX512(w width) {
	function(fmt.Sprintf("rank%dAVX512", 8*w.bytes), fmt.Sprintf("func(ladder *[256]float%d, values []float%[1]d, ranks []byte)", 8*w.bytes))
	ladder, ranks := pointer("ladder"), base("ranks")
	values, n := slice("values")
	lanes, one, all := 64/w.bytes, splat(1, XMM()), GP64()
	ones := ZMM()
	VPSRLDQ(U8(12), one, one)
	w.broadcast(one, ones)
	MOVQ(I32(-1), all)
	loop("values", n, lanes, func(i Register) {
		left, limit, live := GP64(), GP64(), K()
		MOVQ(n, left)
		SUBQ(i, left)
		MOVQ(U32(lanes), limit)
		CMPQ(left, limit)
		CMOVQGT(limit, left)
		BZHIQ(left, all, left)
		KMOVW(left.As32(), live)
		value, at := ZMM(), ZMM()
		w.load(values.Idx(i, uint8(w.bytes)), live, value)
		VMOVAPS(ones, at)
		var above []Register // at each level so far, which are the bits of at
		var lookUp func(first, vectors, level int) VecVirtual
		lookUp = func(first, vectors, level int) VecVirtual {
			cut := ZMM()
			switch half := vectors / 2; half {
			case 0:
				w.permute(ladder.Offset(64*first), at, cut)
			case 1:
				low := ZMM()
				VMOVUPS(ladder.Offset(64*first), low)
				VMOVAPS(at, cut)
				w.permute2(ladder.Offset(64*first+64), low, cut)
			default:
				w.blend(lookUp(first+half, half, level+1), lookUp(first, half, level+1), above[level], cut)
			}
			return cut
		}
		for level := range 8 {
			first, k := 1<<level/lanes, K()
			w.compare(U8(notLessOrEqual), lookUp(first, first, 0), value, k)
			w.add(at, at, at)
			w.add(ones, at, k, at)
			above = append(above, k)
		}
		w.narrow(at, live, ranks.Idx(i, 1))
	})
	finish()
}

// rankAVX2 takes a multiple of 32 values, whose four searches hide each other's latency.
func rankAVX2() {
	function("rank32AVX2", "func(ladder *[256]float32, values []float32, ranks []byte)")
	ladder, ranks := pointer("ladder"), base("ranks")
	values, n := slice("values")
	loop("values", n, 32, func(i Register) {
		var at [4]VecVirtual
		for v := range at {
			at[v] = splat(1, YMM())
		}
		for level := range 8 {
			Comment(fmt.Sprint("level ", level))
			for v := range at {
				cut := YMM()
				if level < 4 {
					VPERMPS(ladder.Offset(level/3*32), at[v], cut)
				} else {
					all := YMM()
					VPCMPEQD(at[v], at[v], all)
					VPXOR(at[v], at[v], cut)
					VGATHERDPS(all, ladder.Idx(at[v], 4), cut)
				}
				const notGreaterOrEqual = 0x19
				VCMPPS(U8(notGreaterOrEqual), values.Idx(i, 4).Offset(32*v), cut, cut)
				VPADDD(at[v], at[v], at[v])
				VPSUBD(cut, at[v], at[v])
			}
		}
		low := splat(0xff, YMM())
		for v := range at {
			high := XMM()
			VPAND(low, at[v], at[v])
			VEXTRACTI128(U8(1), at[v], high)
			VPACKUSDW(high, at[v].AsX(), high)
			VPACKUSWB(high, high, high)
			VMOVQ(high, ranks.Idx(i, 1).Offset(8*v))
		}
	})
	finish()
}
