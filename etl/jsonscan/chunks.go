package jsonscan

import (
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
	"sync"
)

const (
	// MaxRecordBytes is the size of the longest line, or element of an array.
	MaxRecordBytes = 16 << 20
	// chunkBytes lets a chunk stay in a core's cache between being read and being parsed.
	chunkBytes = 256 << 10
)

// Record is the text of one record, not yet validated. It lasts until its chunk is released.
type Record struct {
	Text string
	Line int
	Torn bool // the file ends here, with no line end
}

// Chunk is a run of whole records.
type Chunk struct {
	data    []byte
	line    int // the number of the line on which data starts, and once it is cut, of the one after it
	records []Record
}

var chunkPool = sync.Pool{New: func() any { return &Chunk{data: make([]byte, 0, chunkBytes)} }}

// Large reports whether the chunk holds a record of several megabytes, whose parsing may take ten times that.
func (c *Chunk) Large() bool { return len(c.data) > MaxRecordBytes/4 }

// Release gives the chunk's memory back for reuse.
func (c *Chunk) Release() {
	if cap(c.data) == chunkBytes {
		*c = Chunk{data: c.data[:0], records: c.records[:0]}
		chunkPool.Put(c)
	}
}

// Records yields the chunk's records. In JSON lines, a blank line is a record with no text.
func (c *Chunk) Records() iter.Seq[Record] { return slices.Values(c.records) }

// Chunks cuts a file into records. The file is JSON lines, or else any run of objects and of arrays of
// them, however laid out. An outer object's array of objects under one of the keys in lists, such as
// GeoJSON's "features", counts as such an array.
func Chunks(r io.Reader, lists []string) iter.Seq2[*Chunk, error] {
	return func(yield func(*Chunk, error) bool) {
		chunk, line := chunkPool.Get().(*Chunk), 1
		var layout cutter
		for {
			last, err := chunk.fill(r)
			if err != nil {
				yield(nil, err)
				return
			}
			if layout == nil {
				layout = chooseCut(view(chunk.data), last, lists)
			}
			used := 0
			if chunk.line = line; layout != nil {
				if used, err = layout.cut(chunk, last); err != nil {
					yield(nil, err)
					return
				}
			}
			if used == 0 && !last {
				if len(chunk.data) >= MaxRecordBytes {
					yield(nil, fmt.Errorf("line %d: a record is longer than the limit of %d MiB", line, MaxRecordBytes>>20))
					return
				}
				chunk.data = slices.Grow(chunk.data, min(len(chunk.data), MaxRecordBytes+1-len(chunk.data)))
				continue
			}
			next := chunkPool.Get().(*Chunk)
			next.data, chunk.data = append(next.data, chunk.data[used:]...), chunk.data[:used]
			line = chunk.line
			if !yield(chunk, nil) || last {
				next.Release()
				return
			}
			chunk = next
		}
	}
}

func (c *Chunk) fill(r io.Reader) (last bool, err error) {
	for err == nil && len(c.data) < cap(c.data) {
		var n int
		n, err = r.Read(c.data[len(c.data):cap(c.data)])
		c.data = c.data[:len(c.data)+n]
	}
	if errors.Is(err, io.EOF) {
		return true, nil
	}
	return false, err
}

// cutter lists the whole records of a chunk, and returns how many bytes it is done with.
type cutter interface {
	cut(c *Chunk, last bool) (used int, err error)
}

// chooseCut tells JSON lines from other layouts by the first lines. It returns nil if it needs to see more.
func chooseCut(head string, last bool, lists []string) cutter {
	const linesTried = 20
	var parser Parser
	document := &splitter{lists: lists}
	if head = head[skipSpace(head, 0):]; opensArray(head) {
		return document
	}
	if end := strings.IndexByte(head, '\n'); end < 0 && !last && len(head) < MaxRecordBytes/2 {
		return nil
	} else if end < 0 || last && skipSpace(head, end) == len(head) {
		return document
	}
	tried := 0
	for line := range strings.Lines(head) {
		if len(line) > chunkBytes && line[0] == '{' && strings.HasSuffix(strings.TrimSpace(line), "}") { // too costly to parse twice
			return lineCutter{}
		}
		if _, err := parser.ParseRecord(line); err == nil && (line[0] == '{' || line[0] == '"' || tried == 0) {
			return lineCutter{}
		}
		if tried++; tried == linesTried || strings.HasSuffix(strings.TrimSpace(line), "[") {
			break
		}
	}
	return document
}

type lineCutter struct{}

func (lineCutter) cut(c *Chunk, last bool) (used int, _ error) {
	for line := range strings.Lines(view(c.data)) {
		torn := !strings.HasSuffix(line, "\n")
		if torn && !last {
			break
		}
		c.records = append(c.records, Record{strings.TrimSpace(line), c.line, torn})
		c.line, used = c.line+1, used+len(line)
	}
	return used, nil
}
