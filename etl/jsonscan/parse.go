// Package jsonscan validates JSON and finds its values without decoding them, which suits
// records of which only a few fields are wanted. It also cuts a file of any size into records.
//
// It is here for speed alone. goccy/go-json, the fastest library that validates, measures about half as fast
// on tweets, which leaves an ingest of JSON lines short of twice DuckDB's speed.
//
// A record is parsed in two passes: a vector kernel lists its quotes, and a loop that jumps
// from quote to quote checks the grammar and notes where each value lies.
package jsonscan

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// maxDepth is the deepest nesting of arrays and objects in a record.
const maxDepth = 200

var (
	errTooDeep = fmt.Errorf("JSON is nested more than %d deep", maxDepth)
	errTorn    = errors.New("JSON ends too early")
)

// node is where one value lies in the text. Nodes are in the text's order.
type node struct {
	key, keyEnd uint32 // the offsets of the quotes; 0 and 1 in an array
	start, end  uint32
	next        uint32 // the first node after this value's own; while a container is open, its parent
}

// Parser holds the memory that parsing needs. Its zero value is ready for use.
type Parser struct {
	marks
	text      string
	nodes     []node
	unescaped []byte
}

// Parse validates text, which holds one JSON value and perhaps more objects after it, and returns
// them as an array. Values, and strings got from them, last until the next call.
// Like encoding/json, it does not check that strings are UTF-8. Its errors never quote the text.
func (p *Parser) Parse(text string) (Value, error) {
	p.text, p.unescaped = text, p.unescaped[:0]
	if len(text) > chunkBytes { // growing in steps would leave several times the nodes as garbage
		p.nodes = slices.Grow(p.nodes[:0], 2+strings.Count(text, ",")+strings.Count(text, "[")+strings.Count(text, "{"))
	}
	p.find(text)
	at := -1
	if !p.buildQuickly() {
		at = p.build()
	}
	if at < 0 {
		at = p.checkSuspects(text)
	}
	switch {
	case at < 0:
		return Value{p, 0}, nil
	case at == tooDeep:
		return Value{}, errTooDeep
	case at >= len(text):
		return Value{}, errTorn
	}
	return Value{}, fmt.Errorf("invalid JSON at byte %d", at+1)
}

const tooDeep = 1<<31 - 1

// build checks the grammar and fills p.nodes. It returns the offset of a fault, tooDeep, or -1.
// It is one function of jumps so that its state stays in registers.
func (p *Parser) build() int {
	p.nodes = append(p.nodes[:0], node{})
	text, quotes, nodes := p.text, p.quotes, p.nodes
	var (
		i, quote, depth int
		key, keyEnd     uint32 = 0, 1
		open            uint32 // the innermost open container, 0 at the top
		closer          byte   // what ends it
	)

value:
	if uint(i) >= uint(len(text)) {
		return i
	}
	{
		start := i
		switch c := text[i]; {
		case c == '"':
			if quote += 2; quote > len(quotes) {
				return len(text)
			}
			i = int(quotes[quote-1]) + 1
		case c == 'n' && len(text)-i >= 4 && text[i:i+4] == "null":
			i += 4
		case c == 'f' && len(text)-i >= 5 && text[i:i+5] == "false":
			i += 5
		case c|0x20 == '{': // or '['
			if depth++; depth > maxDepth {
				return tooDeep
			}
			nodes = append(nodes, node{key, keyEnd, uint32(i), 0, open})
			open, closer = uint32(len(nodes)-1), c+2
			if i = skipSpace(text, i+1); i < len(text) && text[i] == closer {
				goto after
			}
			goto item
		case c == 't' && len(text)-i >= 4 && text[i:i+4] == "true":
			i += 4
		case isSpace(c):
			i++
			goto value
		default:
			if i = numberEnd(text, i); i < 0 {
				return start
			}
		}
		nodes = append(nodes, node{key, keyEnd, uint32(start), uint32(i), uint32(len(nodes) + 1)})
	}

after:
	if open == 0 {
		if i = skipSpace(text, i); i == len(text) {
			nodes[0].next = uint32(len(nodes))
			p.nodes = nodes
			return -1
		}
		if text[i] != '{' {
			return i
		}
		key, keyEnd = 0, 1
		goto value
	}
	if uint(i) >= uint(len(text)) {
		return i
	}
	switch c := text[i]; {
	case c == ',':
		i++
	case c == closer:
		i++
		depth--
		closed := &nodes[open]
		open, closed.next, closed.end = closed.next, uint32(len(nodes)), uint32(i)
		closer = text[nodes[open].start] + 2
		goto after
	case isSpace(c):
		i++
		goto after
	default:
		return i
	}

item:
	if closer == ']' {
		key, keyEnd = 0, 1
		goto value
	}
	if uint(i) >= uint(len(text)) || text[i] != '"' {
		if i = skipSpace(text, i); i == len(text) || text[i] != '"' {
			return i
		}
	}
	if quote += 2; quote > len(quotes) {
		return len(text)
	}
	key, keyEnd = uint32(i), quotes[quote-1]
	if i = int(keyEnd) + 1; i >= len(text) || text[i] != ':' {
		if i = skipSpace(text, i); i == len(text) || text[i] != ':' {
			return i
		}
	}
	i++
	goto value
}

func isSpace(c byte) bool { return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t') }

func skipSpace(text string, i int) int {
	for i < len(text) && isSpace(text[i]) {
		i++
	}
	return i
}

// numberEnd returns the end of the number that starts at i, or -1 if there is none.
func numberEnd(text string, i int) int {
	if text[i] == '-' {
		i++
	}
	end := digitsEnd(text, i)
	if end == i || text[i] == '0' && end > i+1 {
		return -1
	}
	if end < len(text) && text[end] == '.' {
		if i, end = end+1, digitsEnd(text, end+1); end == i {
			return -1
		}
	}
	if end < len(text) && text[end]|0x20 == 'e' {
		if i = end + 1; i < len(text) && (text[i] == '+' || text[i] == '-') {
			i++
		}
		if end = digitsEnd(text, i); end == i {
			return -1
		}
	}
	return end
}

func digitsEnd(text string, i int) int {
	for uint(i) < uint(len(text)) && text[i]-'0' < 10 {
		i++
	}
	return i
}
