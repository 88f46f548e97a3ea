package merge

import (
	"context"
	"errors"
	"io"
	"path"
	"strconv"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/spill"
)

// Settle decides the fate of the ids in one of so many shares, and writes the changes to the table as parcels.
// An intake.Unreadable that it returns has, for a path, the number that the dealer was given.
func Settle(ctx context.Context, parcels io.Reader, w io.Writer, share, shares int, scratch string) (_ Outcome, err error) {
	m, err := Start(Tweets, scratch, 0)
	if err != nil {
		return Outcome{}, err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	if err := readItems(ctx, parcels, m.takeDealt); err != nil {
		return Outcome{}, err
	}
	m.digests = make([]uint64, len(m.paths))
	if err := m.settle(ctx); err != nil {
		return Outcome{}, err
	}
	if err := m.editor.Commit(); err != nil { // so that the new notices can be read back
		return Outcome{}, err
	}
	out := newPost(w)
	err = m.ledger.read(func(notice intake.Notice) error {
		// Every share has those about authors. The one to speak knows whether the author's id is really a tweet's.
		if key, _ := idKey(notice.UserID); notice.UserID == "" || shareOf(key, shares) == share {
			out.sendNotice(address{lane: noticesName}, noticeItem, notice)
		}
		return nil
	})
	return m.outcome, errors.Join(err, m.sendChanges(out))
}

func (m *Merge[T]) takeDealt(kind itemKind, record spill.Record) error {
	switch kind {
	case noticeItem, oldAuthorItem:
		m.ledger.addAuthor(noticeOf(record), kind == noticeItem)
	case deletedItem:
		m.ledger.deleted = append(m.ledger.deleted, record.Key)
	default:
		for e := entryOf(record.Data); e.class == newRow && len(m.paths) <= int(e.origin.source); {
			m.paths = append(m.paths, strconv.Itoa(len(m.paths)))
		}
		return m.byID.AddOne(record)
	}
	return nil
}

func (m *Merge[T]) sendChanges(out *post) error {
	for record, err := range m.edits.Sorted() {
		if err != nil {
			return err
		}
		out.send(address{editLane, int(record.Key >> 32)}, editItem, record)
	}
	day := address{number: -1}
	for record, err := range m.added.Sorted() {
		if err != nil {
			return err
		}
		if number := int(record.Key / dayMicros); number != day.number {
			day = address{path.Dir(dataset.PartName(keyTime(record.Key), 0)), number}
		}
		out.send(day, addedItem, record)
	}
	return out.flush()
}

// Store writes into the new table dir the files that settled parcels change or add. A part that loses all its rows gets no file.
// The folder held has the parts to edit, numbered from first on, and the last part of the day. Files of notices are numbered from first on too.
func Store(ctx context.Context, parcels io.Reader, held string, first int, dir string) (err error) {
	m, err := Start(Tweets, dir, 0)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	if m.parts, err = dataset.Parts(held); err != nil {
		return err
	}
	m.ledger.files = first
	err = readItems(ctx, parcels, func(kind itemKind, record spill.Record) error {
		switch kind {
		case editItem:
			record.Key -= uint64(first) << 32
			return m.edits.AddOne(record)
		case addedItem:
			return m.added.AddOne(record)
		default:
			return m.ledger.write(noticeOf(record))
		}
	})
	if err != nil {
		return err
	}
	staged := map[string]string{}
	if err := errors.Join(m.ledger.flush(), m.editParts(ctx, staged)); err != nil {
		return err
	}
	if err := m.addParts(ctx, staged); err != nil {
		return err
	}
	return m.editor.Commit()
}

// AddedRows yields the tweets that settled parcels add.
func AddedRows(ctx context.Context, parcels io.Reader) dataset.Records {
	return func(yield func(arrow.RecordBatch, error) bool) {
		var rows []table.Tweet
		unwanted := errors.New("no more rows are wanted")
		err := readItems(ctx, parcels, func(kind itemKind, record spill.Record) error {
			if kind != addedItem {
				return nil
			}
			if rows = append(rows, Tweets.rowOf(entryOf(record.Data).body)); len(rows) == 4*batchRows {
				if !yield(table.TweetRecord(rows), nil) {
					return unwanted
				}
				rows = rows[:0]
			}
			return nil
		})
		if !errors.Is(err, unwanted) {
			yield(table.TweetRecord(rows), err)
		}
	}
}
