package merge

import (
	"context"
	"io"
	"math/bits"
	"strconv"
	"sync"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/spill"
)

// Dealer divides tweets and notices into shares, each of which can be settled alone.
// A share gets all that came with its ids, and every notice about an author.
type Dealer struct {
	*post
	shares int
	merge  Merge[table.Tweet] // only packs
}

// NewDealer returns a dealer that writes parcels to w.
func NewDealer(w io.Writer, shares int) *Dealer {
	newPacker := func() any { return &packer[table.Tweet]{kind: Tweets} }
	return &Dealer{post: newPost(w), shares: shares, merge: Merge[table.Tweet]{kind: Tweets, packers: sync.Pool{New: newPacker}}}
}

// shareOf mixes the key first, since the low bits of real ids are mostly zero.
func shareOf(key uint64, shares int) int {
	share, _ := bits.Mul64(key*0x9e3779b97f4a7c15, uint64(shares))
	return int(share)
}

// Pack is Merge.Pack.
func (d *Dealer) Pack(path int, batch *intake.Batch[table.Tweet]) Packed {
	return d.merge.Pack(path, batch)
}

// PackOld is Merge.PackOld.
func (d *Dealer) PackOld(batch *intake.Batch[table.Tweet]) Packed { return d.merge.PackOld(batch) }

// Add deals a batch that is new to the table.
func (d *Dealer) Add(packed Packed) error {
	interest := address{lane: interestLane}
	for _, notice := range packed.notices {
		if notice.UserID != "" {
			d.dealAuthor(noticeItem, notice)
			d.sendNotice(interest, noticeItem, notice)
		} else if key, rest := idKey(notice.TweetID); notice.Action == intake.Delete && rest == "" {
			d.dealDeleted(key)
			d.sendKeys(interest, deletedItem, key)
		}
	}
	for _, record := range packed.records {
		d.sendKeys(interest, keyItem, record.Key)
		if original, retweets := d.deal(record); retweets {
			d.sendKeys(interest, originalItem, original)
		}
	}
	return d.err
}

// Flush writes what is pending.
func (d *Dealer) Flush() error { return d.flush() }

// deal sends an entry to its share. For a retweet, it asks the original's share whether that is deleted.
func (d *Dealer) deal(record spill.Record) (original uint64, retweets bool) {
	share := shareOf(record.Key, d.shares)
	d.send(address{shareLane, share}, entryItem, record)
	e := entryOf(record.Data)
	if e.class < heldRow {
		return 0, false
	}
	id := tweetNames(e.body).original.ID
	if id == "" {
		return 0, false
	}
	original, _ = idKey(id)
	d.send(address{askLane, shareOf(original, d.shares)}, originalItem, spill.Record{Key: original, Data: strconv.Itoa(share)})
	return original, true
}

func (d *Dealer) dealDeleted(key uint64) {
	d.sendKeys(address{askLane, shareOf(key, d.shares)}, deletedItem, key)
}

func (d *Dealer) dealAuthor(kind itemKind, notice intake.Notice) {
	for share := range d.shares {
		d.sendNotice(address{shareLane, share}, kind, notice)
	}
}

// Relay tells each share which of the tweets that it asked about are deleted.
func Relay(ctx context.Context, parcels io.Reader, w io.Writer, scratch string) error {
	sorter := spill.Sorter{Dir: scratch, Budget: sortBytes}
	defer sorter.Close()
	if err := readItems(ctx, parcels, func(_ itemKind, record spill.Record) error { return sorter.AddOne(record) }); err != nil {
		return err
	}
	out, deleted := newPost(w), false
	var last spill.Record
	for record, err := range sorter.Sorted() { // a delete has no data, and so comes before the questions about it
		if err != nil {
			return err
		}
		deleted = record.Data == "" || deleted && record.Key == last.Key
		if share, err := strconv.Atoi(record.Data); err == nil && deleted && record != last {
			out.sendKeys(address{shareLane, share}, deletedItem, record.Key)
		}
		last = record
	}
	return out.flush()
}
