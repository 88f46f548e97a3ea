package intake

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"slices"

	"github.com/tweetloc/tweetloc/etl/source"
	"github.com/tweetloc/tweetloc/etl/tabular"
)

// surveyBytes bounds how much of a table is held back while its dates have not shown how to read them.
const surveyBytes = 48 << 20

// Table is a block of rows with what is known of its columns.
type Table struct {
	*tabular.Block
	tabular.Binding
	Calendar
}

// Tables cuts a file's table into pieces. timeRole and clockRole are those of the dates and times of day that are surveyed, or -1.
// For each block, start returns the function that takes its rows; an error from that sets the row aside.
func Tables[T any](ctx context.Context, file *source.File, o Options, columns tabular.Columns, timeRole, clockRole int,
	start func(Table) func(cells []string, batch *Batch[T]) error,
) iter.Seq2[Piece[T], error] {
	return func(yield func(Piece[T], error) bool) {
		var held []Table
		var table Table
		var header []string
		var heldBytes int
		survey := survey{Order: o.Order, zone: o.Zone, done: timeRole < 0}
		release := func() bool {
			for _, table := range held {
				table.Calendar = survey.calendar()
				if !yield(func(batch *Batch[T]) { takeRows(table, start(table), batch) }, nil) {
					return false
				}
			}
			held = nil
			return true
		}
		for block, err := range tabular.Blocks(ctx, file, columns) {
			if err == nil && len(block.Header) > 0 && !slices.Equal(header, block.Header) {
				header = block.Header
				table.Binding, err = columns.Bind(block.Header)
			}
			if err == nil && table.Binding == nil {
				err = fmt.Errorf("line %d: %w", block.Rows[0].Line, cmp.Or(block.Rows[0].Fault, tabular.ErrNoTable))
			}
			if err != nil {
				yield(nil, err)
				return
			}
			table.Block, survey.days1904 = block, block.Days1904
			held, heldBytes = append(held, table), heldBytes+block.Bytes
			survey.done = survey.done || table.Binding[timeRole] < 0
			for i := 0; i < len(block.Rows) && !survey.done; i++ {
				if row := block.Rows[i]; row.Fault == nil {
					survey.add(tabular.Value(table.Cell(row.Cells, timeRole)))
				}
			}
			for i := 0; i < len(block.Rows) && clockRole >= 0 && table.Binding[clockRole] >= 0 && survey.clocks < surveyedClocks; i++ {
				if row := block.Rows[i]; row.Fault == nil {
					survey.addClock(tabular.Value(table.Cell(row.Cells, clockRole)))
				}
			}
			if (survey.done || heldBytes > surveyBytes) && !release() {
				return
			}
		}
		release()
	}
}

func takeRows[T any](table Table, take func([]string, *Batch[T]) error, batch *Batch[T]) {
	for _, row := range table.Rows {
		err := row.Fault
		if err == nil {
			err = take(row.Cells, batch)
		}
		if err != nil {
			batch.SetAside(row.Line, err, row.Torn)
		}
	}
	table.Release()
}
