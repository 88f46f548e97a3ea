package parquetfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/bitutil"
	"github.com/apache/arrow-go/v18/arrow/float16"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/parquet-go/parquet-go"
)

// assemble reads the shape's array from a row group. It also returns the levels of a column below it, for the shapes above.
func (s *shape) assemble(group parquet.RowGroup) (arrow.ArrayData, levels, error) {
	if s.leaf != nil {
		c, err := readChunk(group.ColumnChunks()[s.leaf.Index()])
		if err != nil {
			return nil, levels{}, err
		}
		data, err := s.leafData(c)
		return data, c.levels, err
	}
	var below levels
	children := make([]arrow.ArrayData, len(s.children))
	for i, child := range s.children {
		var err error
		if children[i], below, err = child.assemble(group); err != nil {
			return nil, below, err
		}
		if children[i].Len() != children[0].Len() {
			return nil, below, fmt.Errorf("its fields have %d and %d values", children[0].Len(), children[i].Len())
		}
	}
	rows := s.rows(below)
	if s.field.Type.ID() == arrow.STRUCT {
		return rows.data(s.field.Type, children), below, nil
	}
	offsets, items := make([]int32, 0, rows.count+1), int32(0)
	for i := range below.count {
		repetition, definition := below.at(i)
		if s.slot.begins(repetition, definition) {
			offsets = append(offsets, items)
		}
		if s.children[0].slot.begins(repetition, definition) {
			items++
		}
	}
	return rows.data(s.field.Type, children, arrow.GetBytes(append(offsets, items))), below, nil
}

// rowSet counts an array's rows and marks those that are not null. It has no marks if none is null.
type rowSet struct {
	count, nulls int
	valid        []byte
}

func (s *shape) rows(l levels) rowSet {
	present := bytes.Count(l.definitions, []byte{s.defined})
	if l.repetitions == nil && present == len(l.definitions) {
		return rowSet{count: l.count}
	}
	rows := rowSet{valid: make([]byte, (l.count+7)/8)}
	if l.repetitions == nil && s.leaf != nil && s.defined == 1 { // a flat column's levels are its marks
		for i, definition := range l.definitions {
			rows.valid[i>>3] |= (definition & 1) << (i & 7)
		}
		rows.count, rows.nulls = l.count, l.count-present
		return rows
	}
	for i := range l.count {
		if repetition, definition := l.at(i); s.slot.begins(repetition, definition) {
			if definition >= s.defined {
				bitutil.SetBit(rows.valid, rows.count)
			} else {
				rows.nulls++
			}
			rows.count++
		}
	}
	return rows
}

func (r rowSet) has(i int) bool { return r.nulls == 0 || bitutil.BitIsSet(r.valid, i) }

func (r rowSet) data(dataType arrow.DataType, children []arrow.ArrayData, content ...[]byte) arrow.ArrayData {
	buffers := make([]*memory.Buffer, 1, 3)
	if r.nulls > 0 {
		buffers[0] = memory.NewBufferBytes(r.valid)
	}
	for _, data := range content {
		buffers = append(buffers, memory.NewBufferBytes(data))
	}
	return array.NewData(dataType, r.count, buffers, children, r.nulls, 0)
}

// leafData spreads a chunk's values over the rows that are not null.
func (s *shape) leafData(c *chunk) (arrow.ArrayData, error) {
	rows, dataType := s.rows(c.levels), s.field.Type
	if dataType.ID() == arrow.NULL {
		return array.NewNull(rows.count).Data(), nil
	}
	if present := rows.count - rows.nulls; c.len() != present {
		return nil, fmt.Errorf("it has %d values for %d rows", c.len(), present)
	}
	if err := c.convertTo(dataType); err != nil {
		return nil, err
	}
	switch {
	case c.kind == parquet.Boolean:
		packed := make([]byte, (rows.count+7)/8)
		for i, value := range spread(c.values, 1, rows) {
			packed[i/8] |= value << (i % 8)
		}
		return rows.data(dataType, nil, packed), nil
	case c.width > 0:
		return rows.data(dataType, nil, spread(c.values, c.width, rows)), nil
	}
	offsets := c.ends
	if rows.nulls > 0 {
		offsets = make([]int32, rows.count+1)
		for i, next := 0, 0; i < rows.count; i++ {
			if rows.has(i) {
				next++
			}
			offsets[i+1] = c.ends[next]
		}
	}
	return rows.data(dataType, nil, arrow.GetBytes(offsets), c.values), nil
}

