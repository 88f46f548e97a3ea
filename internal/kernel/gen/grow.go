package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

// histogram is scalar code for up to 16 tables. What it has over Go is that it prefetches the rows to come.
func histogram() {
	const maxTables, ahead = 16, 24
	function("histogramAMD64", "func(tables [][256]int64, codes []byte, width int, rows []uint32, count int, values []int64)")
	tables, used := slice("tables")
	rows, last := slice("rows")
	DECQ(last)
	codes, values := base("codes"), base("values")
	width, count := Load(Param("width"), GP64()), Load(Param("count"), GP64())
	loop("rows", count, 1, func(i Register) {
		row, value := GP64(), GP64()
		LEAQ(Mem{Base: i, Disp: ahead}, row)
		CMPQ(row, last)
		CMOVQGT(last, row)
		MOVL(rows.Idx(row, 4), row.As32())
		PREFETCHT0(values.Idx(row, 8))
		IMULQ(width, row)
		PREFETCHT0(codes.Idx(row, 1).Offset(maxTables - 1))

		MOVL(rows.Idx(i, 4), row.As32())
		MOVQ(values.Idx(row, 8), value)
		IMULQ(width, row)
		ADDQ(codes.Base, row)
		for table := range maxTables {
			code := GP64()
			MOVBLZX(Mem{Base: row, Disp: table}, code.As32())
			ADDQ(value, tables.Idx(code, 8).Offset(256*8*table))
			if table+1 < maxTables {
				CMPQ(used, U8(table+1))
				JE(LabelRef("next"))
			}
		}
		Label("next")
	})
	RET()
}

func bestSplitAVX2() {
	halves := GLOBL("halves", RODATA|NOPTR) // the curves of four sums, then their slopes
	for i, from := range []uint32{0, 2, 4, 6, 1, 3, 5, 7} {
		DATA(4*i, U32(from))
	}
	four := GLOBL("four", RODATA|NOPTR)
	DATA(0, F64(4))
	function("bestSplitAVX2", "func(lefts []int64, extra int64, total int64, minCurve float64, l2 float64, best *[2][4]float64)")
	lefts, n := slice("lefts")
	extra, total, minCurve, l2 := splatParam("extra", VPBROADCASTQ), splatParam("total", VPBROADCASTQ), splatParam("minCurve", VPBROADCASTQ), splatParam("l2", VPBROADCASTQ)
	order, step, best, found, at := YMM(), YMM(), splat(0, YMM()), splat(0, YMM()), splat(0, YMM())
	VMOVDQU(halves, order)
	VBROADCASTSD(four, step)
	loop("sums", n, 4, func(i Register) {
		const greaterOrEqual, greater = 0x1d, 0x1e
		slopes, curves := [2]VecVirtual{YMM(), YMM()}, [2]VecVirtual{YMM(), YMM()}
		VPADDQ(lefts.Idx(i, 8), extra, slopes[0])
		VPERMD(slopes[0], order, slopes[0])
		VPERMD(total, order, slopes[1])
		VPSUBD(slopes[0], slopes[1], slopes[1])
		for side := range 2 {
			VCVTDQ2PD(slopes[side].AsX(), curves[side])
			VEXTRACTI128(U8(1), slopes[side], slopes[side].AsX())
			VCVTDQ2PD(slopes[side].AsX(), slopes[side])
			VMULPD(slopes[side], slopes[side], slopes[side])
		}
		allowed, merit := YMM(), slopes[0]
		VMINPD(curves[0], curves[1], allowed)
		VCMPPD(U8(greaterOrEqual), minCurve, allowed, allowed)
		for side := range 2 {
			VADDPD(l2, curves[side], curves[side])
			VMULPD(curves[side], slopes[1-side], slopes[1-side])
		}
		VADDPD(slopes[1], merit, merit)
		VMULPD(curves[1], curves[0], curves[0])
		VDIVPD(curves[0], merit, merit)
		VANDPD(allowed, merit, merit)
		VCMPPD(U8(greater), best, merit, allowed)
		VMAXPD(merit, best, best)
		VBLENDVPD(allowed, at, found, found)
		VADDPD(step, at, at)
	})
	result := pointer("best")
	VMOVUPD(best, result)
	VMOVUPD(found, result.Offset(32))
	finish()
}

// partitionAVX512 takes a multiple of 16 rows, and reads three bytes past their codes.
func partitionAVX512() {
	function("partitionAVX512", "func(rows []uint32, spare []uint32, codes []byte, right *[256]byte) (lefts int)")
	rows, n := slice("rows")
	spare, codes, right := base("spare"), base("codes"), pointer("right")
	var sides [4]VecVirtual
	for i := range sides {
		sides[i] = ZMM()
		VMOVDQU32(right.Offset(64*i), sides[i])
	}
	lefts, rights, one, high := zeroed(), zeroed(), splat(1, ZMM()), splat(128, ZMM())
	loop("rows", n, 16, func(i Register) {
		row, code, upper, packed, all, isUpper, goesRight, goesLeft := ZMM(), ZMM(), ZMM(), ZMM(), K(), K(), K(), K()
		VMOVDQU32(rows.Idx(i, 4), row)
		VPXORD(one, one, code)
		VPCMPEQD(one, one, all)
		VPGATHERDD(codes.Idx(row, 1), all, code)
		VPTESTMD(high, code, isUpper)
		VMOVDQA32(code, upper)
		VPERMI2B(sides[1], sides[0], code)
		VPERMI2B(sides[3], sides[2], upper)
		VMOVDQA32(upper, isUpper, code)
		VPTESTMD(one, code, goesRight)
		KNOTW(goesRight, goesLeft)
		for _, side := range []struct {
			mask, count Register
			to          Mem
		}{{goesLeft, lefts, rows}, {goesRight, rights, spare}} {
			moved := GP64()
			VPCOMPRESSD_Z(row, side.mask, packed)
			VMOVDQU32(packed, side.to.Idx(side.count, 4))
			KMOVW(side.mask, moved.As32())
			POPCNTL(moved.As32(), moved.As32())
			ADDQ(moved, side.count)
		}
	})
	Store(lefts, Return("lefts"))
	finish()
}
