package source

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"io"
	"iter"

	"github.com/tweetloc/tweetloc/internal/parallel"
)

// bzip2 is slow, but its blocks are independent and start with a mark, so they can go to all cores.
// (cosnicolaou/pbzip2 does the same, but builds tables for some 25 ms at the start of every command.)
const (
	blockMark = 0x314159265359
	endMark   = 0x177245385090
	markBits  = 48
	// maxBlockBytes is well above what a block of 900 kB can grow to.
	maxBlockBytes = 4 << 20
)

// bzip2Block is the bits [first, end) of data.
type bzip2Block struct {
	data       []byte
	first, end int
}

// unbzip2 returns the content of r. Close it to end its work.
func unbzip2(ctx context.Context, r *bufio.Reader) io.ReadCloser {
	content, w := io.Pipe()
	go func() {
		defer w.Close()
		for data, err := range parallel.Ordered(ctx, bzip2Blocks(r), bzip2Block.decode) {
			if err == nil {
				_, err = w.Write(data)
			}
			if err != nil {
				w.CloseWithError(err)
				return
			}
		}
	}()
	return content
}

func bzip2Blocks(r *bufio.Reader) iter.Seq2[bzip2Block, error] {
	return func(yield func(bzip2Block, error) bool) {
		const markMask, longestEnd = 1<<markBits - 1, 11
		var block bzip2Block
		var recent uint64
		for inBlock := false; ; {
			c, err := r.ReadByte()
			switch {
			case errors.Is(err, io.EOF) && !inBlock && len(block.data) >= longestEnd-1 && len(block.data) <= longestEnd:
				return
			case errors.Is(err, io.EOF):
				err = io.ErrUnexpectedEOF
			case len(block.data) > maxBlockBytes:
				err = errors.New("the bzip2 data is damaged")
			}
			if err != nil {
				yield(block, err)
				return
			}
			block.data, recent = append(block.data, c), recent<<8|uint64(c)
			for after := range 8 {
				if mark := recent >> after & markMask; mark == blockMark || mark == endMark {
					if block.end = 8*len(block.data) - after - markBits; inBlock && !yield(block, nil) {
						return
					}
					block, inBlock = bzip2Block{data: bytes.Clone(block.data[block.end/8:]), first: block.end % 8}, mark == blockMark
				}
			}
		}
	}
}

// decode makes a whole file of the block for compress/bzip2. The checksum of such a file is that of its block.
func (b bzip2Block) decode() ([]byte, error) {
	const checksumBits = 32
	if b.end-b.first < markBits+checksumBits {
		return nil, io.ErrUnexpectedEOF
	}
	file := append(make([]byte, 0, len(b.data)+16), "BZh9"...)
	var pending uint64
	count := 0
	put := func(value uint64, bits int) {
		for pending, count = pending<<bits|value&(1<<bits-1), count+bits; count >= 8; count -= 8 {
			file = append(file, byte(pending>>(count-8)))
		}
	}
	for at := b.first; at < b.end; {
		bits := min(8-at%8, b.end-at)
		put(uint64(b.data[at/8]>>(8-at%8-bits)), bits)
		at += bits
	}
	put(endMark, markBits)
	for _, c := range file[len("BZh9")+markBits/8:][:checksumBits/8] {
		put(uint64(c), 8)
	}
	put(0, (8-count)%8)
	return io.ReadAll(bzip2.NewReader(bytes.NewReader(file)))
}
