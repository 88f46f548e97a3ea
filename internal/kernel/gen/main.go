// Command gen writes package kernel's assembly. It is a module of its own so that tweetloc does not depend on avo.
package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

func main() {
	ConstraintExpr("!purego")
	rankAVX512(single)
	rankAVX512(double)
	rankAVX2("rank32AVX2", 0)
	rankAVX2("rankFew32AVX2", 4)
	descendAVX512()
	descendAVX2()
	addLeavesAVX512()
	histogram()
	partitionAVX512()
	bestSplitAVX2()
	expAVX2()
	countBelowAVX2()
	pullAVX2()
	Generate()
}

func function(name, signature string) {
	TEXT(name, NOSPLIT, signature)
	Pragma("noescape")
}

func pointer(name string) Mem { return Mem{Base: Load(Param(name), GP64())} }

func slice(name string) (Mem, Register) {
	return base(name), Load(Param(name).Len(), GP64())
}

func base(name string) Mem { return Mem{Base: Load(Param(name).Base(), GP64())} }

func zeroed() Register {
	r := GP64()
	XORQ(r, r)
	return r
}

// loop emits: for i := 0; i < n; i += step { body(i) }.
func loop(name string, n Op, step int, body func(i Register)) {
	i := zeroed()
	JMP(LabelRef(name + "_test"))
	Label(name)
	body(i)
	ADDQ(U32(step), i)
	Label(name + "_test")
	CMPQ(i, n)
	JL(LabelRef(name))
}

// splat fills a vector with a 32-bit constant.
func splat(bits uint32, v VecVirtual) VecVirtual {
	r, x := GP32(), XMM()
	MOVL(U32(bits), r)
	VMOVD(r, x)
	VPBROADCASTD(x, v)
	return v
}

func splatParam(name string, broadcast func(...Op)) VecVirtual {
	argument, _ := Param(name).Resolve()
	v := YMM()
	broadcast(argument.Addr, v)
	return v
}

func finish() {
	VZEROUPPER()
	RET()
}
