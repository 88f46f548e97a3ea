//go:build !purego

package jsonscan

import (
	"slices"
	"unsafe"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C gen . -out ../kernel_amd64.s -stubs ../kernel_amd64.go -pkg jsonscan

const (
	blockBytes = 64
	// strideBytes is how much a kernel scans at once, so that the lists grow with the marks and not with the text.
	strideBytes = 256 * blockBytes
)

// kernel scans whole blocks, which start at the given offset of the text. It may write a block's worth of
// offsets past those that it reports. escaped is 1 when a backslash escapes the first byte.
type kernel func(data *byte, blocks, offset, escaped int, quotes, suspects *uint32) (nQuotes, nSuspects, nextEscaped int)

var (
	hasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasBMI1 && cpu.X86.HasPOPCNT
	hasAVX512 = hasAVX2 && cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VBMI2
)

// buildQuickly does the work of build for one valid object. It declines anything else, and a record with more values than any before.
func (p *Parser) buildQuickly() bool {
	text, nodes := p.text, p.nodes[:cap(p.nodes)]
	if !hasAVX2 || len(nodes) < 2 || len(p.quotes) == 0 || len(p.quotes)%2 == 1 || text[0] != '{' || text[len(text)-1] != '}' {
		return false
	}
	used := buildObject(unsafe.StringData(text), len(text), &p.quotes[0], &nodes[0].key, len(nodes))
	nodes[0], p.nodes = node{next: uint32(used)}, nodes[:used]
	return used > 0
}

func (m *marks) find(text string) {
	switch {
	case hasAVX512:
		m.findWith(scanAVX512, text)
	case hasAVX2:
		m.findWith(scanAVX2, text)
	default:
		m.findPortable(text)
	}
}

func (m *marks) findWith(scan kernel, text string) {
	m.quotes, m.suspects = m.quotes[:0], m.suspects[:0]
	for offset, escaped := 0, 0; offset < len(text); {
		data, size := unsafe.StringData(text[offset:]), min(len(text)-offset, strideBytes)&^(blockBytes-1)
		if size == 0 {
			copy(m.tail[copy(m.tail[:], text[offset:]):], padding)
			data, size = &m.tail[0], blockBytes
		}
		quotes, suspects := slices.Grow(m.quotes, size+blockBytes), slices.Grow(m.suspects, size+blockBytes)
		var nQuotes, nSuspects int
		nQuotes, nSuspects, escaped = scan(data, size/blockBytes, offset, escaped, end(quotes), end(suspects))
		m.quotes, m.suspects = quotes[:len(quotes)+nQuotes], suspects[:len(suspects)+nSuspects]
		offset += size
	}
}

// padding fills the last block. A slash is never marked, even after a backslash.
const padding = "////////////////////////////////////////////////////////////////"

func end(list []uint32) *uint32 { return &list[:len(list)+1][len(list)] }
