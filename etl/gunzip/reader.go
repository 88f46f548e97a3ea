// Package gunzip reads gzip (RFC 1952 and 1951).
//
// It is here for speed alone. A gzip file can be read by one core only, so this sets the pace of an ingest.
// klauspost/compress by itself measures about as fast on tweets as DuckDB's whole ingest, which ours is to beat
// by half. This reader is about 1.7 times as fast as that library, by reading 64 bits at a time from a padded
// buffer and copying matches in whole words.
package gunzip

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
)

const (
	windowBytes = 32 << 10
	inputBytes  = 64 << 10
	outputBytes = windowBytes + 224<<10
	// lookahead is more than the longest header of a block. As many zeros follow the input, so that decoding
	// can run past its end unchecked, and find out afterwards.
	lookahead = 1 << 10
	// overshoot is more than one turn of the decoding loop writes.
	overshoot = 512
)

var (
	errCorrupt  = errors.New("the gzip data is damaged")
	errChecksum = errors.New("the gzip data is damaged: its checksum is wrong")
)

// Reader decompresses a gzip file, which may be several joined together.
type Reader struct {
	source io.Reader
	ended  bool // source has no more
	err    error
	step   func() error // what comes next in the format

	input   [inputBytes + 2*lookahead]byte
	in, end int    // the next byte to load into bits, and the end of the real input
	bits    uint64 // the lowest count of them are loaded and not yet used
	count   uint

	output      [outputBytes + overshoot]byte
	served, out int // output[served:out] is still to be returned
	start       int // where in output this member started, or 0 if earlier

	lastBlock bool
	stored    int // bytes left of a block that is not compressed
	literals  literalTable
	distances distanceTable

	checksum, size uint32
}

// NewReader returns a Reader of source. A file that is cut short gives io.ErrUnexpectedEOF.
func NewReader(source io.Reader) *Reader {
	z := &Reader{source: source}
	z.step = z.header
	return z
}

func (z *Reader) Read(p []byte) (int, error) {
	for z.served == z.out && z.err == nil {
		if z.out >= outputBytes {
			dropped := z.out - windowBytes
			copy(z.output[:], z.output[dropped:z.out])
			z.served, z.out, z.start = windowBytes, windowBytes, max(0, z.start-dropped)
		}
		if z.err = z.load(); z.err == nil {
			z.err = z.step()
		}
		if z.in-int(z.count/8) > z.end {
			z.err, z.out = io.ErrUnexpectedEOF, z.served
		}
		z.checksum = crc32.Update(z.checksum, crc32.IEEETable, z.output[z.served:z.out])
		z.size += uint32(z.out - z.served)
	}
	if z.served == z.out {
		return 0, z.err
	}
	n := copy(p, z.output[z.served:z.out])
	z.served += n
	return n, nil
}

// load makes sure that lookahead bytes of input are there, unless it ends first.
func (z *Reader) load() error {
	if z.ended || z.end-z.in >= lookahead {
		return nil
	}
	from := max(0, z.in-8) // align may give back what is in bits
	z.in, z.end = z.in-from, copy(z.input[:], z.input[from:z.end])
	for !z.ended && z.end-z.in < lookahead {
		n, err := z.source.Read(z.input[z.end:inputBytes])
		if z.end, z.ended = z.end+n, errors.Is(err, io.EOF); err != nil && !z.ended {
			return err
		}
	}
	clear(z.input[z.end : z.end+lookahead])
	return nil
}

func (z *Reader) refill() {
	z.bits |= binary.LittleEndian.Uint64(z.input[z.in:]) << z.count
	z.in, z.count = z.in+int(63-z.count)/8, z.count|56
}

// take returns the next n bits, at most 32.
func (z *Reader) take(n uint) int {
	z.refill()
	value := z.bits & (1<<n - 1)
	z.bits, z.count = z.bits>>n, z.count-n
	return int(value)
}

// align moves on to a whole byte, and empties bits.
func (z *Reader) align() { z.in, z.bits, z.count = z.in-int(z.count/8), 0, 0 }

func (z *Reader) header() error {
	const magicAndMethod, hasChecksum, hasExtra, hasName, hasComment = 0x088b1f, 2, 4, 8, 16
	if z.take(24) != magicAndMethod {
		return errCorrupt
	}
	flags, skip, texts := z.take(8), 0, 0
	z.take(24) // the time and the system
	z.take(24)
	if flags&hasExtra != 0 {
		skip = z.take(16)
	}
	for _, flag := range []int{hasName, hasComment} {
		if flags&flag != 0 {
			texts++
		}
	}
	z.step = func() error { // a byte at a time, since these may be longer than the lookahead
		switch {
		case skip > 0:
			z.take(8)
			skip--
		case texts == 0:
			z.take(uint(flags&hasChecksum) * 8)
			z.step, z.start, z.checksum, z.size = z.block, z.out, 0, 0
		case z.take(8) == 0:
			texts--
		}
		return nil
	}
	return nil
}

func (z *Reader) block() error {
	const stored, fixed, dynamic = 0, 1, 2
	z.lastBlock, z.step = z.take(1) == 1, z.decode
	switch z.take(2) {
	case stored:
		z.align()
		z.stored, z.step = z.take(16), z.copyStored
		if z.take(16) != z.stored^0xffff {
			return errCorrupt
		}
		z.align()
		return nil
	case fixed:
		return z.useCodes(fixedLengths[:maxLiterals], fixedLengths[maxLiterals:])
	case dynamic:
		return z.readCodes()
	}
	return errCorrupt
}

func (z *Reader) endBlock() {
	if z.step = z.block; z.lastBlock {
		z.step = z.trailer
	}
}

func (z *Reader) copyStored() error {
	n := copy(z.output[z.out:outputBytes], z.input[z.in:min(z.end, z.in+z.stored)])
	z.in, z.out, z.stored = z.in+n, z.out+n, z.stored-n
	if z.stored == 0 {
		z.endBlock()
	} else if n == 0 {
		return io.ErrUnexpectedEOF
	}
	return nil
}

func (z *Reader) trailer() error {
	z.align()
	if checksum, size := z.take(32), z.take(32); uint32(checksum) != z.checksum || uint32(size) != z.size {
		return errChecksum
	}
	z.align()
	z.step = z.nextMember
	return nil
}

// nextMember skips zeros, with which tapes and some tools pad a file.
func (z *Reader) nextMember() error {
	for z.in < z.end && z.input[z.in] == 0 {
		z.in++
	}
	if z.in < z.end {
		z.step = z.header
	} else if z.ended {
		return io.EOF
	}
	return nil
}
