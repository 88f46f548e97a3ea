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

// lookUpAVX2 is lookUp for float32, which beats a gather in tables of up to four vectors.
func lookUpAVX2(table Mem, vectors int, at VecVirtual) VecVirtual {
	entries, half := YMM(), vectors/2
	if half == 0 {
		VPERMPS(table, at, entries)
		return entries
	}
	low, high := lookUpAVX2(table, half, at), lookUpAVX2(table.Offset(32*half), half, at)
	VPSLLD(U8(29-half), at, entries) // brings the bit that is worth 8*half to the sign
	VBLENDVPS(entries, high, low, entries)
	return entries
}

// rankAVX2 takes a multiple of 32 values, whose four searches hide each other's latency.
// They start at the first entry of the given level, so that entry's parent must be infinite.
func rankAVX2(name string, firstLevel int) {
	function(name, "func(ladder *[256]float32, values []float32, ranks []byte)")
	ladder, ranks := pointer("ladder"), base("ranks")
	values, n := slice("values")
	loop("values", n, 32, func(i Register) {
		const notGreaterOrEqual, unordered = 0x19, 0x03
		var value, at [4]VecVirtual // at counts from the level's first entry
		for v := range at {
			value[v], at[v] = YMM(), YMM()
			VMOVUPS(values.Idx(i, 4).Offset(32*v), value[v])
			VPXOR(value[v], value[v], at[v])
		}
		for level := firstLevel; level < 8; level++ {
			Comment(fmt.Sprint("level ", level))
			for v := range at {
				cut, entries := YMM(), ladder.Offset(4<<level)
				if vectors := 1 << (level - firstLevel) / 8; vectors <= 4 {
					cut = lookUpAVX2(entries, vectors, at[v])
				} else {
					all := YMM()
					VPCMPEQD(at[v], at[v], all)
					VPXOR(at[v], at[v], cut)
					VGATHERDPS(all, entries.Idx(at[v], 4), cut)
				}
				VCMPPS(U8(notGreaterOrEqual), value[v], cut, cut)
				VPADDD(at[v], at[v], at[v])
				VPSUBD(cut, at[v], at[v])
			}
		}
		for v := range at {
			missing, high := YMM(), XMM()
			VCMPPS(U8(unordered), value[v], value[v], missing)
			VPSRLD(U8(24), missing, missing)
			VPOR(missing, at[v], at[v])
			VEXTRACTI128(U8(1), at[v], high)
			VPACKUSDW(high, at[v].AsX(), high)
			VPACKUSWB(high, high, high)
			VMOVQ(high, ranks.Idx(i, 1).Offset(8*v))
		}
	})
	finish()
}
