package corpus

import (
	"encoding/binary"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/index"
)

const (
	timeColumn   = "unix_time"
	cellColumn   = "cell"
	styleColumn  = "style"
	authorColumn = "author_hash"
	termsColumn  = "term_hashes"
	hashBytes    = 8
)

// Record returns the corpus as a table with a row for each document. Hashes are packed, little-endian.
func (c *Corpus) Record() arrow.RecordBatch {
	documents, n := c.Documents, len(c.Documents)
	return table.NewRecord(
		table.IntColumn(timeColumn, n, func(i int) int64 { return documents[i].Time }),
		table.FloatColumn(table.Lat, n, func(i int) float64 { return documents[i].Point.Lat }),
		table.FloatColumn(table.Lon, n, func(i int) float64 { return documents[i].Point.Lon }),
		table.IntColumn(cellColumn, n, func(i int) int64 { return int64(documents[i].Cell) }),
		table.IntColumn(styleColumn, n, func(i int) int64 { return int64(documents[i].Style) }),
		hashColumn(authorColumn, n, &c.Authors, func(i int32) []int32 {
			if documents[i].Author == index.Unknown {
				return nil
			}
			return []int32{documents[i].Author}
		}),
		hashColumn(termsColumn, n, &c.Vocabulary, c.Terms.At),
	)
}

func hashColumn(name string, rows int, vocabulary *index.Vocabulary, numbers func(row int32) []int32) table.Column {
	builder := array.NewBinaryBuilder(memory.DefaultAllocator, arrow.BinaryTypes.Binary)
	var packed []byte
	for row := range int32(rows) {
		packed = packed[:0]
		for _, number := range numbers(row) {
			packed = binary.LittleEndian.AppendUint64(packed, vocabulary.Hash(number))
		}
		builder.Append(packed)
	}
	return table.Column{Name: name, Values: builder.NewArray()}
}

// FromRecord is the reverse of Record.
func FromRecord(record arrow.RecordBatch) (*Corpus, error) {
	r := table.NewReader(record, timeColumn, table.Lat, table.Lon, cellColumn, styleColumn, authorColumn, termsColumn)
	times, lats, lons := r.Floats(timeColumn), r.Floats(table.Lat), r.Floats(table.Lon)
	cells, styles, authors, terms := r.Floats(cellColumn), r.Floats(styleColumn), r.Strings(authorColumn), r.Strings(termsColumn)
	if err := r.Err(); err != nil {
		return nil, err
	}
	c := &Corpus{Documents: make([]Document, 0, record.NumRows())}
	var author, hashes []uint64
	for i := range int(record.NumRows()) {
		author, hashes = append(unpack(author[:0], authors(i)), 0), unpack(hashes[:0], terms(i))
		c.add(Document{Time: int64(times(i)), Point: geo.Point{Lat: lats(i), Lon: lons(i)}, Cell: cell.ID(cells(i)), Style: Style(styles(i))}, author[0], hashes)
	}
	return c, nil
}

func unpack(hashes []uint64, packed string) []uint64 {
	for ; len(packed) >= hashBytes; packed = packed[hashBytes:] {
		hashes = append(hashes, binary.LittleEndian.Uint64([]byte(packed[:hashBytes])))
	}
	return hashes
}
