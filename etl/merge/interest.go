package merge

import (
	"context"
	"io"
	"slices"
	"strconv"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/spill"
)

// Interest knows enough of a cluster's new rows and notices to find what they concern in the table.
type Interest struct{ m *Merge[table.Tweet] }

// ReadInterest takes in the parcels of the interest lane.
func ReadInterest(ctx context.Context, parcels io.Reader) (Interest, error) {
	m := &Merge[table.Tweet]{kind: Tweets, ledger: ledger{authors: map[intake.Notice]reach{}}}
	err := readItems(ctx, parcels, func(kind itemKind, record spill.Record) error {
		switch kind {
		case shiftsItem:
			m.keys.shift, m.originals.shift = int(record.Key>>8), int(record.Key&0xff)
		case keyItem:
			m.keys.add(record.Key)
		case originalItem:
			m.originals.add(record.Key)
		case deletedItem:
			m.ledger.deleted = append(m.ledger.deleted, record.Key)
		default:
			m.ledger.addAuthor(noticeOf(record), true)
		}
		return nil
	})
	m.keys.seal()
	m.originals.seal()
	slices.Sort(m.ledger.deleted)
	return Interest{m}, err
}

// Gather writes the interest as parcels, to be read in their order. The number of tweets does not bear on their size.
func (i Interest) Gather(w io.Writer) error {
	m, out, to := i.m, newPost(w), address{lane: interestLane}
	out.sendKeys(to, shiftsItem, uint64(m.keys.shift<<8|m.originals.shift))
	for kind, set := range map[itemKind]keySet{keyItem: m.keys, originalItem: m.originals, deletedItem: {keys: m.ledger.deleted}} {
		for _, key := range set.keys {
			out.sendKeys(to, kind, key<<set.shift)
		}
	}
	for _, notice := range authorNotices(&m.ledger) {
		out.sendNotice(to, noticeItem, notice)
	}
	return out.flush()
}

func authorNotices(l *ledger) (notices []intake.Notice) {
	for who, known := range l.authors {
		who.TweetID = strconv.FormatUint(known.last, 10)
		notices = append(notices, who)
	}
	return notices
}

// Concerned names the parts in held, of which only the columns of ids are needed, that Recall would take rows from.
func (i Interest) Concerned(ctx context.Context, held string) ([]string, error) {
	parts, err := dataset.Parts(held)
	if err != nil {
		return nil, err
	}
	found := []string{}
	for _, part := range parts {
		rows, err := concernedRows(ctx, part, []string{table.TweetID, table.UserID, table.RetweetedID, table.RetweetedUserID}, i.m.concerns)
		if err != nil {
			return nil, err
		} else if len(rows) > 0 {
			found = append(found, part.Name)
		}
	}
	return found, nil
}

// Recall deals the rows and notices of interest from held, a folder with some of the table's files.
// The parts there are numbered from first on. It uses up the interest.
func (i Interest) Recall(ctx context.Context, held string, first int, d *Dealer) (err error) {
	m := i.m
	m.byID = spill.Sorter{Dir: held, Budget: sortBytes}
	defer m.byID.Close()
	if m.parts, err = dataset.Parts(held); err != nil {
		return err
	}
	if err := m.recallRows(ctx); err != nil {
		return err
	}
	m.ledger = ledger{dir: held, authors: map[intake.Notice]reach{}} // the new notices have been dealt
	if err := m.ledger.list(); err != nil {
		return err
	}
	if err := m.recallNotices(); err != nil {
		return err
	}
	for _, notice := range authorNotices(&m.ledger) {
		d.dealAuthor(oldAuthorItem, notice)
	}
	for _, key := range m.ledger.deleted {
		d.dealDeleted(key)
	}
	var renumbered encoder
	for record, err := range m.byID.Sorted() {
		if err != nil {
			return err
		}
		if e := entryOf(record.Data); e.class == heldRow {
			e.origin.source, renumbered = e.origin.source+uint32(first), renumbered[:0]
			renumbered.entry(e)
			record.Data = string(renumbered)
		}
		d.deal(record)
	}
	return d.Flush()
}
