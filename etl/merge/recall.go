package merge

import (
	"context"
	"fmt"
	"slices"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

// recallNotices brings in the notices on record that may concern the new rows.
func (m *Merge[T]) recallNotices() error {
	p := packer[T]{kind: m.kind}
	return m.ledger.read(func(notice intake.Notice) error {
		if notice.UserID != "" {
			m.ledger.addAuthor(notice, false)
			return nil
		}
		if notice.Action == intake.Delete && m.originals.has(notice.TweetID) {
			m.ledger.addDeleted(notice.TweetID)
		}
		if m.keys.has(notice.TweetID) {
			p.notice(notice.TweetID, notice.Action, oldNotice)
		}
		return m.byID.Add(p.take())
	})
}

// recallRows brings in the table's rows that the new rows and notices may concern. Of most parts it reads only the ids.
func (m *Merge[T]) recallRows(ctx context.Context) error {
	columns := []string{m.kind.idColumn}
	if m.ledger.hasNewAuthors() {
		columns = append(columns, table.UserID, table.RetweetedID, table.RetweetedUserID)
	} else if len(m.ledger.deleted) > 0 {
		columns = append(columns, table.RetweetedID)
	}
	slices.Sort(m.ledger.deleted)
	wholeParts := make(chan struct{}, partsAtOnce)
	return parallel.Try(ctx, len(m.parts), func(_, number int) error {
		part := m.parts[number]
		rows, err := concernedRows(ctx, part, columns, m.concerns)
		if err != nil || len(rows) == 0 {
			return err
		}
		wholeParts <- struct{}{}
		defer func() { <-wholeParts }()
		p, at := packer[T]{kind: m.kind}, 0
		return m.eachRow(ctx, part, func(row *T) error {
			if at++; len(rows) == 0 || rows[0] != at-1 {
				return nil
			}
			p.row(row, heldRow, origin{source: uint32(number), row: uint64(at - 1)})
			if rows = rows[1:]; len(rows)%batchRows > 0 {
				return nil
			}
			m.mu.Lock()
			defer m.mu.Unlock()
			return m.byID.Add(p.take())
		})
	})
}

func (m *Merge[T]) concerns(n names) bool {
	deleted, scrubbed := m.ledger.withdraws(n, true)
	return deleted || scrubbed || m.keys.has(n.id)
}

func concernedRows(ctx context.Context, part dataset.Part, columns []string, concerned func(names) bool) (rows []int, err error) {
	first := 0
	for record, err := range part.Records(ctx, columns...) {
		if err != nil {
			return nil, err
		}
		reader := table.NewReader(record, columns[0])
		id, author := reader.Strings(columns[0]), reader.Strings(table.UserID)
		originalID, originalUser := reader.Strings(table.RetweetedID), reader.Strings(table.RetweetedUserID)
		if err := reader.Err(); err != nil {
			return nil, fmt.Errorf("%s: %w", part.Path, err)
		}
		for i := range int(record.NumRows()) {
			if concerned(names{id(i), author(i), table.Original{ID: originalID(i), UserID: originalUser(i)}}) {
				rows = append(rows, first+i)
			}
		}
		first += int(record.NumRows())
	}
	return rows, nil
}

// eachRow visits a part's rows in order.
func (m *Merge[T]) eachRow(ctx context.Context, part dataset.Part, visit func(*T) error) error {
	for record, err := range part.Records(ctx) {
		if err != nil {
			return err
		}
		for start := int64(0); start < record.NumRows(); start += batchRows {
			rows, err := m.kind.rows(record.NewSlice(start, min(start+batchRows, record.NumRows())))
			if err != nil {
				return fmt.Errorf("%s: %w", part.Path, err)
			}
			for i := range rows {
				if err := visit(&rows[i]); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
