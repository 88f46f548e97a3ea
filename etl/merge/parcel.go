package merge

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/s2"

	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/spill"
)

// A cluster merges tweets in steps, between which it carries parcels that it need not open. A step writes each parcel
// after a line with its lane, number and length, and reads any parcels laid end to end.
//
//	step       reads                          writes
//	Dealer     a dump                         share, ask, interest
//	Gather     all of interest                interest, in less room
//	Concerned  that, and parts on record      the names of some parts
//	Recall     that, those parts and notices  share, ask
//	Relay      one number of ask              share
//	Settle     one number of share            edit, _notices, a lane for each day
//	Store      a day and its parts' edits     files
const (
	shareLane    = "share"
	askLane      = "ask"
	interestLane = "interest"
	editLane     = "edit" // numbered by part
)

const (
	parcelBytes  = 2 << 20
	pendingBytes = 32 << 20 // over all addresses
)

type address struct {
	lane   string
	number int
}

// itemKind says what a record in a parcel stands for.
type itemKind byte

const (
	entryItem     itemKind = iota // keyed by id
	noticeItem                    // a new notice, whole
	oldAuthorItem                 // a notice on record about an author
	deletedItem                   // the key of a deleted tweet
	originalItem                  // the key of a tweet that is retweeted; on the ask lane, with the retweet's share
	keyItem                       // the key of a new row or notice
	shiftsItem                    // how many bits the keys, and the originals, have forgotten
	editItem                      // as Merge.edits holds it
	addedItem                     // as Merge.added holds it
)

// post packs items into parcels. It keeps its first error for flush.
type post struct {
	w       io.Writer
	pending map[address]*encoder
	held    int
	packer  *s2.Writer
	packed  bytes.Buffer
	err     error
}

func newPost(w io.Writer) *post {
	return &post{w: w, pending: map[address]*encoder{}, packer: s2.NewWriter(nil, s2.WriterConcurrency(1))}
}

func (p *post) send(to address, kind itemKind, record spill.Record) {
	parcel := p.pending[to]
	if parcel == nil {
		parcel = new(encoder)
		p.pending[to] = parcel
	}
	before := len(*parcel)
	*parcel = append(*parcel, byte(kind))
	parcel.fixed(record.Key)
	parcel.strings(record.Data)
	if p.held += len(*parcel) - before; len(*parcel) >= parcelBytes {
		p.write(to, parcel)
	} else if p.held >= pendingBytes {
		p.err = p.flush()
	}
}

func (p *post) sendKeys(to address, kind itemKind, keys ...uint64) {
	for _, key := range keys {
		p.send(to, kind, spill.Record{Key: key})
	}
}

func (p *post) sendNotice(to address, kind itemKind, notice intake.Notice) {
	var e encoder
	e.strings(notice.Action, notice.TweetID, notice.UserID)
	p.send(to, kind, spill.Record{Data: string(e)})
}

func noticeOf(record spill.Record) intake.Notice {
	d := decoder{data: record.Data}
	return intake.Notice{Action: d.string(), TweetID: d.string(), UserID: d.string()}
}

func (p *post) write(to address, parcel *encoder) {
	if p.err == nil && len(*parcel) > 0 {
		p.packed.Reset()
		p.packer.Reset(&p.packed)
		p.err = errors.Join(p.packer.EncodeBuffer(*parcel), p.packer.Close())
		_, lineErr := fmt.Fprintln(p.w, to.lane, to.number, p.packed.Len())
		_, err := p.packed.WriteTo(p.w)
		p.err = cmp.Or(p.err, lineErr, err)
	}
	p.held, *parcel = p.held-len(*parcel), (*parcel)[:0]
}

func (p *post) flush() error {
	for to, parcel := range p.pending {
		p.write(to, parcel)
	}
	clear(p.pending)
	return p.err
}

// readItems visits the items of parcels, whose checksums vouch for them.
func readItems(ctx context.Context, parcels io.Reader, visit func(itemKind, spill.Record) error) error {
	r := bufio.NewReaderSize(s2.NewReader(parcels), 64<<10)
	var head [1 + 8]byte
	var data []byte
	for seen := 0; ; seen++ {
		if seen%batchRows == 0 && ctx.Err() != nil {
			return context.Cause(ctx)
		}
		_, err := io.ReadFull(r, head[:])
		if errors.Is(err, io.EOF) {
			return nil
		}
		var length uint64
		if err == nil {
			length, err = binary.ReadUvarint(r)
		}
		if err == nil {
			data = slices.Grow(data[:0], int(length))[:length]
			_, err = io.ReadFull(r, data)
		}
		if err != nil {
			return fmt.Errorf("a parcel of tweets is damaged: %w", err)
		}
		if err := visit(itemKind(head[0]), spill.Record{Key: binary.BigEndian.Uint64(head[1:]), Data: string(data)}); err != nil {
			return err
		}
	}
}
