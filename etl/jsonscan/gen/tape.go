package main

import (
	. "github.com/mmcloughlin/avo/build"
	. "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The layout of a node, and the limit on nesting, as package jsonscan has them.
const (
	nodeKey   = 0
	nodeStart = 8
	nodeEnd   = 12
	nodeNext  = 16
	nodeBytes = 20
	maxDepth  = 200
)

// tape writes buildObject, which follows Parser.build label for label.
//
// The text ends with "}" and has an even number of quotes, so no string, number or white space can
// run past its end, and the offset needs checking only after a closing bracket.
type tape struct {
	text, size, i, quote    reg.Register
	nodes, node, full       reg.Register // the first, the next and the last usable node
	index, open, depth, end reg.GPVirtual
	c, scratch              reg.GPVirtual
	bias, limit             reg.VecVirtual // adding bias makes the digits the only bytes that are at most limit
}

func buildObject() {
	TEXT("buildObject", NOSPLIT, "func(text *byte, size int, quotes, nodes *uint32, room int) (used int)")
	Pragma("noescape")
	param := func(name string) reg.Register { return Load(Param(name), GP64()) }
	t := tape{text: param("text"), size: param("size"), quote: param("quotes"), nodes: param("nodes"), full: param("room"),
		i: GP64(), node: GP64(), index: GP64(), open: GP64(), depth: GP64(), end: GP64(), c: GP64(), scratch: GP64()}
	t.bias, t.limit = broadcast(0x80-'0', YMM()), broadcast(0x80+9, YMM())
	IMUL3Q(U8(nodeBytes), t.full, t.full)
	LEAQ(Mem{Base: t.nodes, Index: t.full, Scale: 1, Disp: -nodeBytes}, t.full)
	LEAQ(Mem{Base: t.nodes, Disp: nodeBytes}, t.node)
	MOVQ(U32(1), t.index)
	for _, zero := range []reg.Register{t.i, t.open, t.depth, t.end} {
		XORQ(zero, zero)
	}
	JMP(LabelRef("element"))
	t.member()
	t.value()
	t.number()
	t.containers()
	for _, label := range []string{"member", "colon", "value", "after", "first"} {
		t.space(label)
	}

	Label("fail")
	XORQ(t.index, t.index)
	Label("done")
	Store(t.index, Return("used"))
	VZEROUPPER()
	RET()
}

func (t tape) at(offset int) Mem    { return Mem{Base: t.text, Index: t.i, Scale: 1, Disp: offset} }
func (t tape) field(offset int) Mem { return Mem{Base: t.node, Disp: offset} }
func (t tape) offset() reg.Register { return t.i.(reg.GPVirtual).As32() }

// expect goes on if the next byte is c. Else it skips white space and starts again at the label.
func (t tape) expect(c byte, label string) {
	CMPB(t.at(0), U8(c))
	JNE(LabelRef(label + "Space"))
}

func (t tape) space(label string) {
	Label(label + "Space")
	for _, c := range []byte(" \n\r\t") {
		CMPB(t.at(0), U8(c))
		JEQ(LabelRef(label + "Skip"))
	}
	JMP(LabelRef("fail"))
	Label(label + "Skip")
	INCQ(t.i)
	JMP(LabelRef(label))
}

// skipString moves past the string that starts at the offset.
func (t tape) skipString() {
	MOVL(Mem{Base: t.quote, Disp: 4}, t.offset())
	ADDQ(U8(8), t.quote)
	INCQ(t.i)
}

func (t tape) advance() {
	ADDQ(U8(nodeBytes), t.node)
	CMPQ(t.node, t.full)
	JA(LabelRef("fail"))
}

// scalar ends a value and goes on to the next. Each kind has its own copy, which helps the processor to predict.
func (t tape) scalar() {
	INCQ(t.index)
	MOVL(t.offset(), t.field(nodeEnd))
	MOVL(t.index.As32(), t.field(nodeNext))
	t.advance()
	t.comma("after")
}

func (t tape) comma(otherwise string) {
	CMPB(t.at(0), U8(','))
	JNE(LabelRef(otherwise))
	INCQ(t.i)
	t.item()
}

func (t tape) item() {
	CMPB(t.end.As8(), U8('}'))
	JEQ(LabelRef("member"))
	JMP(LabelRef("element"))
}

func (t tape) member() {
	Label("element")
	MOVL(U32(0), t.field(nodeKey))
	MOVL(U32(1), t.field(nodeKey+4))
	JMP(LabelRef("value"))

	Label("member")
	t.expect('"', "member")
	MOVQ(Mem{Base: t.quote}, t.scratch)
	MOVQ(t.scratch, t.field(nodeKey))
	t.skipString()
	Label("colon")
	t.expect(':', "colon")
	INCQ(t.i)
}

func (t tape) value() {
	Label("value")
	MOVBLZX(t.at(0), t.c.As32())
	MOVL(t.offset(), t.field(nodeStart))
	CMPB(t.c.As8(), U8('"'))
	JNE(LabelRef("notString"))
	t.skipString()
	t.scalar()

	Label("notString")
	CMPB(t.c.As8(), U8('9'))
	JBE(LabelRef("number"))
	for _, word := range []string{"null", "false", "true"} {
		CMPB(t.c.As8(), U8(word[0]))
		JNE(LabelRef("not_" + word))
		ADDQ(U8(len(word)), t.i)
		CMPQ(t.i, t.size)
		JAE(LabelRef("fail"))
		last := word[len(word)-4:]
		CMPL(t.at(-4), U32(uint32(last[0])|uint32(last[1])<<8|uint32(last[2])<<16|uint32(last[3])<<24))
		JNE(LabelRef("fail"))
		t.scalar()
		Label("not_" + word)
	}
	JMP(LabelRef("container"))
}

// digits moves past one or more digits, 32 at a time except near the end of the text.
func (t tape) digits(label string) {
	isDigit := func() {
		MOVBLZX(t.at(0), t.c.As32())
		SUBL(U8('0'), t.c.As32())
		CMPL(t.c.As32(), U8(9))
	}
	isDigit()
	JA(LabelRef("fail"))
	Label(label)
	LEAQ(Mem{Base: t.i, Disp: 32}, t.c)
	CMPQ(t.c, t.size)
	JA(LabelRef(label + "Slowly"))
	shifted := YMM()
	VMOVDQU(t.at(0), shifted)
	VPADDB(t.bias, shifted, shifted)
	VPCMPGTB(t.limit, shifted, shifted)
	VPMOVMSKB(shifted, t.c.As32())
	TZCNTL(t.c.As32(), t.c.As32())
	LEAQ(Mem{Base: t.i, Index: t.c, Scale: 1}, t.i)
	JCS(LabelRef(label))
	JMP(LabelRef(label + "End"))
	Label(label + "Next")
	INCQ(t.i)
	Label(label + "Slowly")
	isDigit()
	JBE(LabelRef(label + "Next"))
	Label(label + "End")
}

// number leaves exponents, which are rare, to the portable code.
func (t tape) number() {
	Label("number")
	CMPB(t.c.As8(), U8('-'))
	JB(LabelRef("valueSpace"))
	JNE(LabelRef("unsigned"))
	INCQ(t.i)
	Label("unsigned")
	MOVQ(t.i, t.scratch)
	t.digits("whole")
	XORL(t.c.As32(), t.c.As32())
	CMPB(Mem{Base: t.text, Index: t.scratch, Scale: 1}, U8('0'))
	SETEQ(t.c.As8())
	NOTQ(t.scratch)
	ADDQ(t.i, t.scratch)
	IMULQ(t.c, t.scratch) // not 0 if digits follow a leading zero
	TESTQ(t.scratch, t.scratch)
	JNZ(LabelRef("fail"))
	CMPB(t.at(0), U8('.'))
	JNE(LabelRef("numberEnd"))
	INCQ(t.i)
	t.digits("fraction")
	Label("numberEnd")
	t.scalar()
}

func (t tape) containers() {
	nodeAt := func(index, address reg.GPVirtual) {
		LEAQ(Mem{Base: index, Index: index, Scale: 4}, address)
		LEAQ(Mem{Base: t.nodes, Index: address, Scale: 4}, address)
	}
	Label("container")
	LEAL(Mem{Base: t.c, Disp: 2}, t.end.As32())
	ORB(U8(0x20), t.c.As8())
	CMPB(t.c.As8(), U8('{'))
	JNE(LabelRef("fail"))
	INCQ(t.depth)
	CMPQ(t.depth, U32(maxDepth))
	JA(LabelRef("fail"))
	MOVL(t.open.As32(), t.field(nodeNext))
	MOVQ(t.index, t.open)
	INCQ(t.index)
	t.advance()
	INCQ(t.i)
	Label("first")
	CMPB(t.at(0), t.end.As8())
	JEQ(LabelRef("close"))
	CMPB(t.at(0), U8(' '))
	JBE(LabelRef("firstSpace"))
	t.item()

	Label("after")
	t.comma("notComma")
	Label("notComma")
	CMPB(t.at(0), t.end.As8())
	JNE(LabelRef("afterSpace"))
	Label("close")
	INCQ(t.i)
	nodeAt(t.open, t.scratch)
	MOVL(Mem{Base: t.scratch, Disp: nodeNext}, t.open.As32())
	MOVL(t.offset(), Mem{Base: t.scratch, Disp: nodeEnd})
	MOVL(t.index.As32(), Mem{Base: t.scratch, Disp: nodeNext})
	DECQ(t.depth)
	JZ(LabelRef("closed"))
	CMPQ(t.i, t.size)
	JAE(LabelRef("fail"))
	nodeAt(t.open, t.scratch)
	MOVL(Mem{Base: t.scratch, Disp: nodeStart}, t.scratch.As32())
	MOVBLZX(Mem{Base: t.text, Index: t.scratch, Scale: 1}, t.end.As32())
	ADDL(U8(2), t.end.As32())
	t.comma("notComma")

	Label("closed")
	CMPQ(t.i, t.size)
	JEQ(LabelRef("done"))
	JMP(LabelRef("fail"))
}
