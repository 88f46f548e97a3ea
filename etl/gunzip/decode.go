package gunzip

import (
	"encoding/binary"
	"unsafe"
)

// decode goes through a compressed block until it ends, or the input or the room for output runs low.
//
// The loop has no bounds checks. One turn loads at most 22 bytes, which lookahead covers, and writes at most
// overshoot; a match is checked against the start of the output; and the tables' indexes are masked.
func (z *Reader) decode() error {
	bits, count, in, out := z.bits, z.count, z.in, z.out
	lastIn := z.end - 32
	if z.ended {
		lastIn = z.end + 8
	}
	for in <= lastIn && out < outputBytes {
		bits |= binary.LittleEndian.Uint64(at[[8]byte](&z.input[0], in)[:]) << (count & 63)
		in, count = in+int((count^63)>>3), count|56
		entry := z.literals[bits%(1<<literalBits)]
		if entry&isLiteral != 0 {
			*at[byte](&z.output[0], out) = byte(entry >> 16)
			bits, count, out = bits>>(entry&63), count-uint(uint8(entry)), out+1
			if entry = z.literals[bits%(1<<literalBits)]; entry&isLiteral != 0 {
				*at[byte](&z.output[0], out) = byte(entry >> 16)
				bits, count, out = bits>>(entry&63), count-uint(uint8(entry)), out+1
				continue
			}
			bits |= binary.LittleEndian.Uint64(at[[8]byte](&z.input[0], in)[:]) << (count & 63)
			in, count = in+int((count^63)>>3), count|56
		}
		if entry&(isLink|isEnd|isInvalid) != 0 {
			if entry&isLink != 0 {
				bits, count = bits>>literalBits, count-literalBits
				entry = z.literals[(uint64(entry>>16)+bits%(1<<(longestCode-literalBits)))%uint64(len(z.literals))]
			}
			if entry&(isLiteral|isEnd|isInvalid) != 0 {
				bits, count = bits>>(entry&63), count-uint(uint8(entry))
				if entry&isLiteral != 0 {
					*at[byte](&z.output[0], out) = byte(entry >> 16)
					out++
					continue
				}
				z.bits, z.count, z.in, z.out = bits, count, in, out
				if entry&isInvalid != 0 {
					return errCorrupt
				}
				z.endBlock()
				return nil
			}
		}
		length := withExtra(entry, bits)
		bits, count = bits>>(entry&63), count-uint(uint8(entry))

		if entry = z.distances[bits%(1<<distanceBits)]; entry&isLink != 0 {
			bits, count = bits>>distanceBits, count-distanceBits
			entry = z.distances[(uint64(entry>>16)+bits%(1<<(longestCode-distanceBits)))%uint64(len(z.distances))]
		}
		distance := withExtra(entry, bits)
		bits, count = bits>>(entry&63), count-uint(uint8(entry))
		if uint(distance-1) >= uint(out-z.start) { // an invalid entry gives 0
			z.count, z.in = count, in
			return errCorrupt
		}

		to, from := at[byte](&z.output[0], out), at[byte](&z.output[0], out-distance)
		out += length
		if distance < 16 {
			for i := range length {
				*at[byte](to, i) = *at[byte](from, i)
			}
			continue
		}
		for i := 0; ; i += 48 {
			*at[[16]byte](to, i) = *at[[16]byte](from, i)
			*at[[16]byte](to, i+16) = *at[[16]byte](from, i+16)
			*at[[16]byte](to, i+32) = *at[[16]byte](from, i+32)
			if i+48 >= length {
				break
			}
		}
	}
	z.bits, z.count, z.in, z.out = bits, count, in, out
	return nil
}

// withExtra adds to an entry's base the extra bits that follow its code.
func withExtra(entry uint32, bits uint64) int {
	return int(entry>>16) + int(bits&(1<<(entry&63)-1)>>(entry>>8&15))
}

func at[T any](base *byte, offset int) *T { return (*T)(unsafe.Add(unsafe.Pointer(base), offset)) }
