package jsonscan

import (
	"iter"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// Value is a value of a parsed record. The zero Value stands for a missing one and acts as null,
// so that a path such as v.Get("a").Get("b").Text() needs no checks on the way.
type Value struct {
	parser *Parser
	node   uint32
}

// Kind is the type of a value.
type Kind byte

// The kinds of value.
const (
	Null    Kind = iota
	Literal      // a number, true or false
	String
	Array
	Object
)

// Kind returns the value's type.
func (v Value) Kind() Kind {
	switch {
	case v.parser == nil:
		return Null
	case v.node == 0:
		return Array
	}
	switch v.parser.text[v.parser.nodes[v.node].start] {
	case 'n':
		return Null
	case '"':
		return String
	case '[':
		return Array
	case '{':
		return Object
	}
	return Literal
}

// Exists reports whether the value is there and is not null.
func (v Value) Exists() bool {
	return v.parser != nil && (v.node == 0 || v.parser.text[v.parser.nodes[v.node].start] != 'n')
}

// Items yields an array's elements or an object's members. Other values have none.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if v.parser == nil {
			return
		}
		nodes := v.parser.nodes
		for i, end := v.node+1, nodes[v.node].next; i < end && yield(Value{v.parser, i}); {
			i = nodes[i].next
		}
	}
}

// RawKey returns a member's key as it is written, escapes included.
func (v Value) RawKey() string {
	n := &v.parser.nodes[v.node]
	return v.parser.text[n.key+1 : n.keyEnd]
}

// Key returns a member's key.
func (v Value) Key() string { return v.parser.unescape(v.RawKey()) }

// Get returns the first member whose key is written as given.
func (v Value) Get(key string) Value {
	if v.parser == nil {
		return v
	}
	nodes, text := v.parser.nodes, v.parser.text
	for i, end := v.node+1, nodes[v.node].next; i < end; i = nodes[i].next {
		if n := &nodes[i]; int(n.keyEnd-n.key) == len(key)+1 && text[n.key+1:n.keyEnd] == key {
			return Value{v.parser, i}
		}
	}
	return Value{}
}

// First returns the first of the named members that exists.
func (v Value) First(keys ...string) Value {
	for i := 0; i < len(keys) && v.parser != nil; i++ {
		if member := v.Get(keys[i]); member.Exists() {
			return member
		}
	}
	return Value{}
}

// Raw returns the value as it is written, or "" if it is missing.
func (v Value) Raw() string {
	if v.parser == nil {
		return ""
	}
	n := &v.parser.nodes[v.node]
	return v.parser.text[n.start:n.end]
}

// Text returns a string's content, "" for null, and any other value as it is written, so that numbers
// keep all their digits. It sees through MongoDB's wrappers, such as {"$numberLong": "1"}.
func (v Value) Text() string {
	kind := v.Kind()
	if kind == Null {
		return ""
	}
	n := &v.parser.nodes[v.node]
	if kind == String {
		return v.parser.unescape(v.parser.text[n.start+1 : n.end-1])
	}
	if inner := (Value{v.parser, v.node + 1}); kind == Object && inner.node < n.next && strings.HasPrefix(inner.RawKey(), "$") {
		return inner.Text()
	}
	return v.Raw()
}

// unescape decodes the inside of a valid string. Half of a surrogate pair becomes U+FFFD.
func (p *Parser) unescape(text string) string {
	at := strings.IndexByte(text, '\\')
	if at < 0 {
		return text
	}
	out := p.unescaped
	for ; at >= 0; at = strings.IndexByte(text, '\\') {
		out = append(out, text[:at]...)
		c := text[at+1]
		text = text[at+2:]
		if c != 'u' {
			out = append(out, escapes[c])
			continue
		}
		r, _ := hex4(text)
		if text = text[4:]; utf16.IsSurrogate(r) && strings.HasPrefix(text, `\u`) {
			low, _ := hex4(text[2:])
			if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
				text = text[6:]
			}
		}
		out = utf8.AppendRune(out, r)
	}
	start := len(p.unescaped)
	out = append(out, text...)
	p.unescaped = out
	return view(p.unescaped[start:])
}

var escapes = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// view returns a string that shares data's memory.
func view(data []byte) string { return unsafe.String(unsafe.SliceData(data), len(data)) }
