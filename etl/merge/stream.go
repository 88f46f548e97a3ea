package merge

import (
	"context"
	"errors"
	"iter"
	"path"
	"strings"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/spill"
)

// The columns that a stream of tweets may have beyond those of the table.
const (
	noticeColumn  = "notice"  // null for a tweet; else an action, with its ids in tweet_id and user_id
	arrivalColumn = "arrival" // grows in the order in which the rows were read
	partColumn    = "part"    // the file of the table that holds the row; null for a new one
)

// unedited starts a held row among the edits, so that it sorts after any edit of it.
const unedited = "\xff\xff\xff\xff\xff"

// StreamRecord returns a batch's tweets and then its notices, as rows of a stream.
func StreamRecord(batch *intake.Batch[table.Tweet]) arrow.Record {
	rows := batch.Rows
	for _, notice := range batch.Withdrawn {
		rows = append(rows, table.Tweet{ID: notice.TweetID, UserID: notice.UserID})
	}
	return table.With(table.TweetRecord(rows), table.StringColumn(noticeColumn, len(rows), func(i int) string {
		if i < len(batch.Rows) {
			return ""
		}
		return batch.Withdrawn[i-len(batch.Rows)].Action
	}))
}

// Share is a merge of some of the ids of a table that lies elsewhere. Its rows come in a stream, in any order.
// It must get all the rows and notices of each of its ids, and every notice about an author.
type Share struct {
	*Merge[table.Tweet]
	partNames []string
	numbers   map[string]uint32 // of the parts, by name
	heldRows  uint64
}

// StartShare starts a share, which works in the new table dir.
func StartShare(dir string) (*Share, error) {
	m, err := Start(Tweets, dir, 1)
	return &Share{Merge: m, numbers: map[string]uint32{}}, err
}

// Take adds a record of the stream, and returns the notices in it that are new to the table.
func (s *Share) Take(record arrow.Record) (fresh []intake.Notice, err error) {
	tweets, err := table.Tweets(record)
	r := table.NewReader(record)
	action, arrival, part := r.Strings(noticeColumn), r.Floats(arrivalColumn), r.Strings(partColumn)
	if err = errors.Join(err, r.Err()); err != nil {
		return nil, err
	}
	var notices intake.Batch[table.Tweet]
	p := packer[table.Tweet]{kind: Tweets}
	for i := range tweets {
		switch tweet := &tweets[i]; {
		case action(i) != "":
			if notices.Withdraw(intake.Notice{Action: strings.Clone(action(i)), TweetID: tweet.ID, UserID: tweet.UserID}); part(i) == "" {
				fresh = append(fresh, notices.Withdrawn[len(notices.Withdrawn)-1])
			}
		case part(i) == "":
			var from origin
			if at := arrival(i); at > 0 {
				from.row = uint64(at)
			}
			p.row(tweet, newRow, from)
		default:
			if err := s.hold(tweet, part(i)); err != nil {
				return nil, err
			}
		}
	}
	return fresh, errors.Join(s.Add(Packed{records: p.take()}), s.Add(s.Pack(0, &notices)))
}

func (s *Share) hold(tweet *table.Tweet, part string) error {
	number, known := s.numbers[part]
	if !known {
		number, part = uint32(len(s.partNames)), strings.Clone(part)
		s.numbers[part], s.partNames = number, append(s.partNames, part)
	}
	s.heldRows++
	p, from := packer[table.Tweet]{kind: Tweets}, origin{source: number, row: s.heldRows}
	p.row(tweet, heldRow, from)
	records, editor := p.take(), settler[table.Tweet]{Merge: s.Merge}
	return errors.Join(editor.edit(&entry{origin: from}, unedited+records[0].Data), s.Add(Packed{records: records}))
}

// Settle takes a whole stream and yields what remains of it, with the column "part" saying where each row belongs:
// in the file that held it, in the folder of its day if it is new there, or with the table's notices.
func (s *Share) Settle(ctx context.Context, stream dataset.Records) dataset.Records {
	return func(yield func(arrow.Record, error) bool) {
		for record, err := range stream {
			var fresh []intake.Notice
			if err == nil {
				fresh, err = s.Take(record)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if len(fresh) > 0 && !yield(placed(&intake.Batch[table.Tweet]{Withdrawn: fresh}, func(int) string { return noticesName }), nil) {
				return
			}
		}
		if err := s.settle(ctx); err != nil {
			yield(nil, err)
			return
		}
		var batch intake.Batch[table.Tweet]
		var parts []string
		partOf := func(i int) string { return parts[i] }
		for row, err := range s.remaining() {
			if err != nil {
				yield(nil, err)
				return
			}
			if batch.Rows, parts = append(batch.Rows, Tweets.rowOf(row.body)), append(parts, row.part); len(parts) == 4*batchRows {
				if !yield(placed(&batch, partOf), nil) {
					return
				}
				batch.Rows, parts = batch.Rows[:0], parts[:0]
			}
		}
		yield(placed(&batch, partOf), nil)
	}
}

// Outcome says what Settle made of the rows.
func (s *Share) Outcome() Outcome { return s.outcome }

func placed(batch *intake.Batch[table.Tweet], part func(int) string) arrow.Record {
	record := StreamRecord(batch)
	return table.With(record, table.StringColumn(partColumn, int(record.NumRows()), part))
}

type placedRow struct{ body, part string }

func (s *Share) remaining() iter.Seq2[placedRow, error] {
	return func(yield func(placedRow, error) bool) {
		var last spill.Record
		for record, err := range s.edits.Sorted() {
			if err != nil {
				yield(placedRow{}, err)
				return
			}
			if record.Key != last.Key && record.Data != "" &&
				!yield(placedRow{entryOf(strings.TrimPrefix(record.Data, unedited)).body, s.partNames[record.Key>>32]}, nil) {
				return
			}
			last = record
		}
		folder := ""
		for record, err := range s.added.Sorted() {
			if err != nil {
				yield(placedRow{}, err)
				return
			}
			if folder == "" || record.Key/dayMicros != last.Key/dayMicros {
				folder = path.Dir(dataset.PartName(keyTime(record.Key), 0))
			}
			if last = record; !yield(placedRow{entryOf(record.Data).body, folder}, nil) {
				return
			}
		}
	}
}
