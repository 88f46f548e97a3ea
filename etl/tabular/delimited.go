package tabular

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/etl/jsonscan"
	"github.com/tweetloc/tweetloc/etl/source"
)

const readBytes = 256 << 10

func readDelimited(file *source.File, columns Columns, out *blocker) error {
	s, header, err := sniff(file.Head, columns, out)
	if err != nil {
		return err
	}
	out.Header = headerOf(header.Cells)
	var buffer []byte
	for !s.last {
		kept := len(s.text)
		if kept >= jsonscan.MaxRecordBytes {
			return fmt.Errorf("line %d: a row is longer than the limit of %d MiB", s.line, jsonscan.MaxRecordBytes>>20)
		}
		if size := max(readBytes, kept); len(buffer) < size {
			buffer = make([]byte, size)
		}
		n := 0
		for err == nil && n < len(buffer) {
			var more int
			more, err = file.Text.Read(buffer[n:])
			n += more
		}
		if s.last = errors.Is(err, io.EOF); err != nil && !s.last {
			return err
		}
		s.text += string(buffer[:n])
		for row, ok := s.next(); ok; row, ok = s.next() {
			if row.Line <= header.Line || blank(row.Cells) || repeats(out.Header, row.Cells) {
				continue
			}
			if errors.Is(row.Fault, errOpenQuote) {
				s.judgeOpenQuote(&row, len(out.Header))
			}
			if width := len(out.Header); row.Fault == nil && (len(row.Cells) < width || !blank(row.Cells[width:])) {
				row.Fault = fmt.Errorf("the row has %d fields and the header %d", len(row.Cells), width)
			}
			if !out.add(row) {
				return nil
			}
		}
	}
	return nil
}

// sniff finds the dialect and the header that go together best. Rows start below the header's line.
func sniff(head string, columns Columns, out *blocker) (best scanner, header Row, err error) {
	const delimiters = ",;\t|"
	s := scanner{line: 1, lineEnd: '\n', quoting: true}
	if line, _, _ := strings.Cut(head, "\n"); strings.Contains(strings.TrimRight(line, "\r"), "\r") && strings.Count(head, "\r") > 2*strings.Count(head, "\n") {
		s.lineEnd = '\r'
	}
	if len(s.firstRows(head)) == 0 {
		if len(head) == source.HeadBytes { // rows may follow, as when a crash has left a run of zeros
			return best, header, fmt.Errorf("%w: its first %d KiB are blank", ErrNoTable, source.HeadBytes>>10)
		}
		return best, header, ErrEmpty
	}
	bestScore := 0
	for _, s.delimiter = range []byte(delimiters) {
		rows := s.firstRows(head)
		if at, score := columns.findHeader(rows); score > bestScore || score > 0 && score == bestScore && len(rows[at].Cells) > len(header.Cells) {
			best, header, bestScore = s, rows[at], score
		}
	}
	if bestScore > 0 {
		if len(header.Cells) == 1 {
			best.delimiter = best.lineEnd // in a table of one column, a comma is text
		}
		best.spaced = len(header.Cells) > 1 && !slices.ContainsFunc(header.Cells[1:], func(name string) bool { return !strings.HasPrefix(name, " ") })
		return best, header, nil
	}
	for _, s.quoting = range []bool{false, true} {
		for _, s.delimiter = range []byte(delimiters) {
			rows := s.firstRows(head)
			all := len(rows)
			rows = slices.DeleteFunc(rows, func(row Row) bool { return columns.Headerless == nil || columns.Headerless(headerOf(row.Cells)) == nil })
			if len(rows) > max(bestScore, all/2) {
				best, header, bestScore = s, Row{Line: rows[0].Line - 1, Cells: columns.Headerless(headerOf(rows[0].Cells))}, len(rows)
			}
		}
	}
	if out.Headerless = true; bestScore == 0 {
		return best, header, columns.errNoHeader()
	}
	return best, header, nil
}
