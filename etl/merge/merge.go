// Package merge adds rows to a table so that it holds each id once and nothing that a notice has withdrawn.
//
// It works in bounded memory by sorting twice. The new rows, the table's rows that share their ids, and the
// notices are sorted by id, which settles each id on its own. The rows to add are then sorted by time and cut into parts.
package merge

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/spill"
)

// sortBytes is the memory of each of the two large sorts. Tests lower it.
var sortBytes = 96 << 20

// Outcome says what became of the rows: each is either New or Repeated.
type Outcome struct {
	New      int64 `json:"new"`
	Repeated int64 `json:"repeated"`

	Collisions int64 `json:"collisions"` // new rows whose id another row has, and which got a mark after it
	Withheld   int64 `json:"withheld"`   // repeated rows, in that a notice has already deleted them

	// Rows that the table held before:
	Updated  int64 `json:"updated"`
	Deleted  int64 `json:"deleted"`
	Scrubbed int64 `json:"scrubbed"`

	CollidingIDs []string `json:"colliding_ids,omitempty"` // the first few, with their marks
	Days         []string `json:"days"`                    // whose files changed, in order
}

// Merge is one change to a table, which takes effect on Commit.
type Merge[T any] struct {
	kind   *Kind[T]
	dir    string
	editor *dataset.Editor
	parts  []dataset.Part
	ledger ledger

	packers   sync.Pool
	mu        sync.Mutex
	byID      spill.Sorter
	keys      keySet   // of the ids in the new rows and notices
	originals keySet   // of the tweets that the new rows retweet
	paths     []string // of the inputs, from Commit on
	digests   []uint64 // of each input path's rows

	added, edits spill.Sorter // by time, and by part
	days         map[string]bool
	outcome      Outcome
}

// Start opens or makes the table in dir, and locks it until Close. Rows will come from the given number of paths.
func Start[T any](kind *Kind[T], dir string, paths int) (*Merge[T], error) {
	editor, err := dataset.Edit(dir, kind.name, kind.record(nil).Schema())
	if err != nil {
		return nil, err
	}
	m := &Merge[T]{
		kind: kind, dir: dir, editor: editor, digests: make([]uint64, paths), days: map[string]bool{},
		byID: spill.Sorter{Dir: dir, Budget: sortBytes}, added: spill.Sorter{Dir: dir, Budget: sortBytes}, edits: spill.Sorter{Dir: dir, Budget: sortBytes / 4},
		ledger:  ledger{dir: dir, editor: editor, authors: map[intake.Notice]reach{}},
		packers: sync.Pool{New: func() any { return &packer[T]{kind: kind} }},
	}
	m.parts, err = editor.Parts()
	if err = errors.Join(err, m.ledger.list()); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// Close unlocks the table, and drops what was not committed.
func (m *Merge[T]) Close() error {
	m.byID.Close()
	m.added.Close()
	m.edits.Close()
	return m.editor.Close()
}

// Packed is a batch in the form that Add takes.
type Packed struct {
	path    int
	records []spill.Record
	notices []intake.Notice
	digest  uint64
}

// Pack prepares a batch from the path with the given number. It is safe for many goroutines.
func (m *Merge[T]) Pack(path int, batch *intake.Batch[T]) Packed {
	p, packed := m.packers.Get().(*packer[T]), Packed{path: path, notices: batch.Withdrawn}
	defer m.packers.Put(p)
	for i := range batch.Rows {
		p.row(&batch.Rows[i], newRow, origin{uint32(path), uint32(batch.File), uint64(batch.Piece)<<32 | uint64(i)})
	}
	for _, notice := range batch.Withdrawn {
		if notice.UserID == "" {
			p.notice(notice.TweetID, notice.Action, newNotice)
		}
	}
	packed.records = p.take()
	if m.kind.versioned {
		for _, record := range packed.records {
			packed.digest += xxh3.HashString(entryOf(record.Data).body)
		}
	}
	return packed
}

// PackOld prepares a batch as earlier settings read it. The table's rows that match it are replaced
// by new rows with their ids, or else removed.
func (m *Merge[T]) PackOld(batch *intake.Batch[T]) Packed {
	p := m.packers.Get().(*packer[T])
	defer m.packers.Put(p)
	for i := range batch.Rows {
		p.row(&batch.Rows[i], oldRow, origin{})
	}
	return Packed{records: p.take()}
}

// Add takes a batch. It is safe for many goroutines, and the order of the calls does not matter.
func (m *Merge[T]) Add(packed Packed) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.digests[packed.path] += packed.digest
	for _, notice := range packed.notices {
		if notice.UserID != "" {
			m.ledger.addAuthor(notice, true)
		} else if notice.Action == intake.Delete {
			m.ledger.addDeleted(notice.TweetID)
		}
	}
	if len(m.parts) > 0 || m.ledger.files > 0 {
		for _, record := range packed.records {
			m.keys.add(record.Key)
			m.noteOriginal(record)
		}
	}
	return m.byID.Add(packed.records)
}

func (m *Merge[T]) noteOriginal(record spill.Record) {
	if m.ledger.files == 0 {
		return
	}
	if e := entryOf(record.Data); e.class == newRow {
		if id := m.kind.names(e.body).original.ID; id != "" {
			key, _ := idKey(id)
			m.originals.add(key)
		}
	}
}

// Commit changes the table, and records the problems in place of earlier ones of the same paths.
// If it fails or is killed, the table is whole, and the next change completes or drops this one.
func (m *Merge[T]) Commit(ctx context.Context, paths []string, problems []intake.Problem) (Outcome, error) {
	m.paths = paths
	m.keys.seal()
	m.originals.seal()
	staged := map[string]string{}
	for _, step := range []func() error{
		m.recallNotices,
		func() error { return m.recallRows(ctx) },
		func() error { return m.settle(ctx) },
		func() error { return m.editParts(ctx, staged) },
		func() error { return m.addParts(ctx, staged) },
		func() error { return m.stageProblems(paths, problems) },
		ctx.Err,
		m.editor.Commit,
	} {
		if err := step(); err != nil {
			return Outcome{}, err
		}
	}
	m.outcome.Days = append([]string{}, slices.Sorted(maps.Keys(m.days))...)
	return m.outcome, nil
}
