package parquetfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
)

// trustedBytes is the most that is reserved on a footer's word, which may be damaged.
const trustedBytes = 16 << 20

// chunk is one column of a row group, decoded: its levels, and the values that are not null, end to end.
type chunk struct {
	levels
	kind   parquet.Kind
	width  int     // of a value in bytes; a boolean takes one, and 0 is for byte arrays
	values []byte  // little-endian
	ends   []int32 // of byte arrays, after a leading 0
}

// levels are a column's repetition and definition levels. Either is nil where the schema makes all of them 0.
type levels struct {
	count                    int
	repetitions, definitions []byte
}

func (l levels) at(i int) (repetition, definition byte) {
	if l.repetitions != nil {
		repetition = l.repetitions[i]
	}
	if l.definitions != nil {
		definition = l.definitions[i]
	}
	return repetition, definition
}

func readChunk(stored parquet.ColumnChunk) (*chunk, error) {
	c := &chunk{kind: stored.Type().Kind()}
	expected := int(min(stored.NumValues(), trustedBytes))
	switch c.kind {
	case parquet.ByteArray:
		c.ends = make([]int32, 1, expected+1)
	case parquet.FixedLenByteArray:
		c.width = stored.Type().Length()
	case parquet.Int32: // the type's length is 8 or 16 for small integers, which are stored as widely
		c.width = 4
	default:
		c.width = (stored.Type().Length() + 7) / 8
	}
	c.values = roomFor(min(expected*c.width, trustedBytes))
	pages := stored.Pages()
	defer pages.Close()
	for {
		page, err := pages.ReadPage()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, err
		}
		c.add(page, expected)
		parquet.Release(page)
	}
	if int64(c.count) != stored.NumValues() {
		return nil, fmt.Errorf("it has %d values, not %d", c.count, stored.NumValues())
	}
	if c.kind == parquet.ByteArray && len(c.values) > math.MaxInt32 {
		return nil, errors.New("one row group holds over 2 GB of it: write the file with smaller row groups")
	}
	return c, nil
}

func (c *chunk) add(page parquet.Page, expected int) {
	first := c.count == 0
	c.count += int(page.NumValues())
	c.repetitions = append(c.repetitions, page.RepetitionLevels()...)
	c.definitions = append(c.definitions, page.DefinitionLevels()...)
	if present := int(page.NumValues() - page.NumNulls()); present > 0 {
		data := page.Data()
		if dictionary := page.Dictionary(); dictionary != nil {
			c.gather(dictionary.Page().Data(), data.Int32()[:present])
		} else {
			c.extend(data, present)
		}
	}
	if first && 0 < c.count && c.count < expected { // the first page foretells the rest, which saves growing by steps
		pages := expected/c.count + 1
		c.definitions = slices.Grow(c.definitions, len(c.definitions)*pages)
		if c.kind == parquet.ByteArray {
			c.values = slices.Grow(c.values, min(len(c.values)*pages, trustedBytes))
		}
	}
}

func (c *chunk) extend(page encoding.Values, n int) {
	data, offsets := page.Data()
	switch c.kind {
	case parquet.ByteArray:
		shift := int32(len(c.values)) - int32(offsets[0])
		c.values = append(c.values, data[offsets[0]:offsets[n]]...)
		for _, end := range offsets[1 : n+1] {
			c.ends = append(c.ends, int32(end)+shift)
		}
	case parquet.Boolean:
		for i := range n {
			c.addBit(data, i)
		}
	default:
		c.values = append(c.values, data[:n*c.width]...)
	}
}

func (c *chunk) gather(dictionary encoding.Values, indices []int32) {
	data, offsets := dictionary.Data()
	switch {
	case c.kind == parquet.ByteArray:
		for _, i := range indices {
			c.values = append(c.values, data[offsets[i]:offsets[i+1]]...)
			c.ends = append(c.ends, int32(len(c.values)))
		}
	case c.kind == parquet.Boolean:
		for _, i := range indices {
			c.addBit(data, int(i))
		}
	case c.width == 4:
		c.values = gatherWords[uint32](c.values, data, indices, c.width)
	case c.width == 8:
		c.values = gatherWords[uint64](c.values, data, indices, c.width)
	default:
		for _, i := range indices {
			c.values = append(c.values, data[int(i)*c.width:][:c.width]...)
		}
	}
}

func gatherWords[T uint32 | uint64](values, dictionary []byte, indices []int32, width int) []byte {
	start := len(values)
	values = slices.Grow(values, len(indices)*width)[:start+len(indices)*width]
	words, entries := arrow.GetData[T](values[start:])[:len(indices)], arrow.GetData[T](dictionary)
	for i, index := range indices {
		words[i] = entries[index]
	}
	return values
}

func (c *chunk) addBit(bits []byte, i int) {
	var value byte
	if bitutil.BitIsSet(bits, i) {
		value = 1
	}
	c.values = append(c.values, value)
}
