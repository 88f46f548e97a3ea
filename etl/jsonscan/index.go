package jsonscan

import (
	"slices"
	"strconv"
)

// marks holds the offsets of the bytes of a text that the grammar cannot find cheaply by itself.
type marks struct {
	quotes   []uint32 // the quotes that open and close strings
	suspects []uint32 // control characters, and escaped characters other than a quote or a slash
	tail     [64]byte // the last block, padded for a vector kernel
}

// findPortable is the twin of the vector kernels.
func (m *marks) findPortable(text string) {
	m.quotes, m.suspects = m.quotes[:0], m.suspects[:0]
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c > '\\':
		case c == '"':
			m.quotes = append(m.quotes, uint32(i))
		case c < ' ':
			m.suspects = append(m.suspects, uint32(i))
		case c == '\\':
			if i++; i < len(text) && text[i] != '"' && text[i] != '/' {
				m.suspects = append(m.suspects, uint32(i))
			}
		}
	}
}

// checkSuspects returns the offset of the first bad escape or control character in a string, or -1.
func (m *marks) checkSuspects(text string) int {
	for _, at := range m.suspects {
		switch c := text[at]; c {
		case '\\', 'b', 'f', 'n', 'r', 't':
		case 'u':
			if _, ok := hex4(text[at+1:]); !ok {
				return int(at)
			}
		default:
			if quotesBefore, _ := slices.BinarySearch(m.quotes, at); c >= ' ' || quotesBefore%2 == 1 {
				return int(at)
			}
		}
	}
	return -1
}

// hex4 has no branch on the digits, whose mix of letters and numbers cannot be predicted.
func hex4(text string) (r rune, ok bool) {
	if len(text) < 4 {
		return 0, false
	}
	r = rune(hexDigits[text[0]])<<12 | rune(hexDigits[text[1]])<<8 | rune(hexDigits[text[2]])<<4 | rune(hexDigits[text[3]])
	return r, r >= 0
}

// hexDigits is -1 for any other byte.
var hexDigits = func() (values [256]int8) {
	for c := range values {
		values[c] = -1
		if digit, err := strconv.ParseInt(string(rune(c)), 16, 8); err == nil {
			values[c] = int8(digit)
		}
	}
	return values
}()
