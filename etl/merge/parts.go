package merge

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/spill"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

const (
	// A part ends at whichever limit comes first. It is held in memory while it is written.
	partRows  = 64 << 10
	partBytes = 16 << 20
	// partsAtOnce bounds memory on a machine with many cores, which work on the columns of each part.
	partsAtOnce = 4

	batchRows = 1 << 10
	// areaRows is the size of a row group of rows with points, which a query on an area can skip by its statistics.
	areaRows = 16 << 10
)

// editParts stages the parts in which rows change or go. It notes in staged where each is, or "" for one that is removed.
// These come before all additions in the journal, so a row that changes day is never there twice.
func (m *Merge[T]) editParts(ctx context.Context, staged map[string]string) error {
	partOf := func(r spill.Record) uint64 { return r.Key >> 32 }
	return inRuns(ctx, m.edits.Sorted(), func(run []spill.Record, _ int, next spill.Record) bool { return partOf(next) != partOf(run[0]) },
		func(edits []spill.Record) func(context.Context) error {
			part := m.parts[partOf(edits[0])]
			m.days[part.Day.Format(time.DateOnly)] = true
			return func(ctx context.Context) error {
				rows, err := m.load(ctx, part)
				if err != nil {
					return err
				}
				for _, edit := range edits {
					if row := &rows[uint32(edit.Key)]; edit.Data == "" {
						row.Data = ""
					} else {
						*row = spill.Record{Key: entryOf(edit.Data).when, Data: edit.Data}
					}
				}
				rows = slices.DeleteFunc(rows, func(r spill.Record) bool { return r.Data == "" })
				spill.Sort(rows)
				path, err := m.stage(part.Name, rows)
				m.mu.Lock()
				defer m.mu.Unlock()
				staged[part.Name] = path
				return err
			}
		})
}

// addParts stages the new rows. A day's last part takes them in while it is small, so that nights of few rows leave few files.
func (m *Merge[T]) addParts(ctx context.Context, staged map[string]string) error {
	lastOf := map[uint64]dataset.Part{}
	for _, part := range m.parts {
		lastOf[timeKey(part.Day)/dayMicros] = part
	}
	number, today := 0, ^uint64(0)
	return inRuns(ctx, m.added.Sorted(), func(run []spill.Record, bytes int, next spill.Record) bool {
		return next.Key/dayMicros != run[0].Key/dayMicros || len(run) == partRows || bytes >= partBytes
	}, func(rows []spill.Record) func(context.Context) error {
		day, last := keyTime(rows[0].Key), lastOf[rows[0].Key/dayMicros]
		topUp := false
		if rows[0].Key/dayMicros != today {
			number, today = 0, rows[0].Key/dayMicros
			m.days[day.Format(time.DateOnly)] = true
			for dataset.PartName(day, number) <= last.Name && number < maxPartsOfDay {
				number++
			}
			if path, edited := staged[last.Name]; edited {
				last.Path = path
			}
			topUp = last.Path != "" && isSmall(last)
		}
		if !topUp {
			last = dataset.Part{Name: dataset.PartName(day, number)}
			number++
		}
		return func(ctx context.Context) error {
			if topUp {
				held, err := m.load(ctx, last)
				if err != nil {
					return err
				}
				rows = append(held, rows...)
				spill.Sort(rows)
			}
			_, err := m.stage(last.Name, rows)
			return err
		}
	})
}

// maxPartsOfDay ends the search for a free name in a folder whose files somebody has renamed.
const maxPartsOfDay = 99_999

func isSmall(part dataset.Part) bool {
	rows, err := part.Rows()
	return err == nil && rows <= partRows/8
}

// inRuns cuts records into runs, a new one starting wherever ends says so. For each run, plan is called in order, and
// the work that it returns on another goroutine.
func inRuns(ctx context.Context, records iter.Seq2[spill.Record, error], ends func(run []spill.Record, bytes int, next spill.Record) bool,
	plan func([]spill.Record) func(context.Context) error,
) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(min(partsAtOnce, parallel.Workers()+2))
	var run []spill.Record
	bytes := 0
	start := func() {
		work := plan(run)
		group.Go(func() error { return work(ctx) })
		run, bytes = make([]spill.Record, 0, min(cap(run), 2*len(run))), 0
	}
	for record, err := range records {
		if len(run) > 0 && err == nil && ends(run, bytes, record) {
			start()
			err = ctx.Err()
		}
		if err != nil {
			return cmp.Or(group.Wait(), err)
		}
		if len(run) == cap(run) {
			run = slices.Grow(run, 3*len(run)) // append alone would copy a large run many times, while other cores wait
		}
		run, bytes = append(run, record), bytes+len(record.Data)
	}
	if len(run) > 0 {
		start()
	}
	return group.Wait()
}

// load returns a part's rows as entries, with their times for keys.
func (m *Merge[T]) load(ctx context.Context, part dataset.Part) (rows []spill.Record, err error) {
	p := packer[T]{kind: m.kind}
	err = m.eachRow(ctx, part, func(row *T) error {
		if p.row(row, heldRow, origin{}); len(p.keys) == batchRows {
			rows = append(rows, p.take()...)
		}
		return nil
	})
	rows = append(rows, p.take()...)
	for i := range rows {
		rows[i].Key = entryOf(rows[i].Data).when
	}
	return rows, err
}

// stage writes a part and returns where it is, or has it removed if there are no rows.
func (m *Merge[T]) stage(name string, rows []spill.Record) (path string, err error) {
	if len(rows) == 0 {
		m.editor.Remove(name)
		return "", nil
	}
	bodies, pointless := arrange(rows)
	w, err := m.editor.Stage(name)
	if err != nil {
		return "", err
	}
	groups := [][]string{bodies}
	if len(rows) > 4*batchRows {
		groups = slices.AppendSeq([][]string{bodies[:pointless]}, slices.Chunk(bodies[pointless:], areaRows))
	}
	decoded := make([]T, min(len(rows), batchRows))
	var d decoder
	for _, group := range groups {
		for batch := range slices.Chunk(group, batchRows) {
			d.lists = d.lists[:0]
			for i, row := range batch {
				d.data, d.at = row, 0
				m.kind.decode(&d, &decoded[i])
			}
			record := m.kind.record(decoded[:len(batch)])
			if err := w.Write(record); err != nil {
				return "", err
			}
			table.Recycle(record)
		}
		if err := w.EndGroup(); err != nil {
			return "", err
		}
	}
	return w.Path(), w.Close()
}

// arrange returns the bodies of rows that are in order of time: first those without a point, and then the others by area.
func arrange(rows []spill.Record) (bodies []string, pointless int) {
	cells, starts := make([]uint16, len(rows)), make([]int32, 1<<16+1)
	for i, row := range spill.Warmed(rows) {
		e := entryOf(row.Data)
		cells[i], rows[i].Data = e.cell, e.body
		starts[int(e.cell)+1]++
	}
	for cell := range len(starts) - 1 {
		starts[cell+1] += starts[cell]
	}
	bodies = make([]string, len(rows))
	for i, cell := range cells {
		bodies[starts[cell]] = rows[i].Data
		starts[cell]++
	}
	return bodies, int(starts[0])
}
