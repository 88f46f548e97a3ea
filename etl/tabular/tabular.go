// Package tabular reads a table as rows of text, whether it is delimited text, a workbook,
// flat JSON, GeoJSON, Parquet or Arrow, and finds which column plays which role.
package tabular

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/etl/jsonscan"
	"github.com/tweetloc/tweetloc/etl/source"
)

// A block ends at whichever limit comes first.
const (
	blockRows  = 2048
	blockBytes = 2 << 20
)

// ErrNoTable means that a file holds no table of the kind asked for.
var ErrNoTable = errors.New("no usable table")

// ErrEmpty is the ErrNoTable of a file with nothing in it.
var ErrEmpty = fmt.Errorf("%w: the file is empty", ErrNoTable)

// Block is a run of rows with one header. In JSON, a later block may have more columns than an earlier one.
type Block struct {
	Header     []string
	Rows       []Row
	Bytes      int  // about how much memory the rows take
	Headerless bool // Header comes from Columns.Headerless
	Days1904   bool // serial dates count from 1904, as old Macs' workbooks do

	cells []string // of all the rows
}

var blockPool = sync.Pool{New: func() any { return new(Block) }}

// Release gives the memory of the rows back for reuse. The cells' strings stay valid.
func (b *Block) Release() {
	clear(b.cells)
	*b = Block{Rows: b.Rows[:0], cells: b.cells[:0]}
	blockPool.Put(b)
}

// Row is one record of a table.
type Row struct {
	Line  int      // where it starts, or its number in a workbook or Parquet file
	Cells []string // at least as many as the header has, unless Fault is set
	Fault error    // why the record is no row; it never quotes the content
	Torn  bool     // the file ends within or right after it, with no line end
}

// size is about how many bytes of memory the row takes.
func (r Row) size() int {
	const perRow, perCell = 64, 16
	size := perRow
	for _, cell := range r.Cells {
		size += perCell + len(cell)
	}
	return size
}

// Blocks yields the rows of a file's table. Titles above the header, empty rows and repeats of the header are left out.
func Blocks(ctx context.Context, file *source.File, columns Columns) iter.Seq2[*Block, error] {
	return func(yield func(*Block, error) bool) {
		out := &blocker{yield: yield}
		var err error
		isJSON, _ := jsonscan.Detect(file.Head)
		switch {
		case file.Kind == source.Parquet:
			err = readParquet(ctx, file, out)
		case file.Kind == source.Arrow:
			err = readRecords(dataset.ReadStream(file.Text), out)
		case file.Kind == source.Workbook:
			err = readWorkbook(file, columns, out)
		case isJSON:
			err = readJSON(file, out)
		default:
			err = readDelimited(file, columns, out)
		}
		if err != nil {
			yield(nil, err)
		} else {
			out.flush()
		}
	}
}

// blocker gathers rows into blocks.
type blocker struct {
	Block
	yield   func(*Block, error) bool
	stopped bool
}

// add copies a row, and reports whether more are wanted.
func (b *blocker) add(row Row) bool {
	if b.Rows == nil {
		free := blockPool.Get().(*Block)
		b.Rows, b.cells = free.Rows, free.cells
	}
	start := len(b.cells)
	b.cells = append(b.cells, row.Cells...)
	row.Cells = b.cells[start:len(b.cells):len(b.cells)]
	b.Rows, b.Bytes = append(b.Rows, row), b.Bytes+row.size()
	if len(b.Rows) == blockRows || b.Bytes >= blockBytes {
		b.flush()
	}
	return !b.stopped
}

// flush passes on the rows so far, padded to the header's width.
func (b *blocker) flush() {
	if len(b.Rows) == 0 || b.stopped {
		return
	}
	for i := range b.Rows {
		if row := &b.Rows[i]; row.Fault == nil && len(row.Cells) < len(b.Header) {
			row.Cells = append(row.Cells, make([]string, len(b.Header)-len(row.Cells))...)
		}
	}
	block := b.Block
	b.Rows, b.Bytes, b.stopped = nil, 0, !b.yield(&block, nil)
}
