package tabular

import (
	"errors"
	"strings"
)

var errOpenQuote = errors.New("a quote is never closed")

// scanner splits delimited text as RFC 4180 has it, with one leniency that encoding/csv lacks: a field whose
// opening quote has no proper closing one is plain text. Many tools quote nothing, and many tweets start with a quote.
type scanner struct {
	delimiter, lineEnd byte
	quoting            bool
	spaced             bool   // a space follows each delimiter
	text               string // what is still to be split
	last               bool   // nothing follows text
	line               int
	cells              []string // of the last row
}

// next returns the next row, if all of it is there. The row's list of cells lasts until the next call.
func (s *scanner) next() (row Row, ok bool) {
	if s.text == "" {
		return row, false
	}
	text, cells, lines, end := s.text, s.cells[:0], 1, -1
	for at := 0; ; {
		if end < at {
			if end = indexFrom(text, at, s.lineEnd); end == len(text) && !s.last {
				return row, false
			}
		}
		if s.spaced && at < end && text[at] == ' ' {
			at++
		}
		cell, after := "", -1
		if s.quoting && at < len(text) && text[at] == '"' {
			if cell, after = s.quoted(text, at); after < 0 {
				cell, after = s.backslashed(text[:end], at)
			}
			if after == len(text) && !s.last {
				return row, false
			} else if after > len(text) {
				if !s.last {
					return row, false
				}
				row.Fault, after = errOpenQuote, -1
			}
		}
		if after > end {
			lines += strings.Count(text[end:after], string(s.lineEnd))
			cell = strings.ReplaceAll(strings.ReplaceAll(cell, "\r\n", "\n"), string(s.lineEnd), "\n")
		} else if after < 0 {
			if after = indexFrom(text[:end], at, s.delimiter); after == end {
				cell = strings.TrimRight(text[at:after], "\r")
			} else {
				cell = text[at:after]
			}
		}
		cells = append(cells, cell)
		if at = after + 1; after == len(text) || text[after] == s.lineEnd {
			row.Line, row.Cells, row.Torn = s.line, cells, after == len(text)
			s.text, s.cells, s.line = text[min(at, len(text)):], cells, s.line+lines
			return row, true
		}
	}
}

// firstRows returns the rows at the top of a file that are not blank.
func (s *scanner) firstRows(head string) (rows []Row) {
	trial := *s
	trial.text, trial.last = head, true
	for row, ok := trial.next(); ok && len(rows) < titleRows; row, ok = trial.next() {
		if !blank(row.Cells) {
			rows, trial.cells = append(rows, row), nil
		}
	}
	return rows
}

// judgeOpenQuote decides on a row with a quote that nothing closes. The quote is plain text
// if the rows go on as usual. Otherwise, near the end, the file was torn within the field.
func (s *scanner) judgeOpenQuote(row *Row, width int) {
	const longestTear = 4 << 10
	trial := *s
	trial.cells = nil
	if next, more := trial.next(); !row.Torn && len(row.Cells) == width && (!more || len(next.Cells) == width) {
		row.Fault = nil
	} else if len(s.text) < longestTear {
		row.Torn, s.text = true, ""
	}
}

// quoted reads the field whose opening quote is at the given offset, and returns the offset of what ends it.
// That is -1 if the field is not properly quoted, and past the text if no closing quote is found.
func (s *scanner) quoted(text string, at int) (cell string, after int) {
	doubled := false
	for from := at + 1; ; doubled = true {
		closing := indexFrom(text, from, '"')
		if after = closing + 1; after < len(text) && text[after] == '"' {
			from = after + 1
			continue
		}
		for after < len(text) && text[after] != s.lineEnd && (text[after] == '\r' || text[after] == ' ') {
			after++
		}
		if after < len(text) && text[after] != s.delimiter && text[after] != s.lineEnd {
			return "", -1
		}
		if cell = text[at+1 : closing]; doubled {
			cell = strings.ReplaceAll(cell, `""`, `"`)
		}
		return cell, after
	}
}

// backslashed is quoted for a field in the last line of text whose quotes are written \", as Spark and MySQL have them.
func (s *scanner) backslashed(text string, at int) (cell string, after int) {
	line := strings.TrimSuffix(text, "\r")
	for i := at + 1; i < len(line); i++ {
		switch {
		case line[i] == '\\':
			i++
		case line[i] != '"':
		case i+1 == len(line):
			return unbackslash.Replace(text[at+1 : i]), len(text)
		case line[i+1] == s.delimiter:
			return unbackslash.Replace(text[at+1 : i]), i + 1
		default:
			return "", -1
		}
	}
	return "", -1
}

var unbackslash = strings.NewReplacer(`\"`, `"`, `\\`, `\`)

// indexFrom returns the offset of the first c at or after from, or the text's length.
func indexFrom(text string, from int, c byte) int {
	if i := strings.IndexByte(text[from:], c); i >= 0 {
		return from + i
	}
	return len(text)
}
