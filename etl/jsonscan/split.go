package jsonscan

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

var (
	// assignment is how an account archive makes a script of an array.
	assignment = regexp.MustCompile(`^(?:var )?([\w.]+)\s*=\s*\[`)
	arrayStart = regexp.MustCompile(`^\[\s*(?:[\[\]{"]|$)`)
	objectLine = regexp.MustCompile(`(?m)^(?:\{\s*"|"\{\\")`)
)

// Detect reports whether a file that starts with head is JSON. Its first line may be torn.
// If the file is a script that assigns an array, variable is the name assigned to.
func Detect(head string) (isJSON bool, variable string) {
	head = head[skipSpace(head, 0):]
	if match := assignment.FindStringSubmatch(head); match != nil {
		return true, match[1]
	}
	if strings.HasPrefix(head, "{") || arrayStart.MatchString(head) || strings.HasPrefix(head, `"{\"`) {
		return true, ""
	}
	second := objectLine.FindStringIndex(head)
	return second != nil && strings.Count(strings.TrimSpace(head[:second[0]]), "\n") == 0, ""
}

func opensArray(head string) bool {
	return arrayStart.MatchString(head) || assignment.MatchString(head)
}

// splitter finds records by their brackets alone, and leaves it to the parser to validate them.
type splitter struct {
	lists   []string
	started bool
	arrays  int  // how many arrays are open around the records
	wrapped bool // and whether an object is open around those
}

func (s *splitter) cut(c *Chunk, last bool) (used int, _ error) {
	text, i, line, counted := view(c.data), 0, c.line, 0
	defer func() { c.line = line + strings.Count(text[counted:max(counted, used)], "\n") }()
	if !s.started {
		s.started, i = true, skipSpace(text, 0)
		i += max(0, len(assignment.FindString(text[i:]))-1)
	}
	for i < len(text) {
		inWrapper := s.wrapped && s.arrays == 0
		switch b := text[i]; {
		case inWrapper:
		case isSpace(b) || b == ',' || b == ';':
			i++
			continue
		case b == '[':
			i, s.arrays = i+1, s.arrays+1
			continue
		case b == ']' && s.arrays > 0:
			i, s.arrays = i+1, s.arrays-1
			continue
		}
		end, list := s.recordEnd(text, i, inWrapper)
		switch {
		case end < 0 && !last:
			return i, nil
		case list:
			s.arrays, s.wrapped = 1, true
		case inWrapper:
			s.wrapped = end < 0
		default:
			line, counted = line+strings.Count(text[counted:i], "\n"), i
			record := Record{text[i:], line, end < 0}
			if end >= 0 {
				record.Text = text[i:end]
			}
			c.records = append(c.records, record)
		}
		if i = end; end < 0 {
			break
		}
	}
	if last && (s.arrays > 0 || s.wrapped) {
		return 0, errors.New("the file is cut short: its JSON array is never closed")
	}
	return len(text), nil
}

// recordEnd returns the end of the record that starts at i, or -1 if the text ends first.
// In an object that wraps a list of records, it returns the start of the list's first one instead.
func (s *splitter) recordEnd(text string, i int, inWrapper bool) (end int, list bool) {
	depth, key, first := 0, "", i
	if inWrapper {
		depth = 1
	}
	for ; i < len(text); i++ {
		switch c := text[i]; c {
		case '"':
			start := i + 1
			for i++; i < len(text) && text[i] != '"' && text[i] != '\n'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
			if i >= len(text) {
				return -1, false
			}
			if key = text[start:i]; depth == 0 || text[i] == '\n' && s.arrays == 0 {
				return i + 1, false
			}
		case '{', '[':
			if c == '[' && depth == 1 && s.arrays == 0 && slices.Contains(s.lists, key) && strings.HasPrefix(text[skipSpace(text, i+1):], "{") {
				return i + 1, true
			}
			depth++
		case '}', ']':
			if depth == 0 && i > first {
				return i, false
			}
			if depth--; depth <= 0 {
				return i + 1, false
			}
		case ',', '\n':
			if depth == 0 {
				return i, false
			}
		}
	}
	return -1, false
}
