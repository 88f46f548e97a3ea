package main

import (
	"fmt"

	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

const notLessOrEqual = 0x16 // true for NaN

// rankAVX512 keeps the whole ladder in sixteen registers, and looks each level up by permutation.
func rankAVX512() {
	function("rankAVX512", "func(ladder *[256]float32, values []float32, ranks []byte)")
	ladder, ranks := pointer("ladder"), base("ranks")
	values, n := slice("values")
	var rungs [16]VecVirtual
	for i := range rungs {
		rungs[i] = ZMM()
		VMOVUPS(ladder.Offset(64*i), rungs[i])
	}
	one, all := splat(1, ZMM()), GP64()
	MOVQ(I32(-1), all)
	loop("values", n, 16, func(i Register) {
		left, limit, live := GP64(), GP64(), K()
		MOVQ(n, left)
		SUBQ(i, left)
		MOVQ(U32(16), limit)
		CMPQ(left, limit)
		CMOVQGT(limit, left)
		BZHIQ(left, all, left)
		KMOVW(left.As32(), live)
		value, at := ZMM(), ZMM()
		VMOVUPS_Z(values.Idx(i, 4), live, value)
		VMOVDQA32(one, at)
		var above []Register // at each level so far, which are the bits of at
		var lookUp func(rungs []VecVirtual, level int) VecVirtual
		lookUp = func(rungs []VecVirtual, level int) VecVirtual {
			cut := ZMM()
			switch half := len(rungs) / 2; half {
			case 0:
				VPERMPS(rungs[0], at, cut)
			case 1:
				VMOVDQA32(at, cut)
				VPERMI2PS(rungs[1], rungs[0], cut)
			default:
				VBLENDMPS(lookUp(rungs[half:], level+1), lookUp(rungs[:half], level+1), above[level], cut)
			}
			return cut
		}
		for level := range 8 {
			first, k := 1<<level/16, K()
			VCMPPS(U8(notLessOrEqual), lookUp(rungs[first:max(1, 2*first)], 0), value, k)
			VPADDD(at, at, at)
			VPADDD(one, at, k, at)
			above = append(above, k)
		}
		VPMOVDB(at, live, ranks.Idx(i, 1))
	})
	finish()
}

// rankAVX2 takes a multiple of 32 values, whose four searches hide each other's latency.
func rankAVX2() {
	function("rankAVX2", "func(ladder *[256]float32, values []float32, ranks []byte)")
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
