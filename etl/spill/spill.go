// Package spill sorts more records than fit in memory.
package spill

import (
	"bufio"
	"cmp"
	"container/heap"
	"encoding/binary"
	"fmt"
	"io"
	"iter"
	"os"
	"runtime"
	"slices"
	"strings"
	"unsafe"

	"github.com/tweetloc/tweetloc/internal/durable"
)

const (
	headerBytes = 12 // before each record on the disk: its key and its length
	bufferBytes = 32 << 10
)

// Record is sorted by Key, and then by Data.
type Record struct {
	Key  uint64
	Data string
}

// size counts the record twice, since sorting copies it.
func (r Record) size() int { return len(r.Data) + 2*int(unsafe.Sizeof(r)) }

func compare(a, b Record) int {
	if a.Key != b.Key {
		return cmp.Compare(a.Key, b.Key)
	}
	return strings.Compare(a.Data, b.Data)
}

// Sort sorts records in memory.
func Sort(records []Record) { slices.SortFunc(records, compare) }

// Warmed yields records, having fetched their data into the cache a few at a time.
// The processor overlaps those reads, whereas a loop that does real work would wait for each in turn.
func Warmed(records []Record) iter.Seq2[int, Record] {
	const ahead = 128
	return func(yield func(int, Record) bool) {
		var sum byte
		for i, r := range records {
			if i%ahead == 0 {
				for _, next := range records[i:min(i+ahead, len(records))] {
					if next.Data != "" {
						sum += next.Data[0]
					}
				}
			}
			if !yield(i, r) {
				break
			}
		}
		runtime.KeepAlive(sum)
	}
}

// Sorter gathers records. Whenever they pass its budget it writes them, sorted, to a temporary file.
type Sorter struct {
	Dir    string // for that file
	Budget int    // in bytes

	blocks  [][]Record
	loose   []Record // room for AddOne
	held    int
	file    *os.File
	discard func()
	runEnds []int64
}

// Add takes records, and keeps the slice.
func (s *Sorter) Add(records []Record) error {
	if len(records) > 0 {
		s.blocks = append(s.blocks, records)
	}
	for _, r := range records {
		s.held += r.size()
	}
	if s.held < s.Budget {
		return nil
	}
	return s.writeRun()
}

// AddOne takes a record.
func (s *Sorter) AddOne(record Record) error {
	const blockRecords = 4096
	if s.loose == nil {
		s.loose = make([]Record, 0, blockRecords)
	}
	s.loose = append(s.loose, record)
	if s.held += record.size(); len(s.loose) == blockRecords {
		s.blocks, s.loose = append(s.blocks, s.loose), nil
	}
	return s.Add(nil)
}

// take returns the records in memory, sorted, and forgets them. Dumps are mostly in order already, which spares a copy.
func (s *Sorter) take() [][]Record {
	blocks := slices.DeleteFunc(append(s.blocks, s.loose), func(block []Record) bool { return len(block) == 0 })
	s.blocks, s.loose, s.held = nil, nil, 0
	for i, block := range blocks {
		if !slices.IsSortedFunc(block, compare) || i > 0 && compare(blocks[i-1][len(blocks[i-1])-1], block[0]) > 0 {
			all := slices.Concat(blocks...)
			Sort(all)
			return [][]Record{all}
		}
	}
	return blocks
}

func (s *Sorter) writeRun() (err error) {
	if s.file == nil {
		if s.file, s.discard, err = durable.TempFile(s.Dir); err != nil {
			return err
		}
		s.runEnds = []int64{0}
	}
	out, end := bufio.NewWriterSize(s.file, 8*bufferBytes), s.runEnds[len(s.runEnds)-1]
	for _, block := range s.take() {
		for _, r := range block {
			// Flush returns the first error of these writes.
			_, _ = out.Write(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(out.AvailableBuffer(), r.Key), uint32(len(r.Data))))
			_, _ = out.WriteString(r.Data)
			end += int64(headerBytes + len(r.Data))
		}
	}
	s.runEnds = append(s.runEnds, end)
	if err := out.Flush(); err != nil {
		return fmt.Errorf("sorting on the disk: %w", err)
	}
	return nil
}

// Sorted yields all the records in order, once.
func (s *Sorter) Sorted() iter.Seq2[Record, error] {
	return func(yield func(Record, error) bool) {
		defer s.Close()
		if s.file != nil {
			if err := s.merge(yield); err != nil {
				yield(Record{}, err)
			}
			return
		}
		for _, block := range s.take() {
			for _, r := range Warmed(block) {
				if !yield(r, nil) {
					return
				}
			}
		}
	}
}

// Close frees the memory and the file.
func (s *Sorter) Close() {
	if s.file != nil {
		s.discard()
	}
	s.blocks, s.loose, s.file = nil, nil, nil
}

func (s *Sorter) merge(yield func(Record, error) bool) error {
	if err := s.writeRun(); err != nil {
		return err
	}
	var open runs
	for i, end := range s.runEnds[1:] {
		r := &run{in: bufio.NewReaderSize(io.NewSectionReader(s.file, s.runEnds[i], end-s.runEnds[i]), bufferBytes)}
		if more, err := r.advance(); err != nil {
			return err
		} else if more {
			heap.Push(&open, r)
		}
	}
	for len(open) > 0 && yield(open[0].head, nil) {
		switch more, err := open[0].advance(); {
		case err != nil:
			return err
		case more:
			heap.Fix(&open, 0)
		default:
			heap.Pop(&open)
		}
	}
	return nil
}

type run struct {
	in   *bufio.Reader
	head Record
}

// advance gives each record memory of its own, so that keeping one keeps no other.
func (r *run) advance() (more bool, err error) {
	header, err := r.in.Peek(headerBytes)
	if err == io.EOF && len(header) == 0 {
		return false, nil
	} else if err != nil {
		return false, err
	}
	key, data := binary.LittleEndian.Uint64(header), make([]byte, binary.LittleEndian.Uint32(header[8:]))
	_, _ = r.in.Discard(headerBytes) // they are buffered
	_, err = io.ReadFull(r.in, data)
	r.head = Record{key, unsafe.String(unsafe.SliceData(data), len(data))}
	return true, err
}

// runs is a heap with the least head on top.
type runs []*run

func (h runs) Len() int           { return len(h) }
func (h runs) Less(i, j int) bool { return compare(h[i].head, h[j].head) < 0 }
func (h runs) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *runs) Push(r any)        { *h = append(*h, r.(*run)) }
func (h *runs) Pop() any          { *h = (*h)[:len(*h)-1]; return nil }
