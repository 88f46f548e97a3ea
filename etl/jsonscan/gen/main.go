// Command gen writes the vector kernels of package jsonscan.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// instructionSet is what differs between the kernels.
type instructionSet interface {
	// load reads a block of 64 bytes.
	load(data reg.Register)
	// equal and control set a bit of mask for each byte of the block that is c, or is below a space.
	equal(c byte, mask reg.GPVirtual)
	control(mask reg.GPVirtual)
	// flatten writes offset plus the position of each of mask's count bits to out.
	flatten(mask, count reg.GPVirtual, offset, out reg.Register)
}

func main() {
	ConstraintExpr("!purego")
	kernel("scanAVX2", newAVX2)
	kernel("scanAVX512", newAVX512)
	buildObject()
	Generate()
}

func kernel(name string, start func() instructionSet) {
	TEXT(name, NOSPLIT, "func(data *byte, blocks, offset, escaped int, quotes, suspects *uint32) (nQuotes, nSuspects, nextEscaped int)")
	Pragma("noescape")
	param := func(name string) reg.Register { return Load(Param(name), GP64()) }
	data, blocks, offset, carry := param("data"), param("blocks"), param("offset"), param("escaped")
	quotes, suspects := param("quotes"), param("suspects")
	odd := GP64()
	MOVQ(U64(0xAAAAAAAAAAAAAAAA), odd)
	set := start()

	Label("block")
	PREFETCHT0(Mem{Base: data, Disp: 2048}) // another core may have read the text from the file
	set.load(data)
	backslash, escaped, quote, other := GP64(), GP64(), GP64(), GP64()
	set.equal('\\', backslash)
	Comment("A subtraction carries through each run of backslashes, which tells odd runs from even ones.")
	ANDNQ(backslash, carry, other)
	LEAQ(Mem{Base: other, Index: other, Scale: 1}, escaped)
	ORQ(odd, escaped)
	SUBQ(other, escaped)
	XORQ(odd, escaped)
	MOVQ(backslash, other)
	ORQ(carry, other)
	ANDQ(escaped, backslash)
	SHRQ(U8(63), backslash)
	MOVQ(backslash, carry)
	XORQ(other, escaped)

	set.equal('"', quote)
	set.equal('/', other)
	ORQ(quote, other)
	ANDNQ(quote, escaped, quote)
	ANDNQ(escaped, other, escaped)
	set.control(other)
	ORQ(other, escaped)
	JZ(LabelRef("quotes"))
	Label("suspect")
	writeLowest(escaped, offset, Mem{Base: suspects})
	LEAQ(Mem{Base: suspects, Disp: 4}, suspects)
	JNZ(LabelRef("suspect"))

	Label("quotes")
	count := GP64()
	POPCNTQ(quote, count)
	set.flatten(quote, count, offset, quotes)
	LEAQ(Mem{Base: quotes, Index: count, Scale: 4}, quotes)
	ADDQ(U8(64), data)
	ADDQ(U8(64), offset)
	DECQ(blocks)
	JNZ(LabelRef("block"))

	written := func(cursor reg.Register, list, result string) {
		SUBQ(param(list), cursor)
		SHRQ(U8(2), cursor)
		Store(cursor, Return(result))
	}
	written(quotes, "quotes", "nQuotes")
	written(suspects, "suspects", "nSuspects")
	Store(carry, Return("nextEscaped"))
	VZEROUPPER()
	RET()
}

// writeLowest writes the offset of mask's lowest bit and clears it. The zero flag tells whether that was the last.
func writeLowest(mask reg.GPVirtual, offset reg.Register, out Mem) {
	position := GP64()
	TZCNTQ(mask, position)
	ADDQ(offset, position)
	MOVL(position.As32(), out)
	BLSRQ(mask, mask)
}

const lastControl = ' ' - 1

// broadcasts fills a vector with each of the bytes that a kernel compares with.
func broadcasts(vector func() reg.VecVirtual) map[byte]reg.VecVirtual {
	filled := map[byte]reg.VecVirtual{}
	for _, c := range []byte{'\\', '"', '/', lastControl} {
		filled[c] = broadcast(c, vector())
	}
	return filled
}

