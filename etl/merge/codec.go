package merge

import (
	"encoding/binary"
	"math"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
)

// Rows wait for their turn as strings, which are a third of the size of structs and can go to the disk as they are.

// encoder appends values.
type encoder []byte

func (e *encoder) count(n int)      { *e = binary.AppendUvarint(*e, uint64(n)) }
func (e *encoder) fixed(n uint64)   { *e = binary.BigEndian.AppendUint64(*e, n) }
func (e *encoder) time(t time.Time) { e.fixed(timeKey(t)) }

func (e *encoder) flag(set bool) bool {
	if *e = append(*e, 0); set {
		(*e)[len(*e)-1] = 1
	}
	return set
}

func (e *encoder) strings(texts ...string) {
	out := *e
	for _, text := range texts {
		out = append(binary.AppendUvarint(out, uint64(len(text))), text...)
	}
	*e = out
}

func (e *encoder) list(texts []string) {
	e.count(len(texts))
	e.strings(texts...)
}

func (e *encoder) point(p geo.Point) {
	if e.flag(p != geo.Point{}) {
		e.fixed(math.Float64bits(p.Lat))
		e.fixed(math.Float64bits(p.Lon))
	}
}

// decoder takes values in the order in which an encoder appended them. Strings share its memory.
type decoder struct {
	data  string
	at    int
	lists []string // room for those of many rows
}

func (d *decoder) take(n int) string {
	d.at += n
	return d.data[d.at-n : d.at]
}

func (d *decoder) count() (n int) {
	for shift := 0; ; shift += 7 {
		c := d.data[d.at]
		d.at++
		if n |= int(c&0x7f) << shift; c < 0x80 {
			return n
		}
	}
}

func (d *decoder) fixed() uint64   { return binary.BigEndian.Uint64([]byte(d.take(8))) }
func (d *decoder) time() time.Time { return keyTime(d.fixed()) }
func (d *decoder) flag() bool      { return d.take(1)[0] == 1 }
func (d *decoder) string() string  { return d.take(d.count()) }

func (d *decoder) list() []string {
	start := len(d.lists)
	for range d.count() {
		d.lists = append(d.lists, d.string())
	}
	return d.lists[start:len(d.lists):len(d.lists)]
}

func (d *decoder) point() geo.Point {
	if !d.flag() {
		return geo.Point{}
	}
	return geo.Point{Lat: math.Float64frombits(d.fixed()), Lon: math.Float64frombits(d.fixed())}
}

const dayMicros = uint64(24 * time.Hour / time.Microsecond)

var zeroMicro = time.Time{}.UnixMicro()

// timeKey counts microseconds from the zero time.
func timeKey(t time.Time) uint64 { return uint64(t.UnixMicro() - zeroMicro) }

func keyTime(key uint64) time.Time { return time.UnixMicro(int64(key) + zeroMicro).UTC() }
