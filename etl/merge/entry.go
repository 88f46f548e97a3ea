package merge

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/etl/spill"
)

// class says what an entry is. The entries of one id are met in this order.
type class byte

const (
	oldNotice class = iota // its body is the action
	newNotice
	heldRow // in the table already
	oldRow  // an input's row as earlier settings read it
	newRow
)

// entry is all that is known of an id from one place, laid out so that sorting brings an id's entries
// together, in the order in which they were read.
type entry struct {
	id     string // as idKey gives it
	class  class
	origin origin
	when   uint64 // the timeKey of a row
	cell   uint16 // where a row is, or 0
	body   string
}

// origin is where a row is from.
type origin struct {
	source uint32 // the number of an input path, or of a part
	member uint32 // of an archive
	row    uint64 // grows through a path
}

// markLength is the length of the suffix that tells apart rows that came with one id: "~" and eight hex digits.
const markLength = 9

func unmarked(id string) string {
	if at := len(id) - markLength; at > 0 && id[at] == '~' && strings.Trim(id[at+1:], "0123456789abcdef") == "" {
		return id[:at]
	}
	return id
}

// idKey returns a sort key for an id without its mark, and whatever more it takes to tell it from other ids.
// A plain number is its own key, so that dumps, which are in about that order, sort quickly.
func idKey(id string) (key uint64, rest string) {
	const hashed, mostDigits = 1 << 63, 19
	id = unmarked(id)
	plain := id != "" && id[0] != '0' && len(id) <= mostDigits
	for i := 0; plain && i < len(id); i++ {
		key, plain = key*10+uint64(id[i]-'0'), id[i]-'0' < 10
	}
	if plain && key < hashed {
		return key, ""
	}
	return xxh3.HashString(id) | hashed, id
}

// cellOf numbers squares of about 1.4° along a Z-order curve, so that near points have near numbers.
func cellOf(p geo.Point) uint16 {
	if !p.Valid() {
		return 0
	}
	const squares = 255.9 / 360 // to a degree
	column, row := uint16((p.Lon+180)*squares), uint16((p.Lat+90)*squares)
	return 1 + (spread(column) | spread(row)<<1)
}

// spread puts a zero after each of the lowest 8 bits.
func spread(n uint16) uint16 {
	n = (n | n<<4) & 0x0f0f
	n = (n | n<<2) & 0x3333
	return (n | n<<1) & 0x5555
}

func (e *encoder) entry(head entry) {
	e.strings(head.id)
	*e = append(*e, byte(head.class))
	e.fixed(uint64(head.origin.source)<<32 | uint64(head.origin.member))
	e.fixed(head.origin.row)
	e.fixed(head.when)
	*e = append(binary.BigEndian.AppendUint16(*e, head.cell), head.body...)
}

func entryOf(data string) (e entry) {
	d := decoder{data: data}
	e.id = d.string()
	head := []byte(d.take(27))
	e.class, e.when, e.cell, e.body = class(head[0]), binary.BigEndian.Uint64(head[17:]), binary.BigEndian.Uint16(head[25:]), data[d.at:]
	e.origin = origin{binary.BigEndian.Uint32(head[1:]), binary.BigEndian.Uint32(head[5:]), binary.BigEndian.Uint64(head[9:])}
	return e
}

// packer encodes many entries into one string.
type packer[T any] struct {
	kind    *Kind[T]
	encoder encoder
	keys    []uint64
	ends    []int
}

func (p *packer[T]) row(row *T, class class, from origin) {
	key, rest := idKey(*p.kind.id(row))
	when, where := p.kind.position(row)
	p.encoder.entry(entry{id: rest, class: class, origin: from, when: timeKey(when), cell: cellOf(where)})
	p.kind.encode(&p.encoder, row)
	p.keys, p.ends = append(p.keys, key), append(p.ends, len(p.encoder))
}

func (p *packer[T]) notice(id, action string, class class) {
	key, rest := idKey(id)
	p.encoder.entry(entry{id: rest, class: class, body: action})
	p.keys, p.ends = append(p.keys, key), append(p.ends, len(p.encoder))
}

// take returns the entries so far, and starts afresh.
func (p *packer[T]) take() []spill.Record {
	records, all, start := make([]spill.Record, len(p.keys)), string(p.encoder), 0
	for i, end := range p.ends {
		records[i], start = spill.Record{Key: p.keys[i], Data: all[start:end]}, end
	}
	p.encoder, p.keys, p.ends = p.encoder[:0], p.keys[:0], p.ends[:0]
	return records
}

// keySet holds keys in bounded memory. When there are too many it forgets their low bits,
// so it may hold more than was added, but never less.
type keySet struct {
	keys  []uint64
	shift int
}

func (s *keySet) add(key uint64) {
	const most = 2 << 20
	if s.keys = append(s.keys, key>>s.shift); len(s.keys) < most {
		return
	}
	for s.seal(); len(s.keys) > most/2; s.keys = slices.Compact(s.keys) {
		for i := range s.keys {
			s.keys[i] >>= 1
		}
		s.shift++
	}
}

// seal must come between add and has.
func (s *keySet) seal() {
	slices.Sort(s.keys)
	s.keys = slices.Compact(s.keys)
}

func (s *keySet) has(id string) bool {
	key, _ := idKey(id)
	_, found := slices.BinarySearch(s.keys, key>>s.shift)
	return found
}
