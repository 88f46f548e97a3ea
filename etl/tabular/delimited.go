package tabular

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tweetloc/tweetloc/etl/jsonscan"
	"github.com/tweetloc/tweetloc/etl/source"
)

const readBytes = 256 << 10

func readDelimited(file *source.File, columns Columns, out *blocker) error {
	s, header, err := sniff(file.Head, columns)
	if err != nil {
		return err
	}
	out.Header, out.Headerless = headerOf(header.Cells), header.Line == 0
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
			if width := len(out.Header); row.Fault == nil && (len(row.Cells) < width || !blank(row.Cells[width:])) {
				row.Fault = fmt.Errorf("the row has %d fields and the header %d", len(row.Cells), width)
			}
			if !out.add(row) {
				return nil
			}
		}
		if kept > readBytes {
			out.flush() // so that a block of long rows stays small
		}
	}
	return nil
}

// sniff finds the delimiter and the header that go together best. A header that is made up has line 0.
func sniff(head string, columns Columns) (best scanner, header Row, err error) {
	start := scanner{line: 1, lineEnd: '\n', quoting: true}
	if line, _, _ := strings.Cut(head, "\n"); strings.Contains(strings.TrimRight(line, "\r"), "\r") && strings.Count(head, "\r") > 2*strings.Count(head, "\n") {
		start.lineEnd = '\r'
	}
	firstRows := func(s scanner) (rows []Row) {
		s.text, s.last = head, true
		for row, ok := s.next(); ok && len(rows) < titleRows; row, ok = s.next() {
			if !blank(row.Cells) {
				rows = append(rows, row)
			}
		}
		return rows
	}
	bestScore := 0
	for _, start.delimiter = range []byte(",;\t|") {
		rows := firstRows(start)
		if at, score := columns.findHeader(rows); score > bestScore || score > 0 && score == bestScore && len(rows[at].Cells) > len(header.Cells) {
			best, header, bestScore = start, rows[at], score
		}
	}
	if len(header.Cells) == 1 {
		best.delimiter = best.lineEnd // in a table of one column, a comma is text
	}
	if bestScore > 0 {
		return best, header, nil
	}
	start.delimiter, start.quoting = ';', false
	rows := firstRows(start)
	if len(rows) == 0 {
		return best, header, fmt.Errorf("%w: the file is empty", ErrNoTable)
	}
	if columns.Headerless != nil {
		if names := columns.Headerless(rows[0].Cells); names != nil {
			return start, Row{Cells: names}, nil
		}
	}
	return best, header, columns.errNoHeader()
}
