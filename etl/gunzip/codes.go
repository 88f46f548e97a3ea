package gunzip

import (
	"math/bits"
	"slices"
)

// An entry of a decoding table holds, from the lowest bit: in 8 bits, the length of the code and its extra bits;
// in 4, the length of the code alone; 4 flags; and in 16, a literal, the base of a length or distance, or an index.
const (
	isLiteral = 1 << 12
	isLink    = 1 << 13 // to a table for the rest of a long code
	isEnd     = 1 << 14
	isInvalid = 1 << 15

	longestCode  = 15
	literalBits  = 11
	distanceBits = 9
	maxLiterals  = 288
	maxDistances = 32
)

// The tables have room for one linked table for every symbol.
type (
	literalTable  [8192]uint32
	distanceTable [4096]uint32
)

var fixedLengths = slices.Concat(repeat(8, 144), repeat(9, 112), repeat(7, 24), repeat(8, 8), repeat(5, maxDistances))

func repeat(length uint8, count int) []uint8 { return slices.Repeat([]uint8{length}, count) }

// literalEntry and distanceEntry return what a symbol means, as an entry for a code of no bits.
func literalEntry(symbol int) uint32 {
	switch n := uint32(symbol - 257); {
	case symbol < 256:
		return uint32(symbol)<<16 | isLiteral
	case symbol == 256:
		return isEnd
	case n < 8:
		return (3 + n) << 16
	case n < 28:
		return (3+(4+n%4)<<(n/4-1))<<16 | (n/4 - 1)
	case n == 28:
		return 258 << 16
	}
	return isInvalid
}

func distanceEntry(symbol int) uint32 {
	switch n := uint32(symbol); {
	case n < 4:
		return (1 + n) << 16
	case n < 30:
		return (1+(2+n%2)<<(n/2-1))<<16 | (n/2 - 1)
	}
	return isInvalid
}

// build fills a table that is indexed by the next indexBits of input, given the length of each symbol's code.
func build(table []uint32, indexBits uint8, lengths []uint8, entryOf func(symbol int) uint32) error {
	var counts, next [longestCode + 1]int
	for _, length := range lengths {
		counts[length]++
	}
	code := 0
	for length := 1; length <= longestCode; length++ {
		if next[length], code = code, code+counts[length]; code > 1<<length {
			return errCorrupt
		}
		code *= 2
	}
	used, linkedSize := 1<<indexBits, 1<<(longestCode-indexBits)
	fill(table[:used], 0, 0, isInvalid)
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		index, part := int(bits.Reverse16(uint16(next[length]))>>(16-length)), table[:1<<indexBits]
		next[length]++
		if length > indexBits {
			link := &part[index%len(part)]
			if *link&isLink == 0 {
				*link = uint32(used)<<16 | isLink
				fill(table[used:used+linkedSize], 0, 0, isInvalid)
				used += linkedSize
			}
			part, index, length = table[*link>>16:][:linkedSize], index>>indexBits, length-indexBits
		}
		fill(part, index, length, entryOf(symbol)+uint32(length)<<8+uint32(length))
	}
	return nil
}

// fill sets every entry whose index has the given lowest bits.
func fill(table []uint32, index int, length uint8, entry uint32) {
	for ; index < len(table); index += 1 << length {
		table[index] = entry
	}
}

func (z *Reader) useCodes(literals, distances []uint8) error {
	if err := build(z.literals[:], literalBits, literals, literalEntry); err != nil {
		return err
	}
	return build(z.distances[:], distanceBits, distances, distanceEntry)
}

// readCodes reads the header of a block that has codes of its own. Their lengths are themselves coded.
func (z *Reader) readCodes() error {
	const lengthBits = 7
	literals, distances := z.take(5)+257, z.take(5)+1
	var lengthLengths [19]uint8
	for _, symbol := range []int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}[:z.take(4)+4] {
		lengthLengths[symbol] = uint8(z.take(3))
	}
	var table [1 << lengthBits]uint32
	if err := build(table[:], lengthBits, lengthLengths[:], literalEntry); err != nil {
		return err
	}
	lengths := make([]uint8, 0, maxLiterals+maxDistances)
	for len(lengths) < literals+distances {
		z.refill()
		entry := table[z.bits%uint64(len(table))]
		z.take(uint(uint8(entry)))
		length, times := uint8(entry>>16), 1
		switch {
		case entry&isInvalid != 0 || length == 16 && len(lengths) == 0:
			return errCorrupt
		case length == 16:
			length, times = lengths[len(lengths)-1], 3+z.take(2)
		case length == 17:
			length, times = 0, 3+z.take(3)
		case length == 18:
			length, times = 0, 11+z.take(7)
		}
		for range times {
			lengths = append(lengths, length)
		}
	}
	if len(lengths) > literals+distances {
		return errCorrupt
	}
	return z.useCodes(lengths[:literals], lengths[literals:])
}