func broadcast(c byte, vector reg.VecVirtual) reg.VecVirtual {
	scalar := GP32()
	MOVL(U32(c), scalar)
	VMOVD(scalar, vector.AsX())
	VPBROADCASTB(vector.AsX(), vector)
	return vector
}

type avx2 struct {
	filled map[byte]reg.VecVirtual
	halves [2]reg.VecVirtual
}

func newAVX2() instructionSet { return avx2{broadcasts(YMM), [2]reg.VecVirtual{YMM(), YMM()}} }

func (s avx2) load(data reg.Register) {
	for i, half := range s.halves {
		VMOVDQU(Mem{Base: data, Disp: 32 * i}, half)
	}
}

func (s avx2) compare(mask reg.GPVirtual, test func(half, result reg.VecVirtual)) {
	high := GP64()
	for i, bits := range []reg.GPVirtual{mask, high} {
		result := YMM()
		test(s.halves[i], result)
		VPMOVMSKB(result, bits.As32())
	}
	SHLQ(U8(32), high)
	ORQ(high, mask)
}

func (s avx2) equal(c byte, mask reg.GPVirtual) {
	s.compare(mask, func(half, result reg.VecVirtual) { VPCMPEQB(s.filled[c], half, result) })
}

func (s avx2) control(mask reg.GPVirtual) {
	s.compare(mask, func(half, result reg.VecVirtual) {
		VPMINUB(s.filled[lastControl], half, result)
		VPCMPEQB(half, result, result)
	})
}

func (avx2) flatten(mask, _ reg.GPVirtual, offset, out reg.Register) {
	const unrolled = 12 // more than most blocks hold, so the branch is easy to predict
	cursor := GP64()
	MOVQ(out, cursor)
	Label("flatten")
	for i := range unrolled {
		writeLowest(mask, offset, Mem{Base: cursor, Disp: 4 * i})
	}
	LEAQ(Mem{Base: cursor, Disp: 4 * unrolled}, cursor)
	JNZ(LabelRef("flatten"))
}

type avx512 struct {
	filled           map[byte]reg.VecVirtual
	block, positions reg.VecVirtual
}

func newAVX512() instructionSet {
	table := GLOBL("positions", RODATA|NOPTR)
	for i := range 8 {
		DATA(8*i, U64(0x0706050403020100+0x0808080808080808*uint64(i)))
	}
	s := avx512{broadcasts(ZMM), ZMM(), ZMM()}
	VMOVDQU64(table, s.positions)
	return s
}

func (s avx512) load(data reg.Register) { VMOVDQU64(Mem{Base: data}, s.block) }

func (s avx512) equal(c byte, mask reg.GPVirtual) {
	bits := K()
	VPCMPEQB(s.filled[c], s.block, bits)
	KMOVQ(bits, mask)
}

func (s avx512) control(mask reg.GPVirtual) {
	const lessOrEqual = 2
	bits := K()
	VPCMPUB(U8(lessOrEqual), s.filled[lastControl], s.block, bits)
	KMOVQ(bits, mask)
}

func (s avx512) flatten(mask, count reg.GPVirtual, offset, out reg.Register) {
	bits, packed, base, wide := K(), ZMM(), ZMM(), ZMM()
	KMOVQ(mask, bits)
	VPCOMPRESSB_Z(s.positions, bits, packed)
	VPBROADCASTD(offset.(reg.GPVirtual).As32(), base)
	for quarter := range 4 {
		if quarter > 0 {
			VALIGND(U8(4), packed, packed, packed)
		}
		VPMOVZXBD(packed.AsX(), wide)
		VPADDD(base, wide, wide)
		VMOVDQU32(wide, Mem{Base: out, Disp: 64 * quarter})
		if quarter == 0 {
			CMPQ(count, U8(16))
			JBE(LabelRef("flattened"))
		}
	}
	Label("flattened")
}
