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