func spread(values []byte, width int, rows rowSet) []byte {
	if rows.nulls == 0 {
		return values
	}
	out := make([]byte, rows.count*width)
	if width == 8 && len(values) > 0 {
		words, dense := arrow.GetData[uint64](out), arrow.GetData[uint64](values)
		for i, marks := range rows.valid {
			for ; marks != 0; marks &= marks - 1 {
				words[8*i+bits.TrailingZeros8(marks)], dense = dense[0], dense[1:]
			}
		}
		return out
	}
	for start := 0; len(values) > 0; {
		end := start
		for end < rows.count && rows.has(end) {
			end++
		}
		if end > start {
			values = values[copy(out[start*width:end*width], values):]
		}
		start = end + 1
	}
	return out
}

func (c *chunk) len() int {
	if c.width == 0 {
		return len(c.ends) - 1
	}
	return len(c.values) / c.width
}

// convertTo rewrites the values of the few types that Parquet and Arrow store differently.
func (c *chunk) convertTo(dataType arrow.DataType) error {
	var convert func(out, value []byte) []byte
	switch {
	case c.kind == parquet.Int96:
		convert = appendInt96AsMicroseconds
	case dataType.ID() == arrow.FLOAT32 && c.width == 2:
		convert = func(out, value []byte) []byte {
			return binary.LittleEndian.AppendUint32(out, math.Float32bits(halfFloat(value)))
		}
	case dataType.ID() == arrow.DECIMAL128:
		if digits := dataType.(*arrow.Decimal128Type).Precision; digits > 38 {
			return fmt.Errorf("it is a decimal of %d digits, and 38 is the limit", digits)
		}
		convert = func(out, value []byte) []byte { return appendInt128(out, value, c.kind >= parquet.ByteArray) }
	default:
		return nil
	}
	var out []byte
	for i := range c.len() {
		if c.width == 0 {
			out = convert(out, c.values[c.ends[i]:c.ends[i+1]])
		} else {
			out = convert(out, c.values[i*c.width:][:c.width])
		}
	}
	c.values, c.width = out, dataType.(arrow.FixedWidthDataType).Bytes()
	return nil
}

func appendInt96AsMicroseconds(out, value []byte) []byte {
	const julianDayOfEpoch, microsecondsADay = 2440588, 86400e6
	nanoseconds, day := int64(binary.LittleEndian.Uint64(value)), int64(binary.LittleEndian.Uint32(value[8:]))
	return binary.LittleEndian.AppendUint64(out, uint64((day-julianDayOfEpoch)*microsecondsADay+nanoseconds/1000))
}

func halfFloat(value []byte) float32 {
	const exponentBits, signBit, leastValue = 0x7c00, 0x8000, 0x1p-24
	half := binary.LittleEndian.Uint16(value)
	if half&exponentBits == 0 { // Arrow misreads subnormal values
		return float32(half&^signBit) * leastValue * (1 - 2*float32(half>>15))
	}
	return float16.FromLEBytes(value).Float32()
}

// appendInt128 widens a two's complement integer to 16 little-endian bytes.
func appendInt128(out, value []byte, bigEndian bool) []byte {
	var last byte
	for i := range arrow.Decimal128SizeBytes {
		switch {
		case i >= len(value):
			last = byte(int8(last) >> 7)
		case bigEndian:
			last = value[len(value)-1-i]
		default:
			last = value[i]
		}
		out = append(out, last)
	}
	return out
}
