package tweets

import (
	"encoding/json"
	"strconv"
	"strings"
)

// isNested reports whether a table's cell holds an object or a list of them, as pandas leaves a tweet's parts.
func isNested(cell string) bool {
	return cell != "" && (cell[0] == '{' || strings.HasPrefix(cell, "[{"))
}

// appendJSON appends as JSON a cell that is JSON already, or that Python has printed.
// What JSON cannot say, such as datetime(2020, 1, 2), becomes null.
func appendJSON(out []byte, cell string) []byte {
	if json.Valid([]byte(cell)) {
		return append(out, cell...)
	}
	for cell != "" {
		if strings.HasPrefix(cell, "u'") || strings.HasPrefix(cell, `u"`) { // Python 2
			cell = cell[1:]
		}
		switch c := cell[0]; {
		case strings.IndexByte("{}[]:, ", c) >= 0:
			out, cell = append(out, c), cell[1:]
		case c == '\'' || c == '"':
			var text string
			text, cell = cutString(cell[1:], c)
			quoted, _ := json.Marshal(text)
			out = append(out, quoted...)
		default:
			var word string
			if word, cell = cutWord(cell); !json.Valid([]byte(word)) {
				word = "null"
			}
			out = append(out, word...)
		}
	}
	return out
}

// cutString reads a string up to its closing quote. Python's escapes are Go's, but \xe9 is a character and not a byte.
func cutString(cell string, quote byte) (text, rest string) {
	var runes []rune
	for cell != "" && cell[0] != quote {
		r, _, tail, err := strconv.UnquoteChar(cell, quote)
		if err != nil {
			r, tail = rune(cell[0]), cell[1:]
		}
		runes, cell = append(runes, r), tail
	}
	return string(runes), cell[min(1, len(cell)):]
}

// cutWord reads a number, a name or a call.
func cutWord(cell string) (word, rest string) {
	end := 0
	for depth := 0; end < len(cell) && (depth > 0 || strings.IndexByte(",]}", cell[end]) < 0); end++ {
		switch cell[end] {
		case '(':
			depth++
		case ')':
			depth--
		}
	}
	return strings.TrimSuffix(cell[:end], "L"), cell[end:]
}
