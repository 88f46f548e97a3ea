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
	bytes                                                           int
	load                                                            func(from, mask, to Op)
	broadcast, permute, permute2, blend, compare, test, add, narrow func(...Op)
}

var (
	single = width{4, VMOVUPS_Z, VPBROADCASTD, VPERMPS, VPERMT2PS, VBLENDMPS, VCMPPS, VPTESTMD, VPADDD, VPMOVDB}
	double = width{8, VMOVUPD_Z, VPBROADCASTQ, VPERMPD, VPERMT2PD, VBLENDMPD, VCMPPD, VPTESTMQ, VPADDQ, VPMOVQB}
)

// rankAVX512 looks each level of the ladder up by permutation, which is far faster than gathering.
func rankAVX512(w width) {
	function(fmt.Sprintf("rank%dAVX512", 8*w.bytes), fmt.Sprintf("func(ladder *[256]float%d, values []float%[1]d, ranks []byte)", 8*w.bytes))
	ladder, ranks := pointer("ladder"), base("ranks")
	values, n := slice("values")
	const vectors = 4 // whose searches hide each other's latency
	lanes, all, bits := 64/w.bytes, GP64(), map[int]VecVirtual{}
	for _, bit := range []int{1, 2 * lanes, 4 * lanes, 8 * lanes} {
		r := GP64()
		MOVQ(U32(bit), r)
		bits[bit] = ZMM()
		w.broadcast(map[int]Register{4: r.As32(), 8: r}[w.bytes], bits[bit])
	}
	ones := bits[1]
	MOVQ(I32(-1), all)
	loop("values", n, vectors*lanes, func(i Register) {
		live, limit := GP64(), GP64()
		MOVQ(n, live)
		SUBQ(i, live)
		MOVQ(U32(64), limit)
		CMPQ(live, limit)
		CMOVQGT(limit, live)
		BZHIQ(live, all, live)
		liveIn := func(v int) Register {
			k := K()
			KMOVQ(live, k)
			KSHIFTRQ(U8(v*lanes), k, k)
			return k
		}
		var value, at [vectors]VecVirtual
		for v := range vectors {
			value[v], at[v] = ZMM(), ZMM()
			w.load(values.Idx(i, uint8(w.bytes)).Offset(64*v), liveIn(v), value[v])
			PREFETCHT0(values.Idx(i, uint8(w.bytes)).Offset(64*v + 1024))
			VMOVAPS(ones, at[v])
		}
		for level := range 8 {
			for v := range vectors {
				first, above := 1<<level/lanes, K()
				w.compare(U8(notLessOrEqual), w.lookUp(ladder.Offset(64*first), first, at[v], bits), value[v], above)
				w.add(at[v], at[v], at[v])
				w.add(ones, at[v], above, at[v])
			}
		}
		// Narrowing straight into memory under a mask is very slow on AMD processors.
		for v := range vectors {
			k, bytes := liveIn(v), XMM()
			if lanes == 8 {
				KMOVB(k, k)
			}
			w.narrow(at[v], bytes)
			VMOVDQU8(bytes, k, ranks.Idx(i, 1).Offset(lanes*v))
		}
	})
	finish()
}

// lookUp returns the entries that at names, in a table of the given number of vectors.
func (w width) lookUp(table Mem, vectors int, at VecVirtual, bits map[int]VecVirtual) VecVirtual {
	entries := ZMM()
	switch half := vectors / 2; half {
	case 0:
		w.permute(table, at, entries)
	case 1:
		VMOVUPS(table, entries)
		w.permute2(table.Offset(64), at, entries)
	default:
		low, high, isHigh := w.lookUp(table, half, at, bits), w.lookUp(table.Offset(64*half), half, at, bits), K()
		w.test(bits[half*64/w.bytes], at, isHigh)
		w.blend(high, low, isHigh, low)
		return low
	}
	return entries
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
