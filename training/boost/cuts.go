package boost

import (
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/internal/kernel"
)

const (
	// valueBins leaves one value of a byte for missing.
	valueBins = kernel.MaxCuts
	// cutSample is how many rows decide where a column's bins end.
	cutSample = 1 << 17
	// minBinRows keeps a stray value from having a bin of its own.
	minBinRows = 3
)

// cutter finds where the bins of a column end. It holds one worker's scratch space.
type cutter struct {
	keys, spare []uint32
	runs        []run
}

// run is one distinct value, and how many rows have it.
type run struct {
	value float32
	rows  int
}

// cuts returns ascending thresholds that part the values into bins of about equal size.
func (c *cutter) cuts(column []float32) []float64 {
	c.countSample(column)
	rows, bins := len(c.keys), valueBins
	// A value that would fill a bin gets its own, and the others share the bins that are left.
	heavy := max(minBinRows, rows/valueBins)
	for _, r := range c.runs {
		if r.rows > heavy {
			rows, bins = rows-r.rows, bins-1
		}
	}
	var cuts []float64
	held := 0
	for i := 0; i+1 < len(c.runs) && len(cuts) < valueBins-1; i++ {
		this, next := c.runs[i], c.runs[i+1]
		held += this.rows
		full := len(c.runs) <= valueBins || this.rows > heavy || next.rows > heavy || held*max(bins, 1) >= rows
		if !full || held < minBinRows {
			continue
		}
		cuts = append(cuts, (float64(this.value)+float64(next.value))/2)
		if this.rows <= heavy {
			rows, bins = rows-held, bins-1
		}
		held = 0
	}
	return cuts
}

// countSample fills runs from one row in each stretch of the column.
func (c *cutter) countSample(column []float32) {
	c.keys = c.keys[:0]
	stretch := (len(column) + cutSample - 1) / cutSample
	for start := 0; start < len(column); start += stretch {
		offset := int(mix(uint64(start)) >> 32 * uint64(stretch) >> 32)
		if value := column[min(start+offset, len(column)-1)]; value == value {
			c.keys = append(c.keys, sortKey(value))
		}
	}
	c.sortKeys()
	c.runs = c.runs[:0]
	for i, key := range c.keys {
		if i == 0 || key != c.keys[i-1] {
			c.runs = append(c.runs, run{value: keyValue(key)})
		}
		c.runs[len(c.runs)-1].rows++
	}
}

// sortKey maps a value to an integer of the same order. Infinities become the largest finite
// values, and what LightGBM reads as zero becomes zero.
func sortKey(value float32) uint32 {
	const sign, largest, nearZero = 1 << 31, 0x7f7fffff, 0x0554ad2e
	bits := math.Float32bits(value)
	size := min(bits&^sign, largest)
	if size <= nearZero {
		return sign
	}
	negative := uint32(int32(bits) >> 31)
	return (size | sign) ^ negative
}

func keyValue(key uint32) float32 {
	return math.Float32frombits(key ^ (uint32(int32(^key)>>31) | 1<<31))
}

// sortKeys is a radix sort, which is ten times as fast here as slices.Sort.
func (c *cutter) sortKeys() {
	const digitBits = 11
	c.spare = slices.Grow(c.spare[:0], len(c.keys))[:len(c.keys)]
	for shift := 0; shift < 32; shift += digitBits {
		var starts [1 << digitBits]int32
		for _, key := range c.keys {
			starts[key>>shift%(1<<digitBits)]++
		}
		var total int32
		for digit, count := range starts {
			starts[digit], total = total, total+count
		}
		for _, key := range c.keys {
			digit := key >> shift % (1 << digitBits)
			c.spare[starts[digit]] = key
			starts[digit]++
		}
		c.keys, c.spare = c.spare, c.keys
	}
}

// mix is SplitMix64's finaliser. Hashing a row's number gives draws that no order of work can change.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}
