package parquetfile_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/parquet-go/parquet-go"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/parquetfile"
	"github.com/tweetloc/tweetloc/data/table"
)

func column(t testing.TB, dataType arrow.DataType, values string) arrow.Array {
	t.Helper()
	parsed, _, err := array.FromJSON(memory.DefaultAllocator, dataType, strings.NewReader(values))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func encode(t testing.TB, record arrow.RecordBatch) []byte {
	t.Helper()
	content, err := parquetfile.Encode(record)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func decode(t testing.TB, content []byte) arrow.RecordBatch {
	t.Helper()
	record, err := parquetfile.Decode("test", content)
	if err != nil {
		t.Fatal(err)
	}
	return record
}

var (
	text    = arrow.BinaryTypes.String
	numbers = arrow.PrimitiveTypes
	pair    = arrow.StructOf(arrow.Field{Name: "z", Type: text, Nullable: true}, arrow.Field{Name: "a", Type: arrow.ListOf(numbers.Int64), Nullable: true})
)

func TestEveryTypeComesBack(t *testing.T) {
	for _, c := range []struct {
		written, read arrow.DataType // read is nil where it is the same
		values        string
	}{
		{text, nil, `["a", null, "", "żółć", "b"]`},
		{arrow.BinaryTypes.LargeString, text, `["a", null, "b"]`},
		{&arrow.DictionaryType{IndexType: numbers.Int8, ValueType: text}, text, `["a", null, "a", "b"]`},
		{arrow.Null, text, `[null, null]`},
		{arrow.FixedWidthTypes.Boolean, nil, `[true, null, false, true, true, false, false, true, null, true, true]`},
		{numbers.Int8, numbers.Int32, `[-128, null, 127]`},
		{numbers.Uint32, nil, `[0, 4294967295]`},
		{numbers.Int64, nil, `[null, -9007199254740993, 1]`},
		{numbers.Uint64, nil, `[1, "18446744073709551615"]`},
		{numbers.Float32, nil, `[1.5, null, null, -2]`},
		{numbers.Float64, nil, `[null, null]`},
		{&arrow.Decimal128Type{Precision: 20, Scale: 2}, nil, `["-1.25", null, "1234567.89"]`},
		{arrow.FixedWidthTypes.Date32, nil, `["2016-07-25", null]`},
		{arrow.FixedWidthTypes.Timestamp_s, arrow.FixedWidthTypes.Timestamp_ms, `[null, "2016-07-25T01:02:03Z"]`},
		{&arrow.TimestampType{Unit: arrow.Nanosecond}, nil, `[null, "2016-07-25T01:02:03.000000004"]`},
		{arrow.ListOf(text), nil, `[["a", null], [], null, ["b"]]`},
		{arrow.ListOf(arrow.ListOf(numbers.Float64)), nil, `[[[1, 2], [], null, [null]], null, [], [[3]]]`},
		{arrow.ListOf(pair), nil, `[[{"z": "x", "a": [1, null]}, null, {"z": null, "a": []}], null, [{"z": "y", "a": null}]]`},
		{arrow.MapOf(text, text), nil, `[[{"key": "k", "value": null}, {"key": "", "value": "v"}], null, [], [{"key": "j", "value": "w"}]]`},
	} {
		t.Run(c.written.String(), func(t *testing.T) {
			if c.read == nil {
				c.read = c.written
			}
			written, want := column(t, c.written, c.values), column(t, c.read, c.values)
			for start := range int64(written.Len() + 1) {
				end := int64(written.Len())
				got := decode(t, encode(t, table.NewRecord(table.Column{Name: "c", Values: array.NewSlice(written, start, end)}))).Column(0)
				if want := array.NewSlice(want, start, end); !array.Equal(got, want) {
					t.Errorf("from row %d: got %s %v, want %v", start, got.DataType(), got, want)
				}
			}
		})
	}
}

// testdata/write.py made these files, and the JSON of what their writers read back from them.
func TestOtherToolsFiles(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.parquet")
	if len(paths) == 0 {
		t.Fatal("no fixtures")
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			content, _ := os.ReadFile(path)
			rows, _ := os.Open(strings.TrimSuffix(path, ".parquet") + ".json")
			defer rows.Close()
			got := decode(t, content)
			want, _, err := array.RecordFromJSON(memory.DefaultAllocator, got.Schema(), rows)
			if err != nil {
				t.Fatal(err)
			}
			for i := range int(got.NumCols()) {
				if !array.Equal(got.Column(i), want.Column(i)) {
					t.Errorf("%s: got %v, want %v", got.ColumnName(i), got.Column(i), want.Column(i))
				}
			}
			encode(t, got)
		})
	}
}

func manyRows(n int) arrow.RecordBatch {
	return table.NewRecord(
		table.IntColumn("n", n, func(i int) int64 { return int64(i) }),
		table.StringColumn("id", n, func(i int) string { return strings.Repeat(strconv.Itoa(i), i%3) }),
		table.FloatColumn("x", n, func(i int) float64 { return math.Sqrt(float64(i%7 - 1)) }))
}

func TestLargeFileHasBoundedGroupsWithStatisticsAndTheSameBytesOnAnyCores(t *testing.T) {
	record := manyRows(140_000)
	content := encode(t, record)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	if !bytes.Equal(content, encode(t, record)) {
		t.Error("one core wrote other bytes")
	}
	if !array.RecordEqual(decode(t, content), record) {
		t.Error("other rows came back")
	}
	file, err := parquet.OpenFile(bytes.NewReader(content), int64(len(content)))
	if err != nil || len(file.RowGroups()) != 2 {
		t.Fatalf("want two row groups: %v", err)
	}
	low, high, _ := file.RowGroups()[1].ColumnChunks()[0].(*parquet.FileColumnChunk).Bounds()
	if low.Int64() != 131072 || high.Int64() != 139999 {
		t.Errorf("the second group's bounds are %v and %v", low, high)
	}
}

func TestSelectsColumns(t *testing.T) {
	content := encode(t, manyRows(3))
	file, _ := parquetfile.NewFile("test", bytes.NewReader(content), int64(len(content)))
	for record, err := range file.Records(t.Context(), "x", "absent", "n") {
		if err != nil || !array.RecordEqual(record, table.Without(manyRows(3), "id")) {
			t.Errorf("got %v, %v", record, err)
		}
	}
}

func TestRefusesNewerFormatAndChangedSchema(t *testing.T) {
	var content bytes.Buffer
	metadata := arrow.MetadataFrom(map[string]string{parquetfile.VersionKey: "2"})
	w, _ := parquetfile.NewWriter(&content, arrow.NewSchema(manyRows(0).Schema().Fields(), &metadata))
	if err := w.Write(table.Without(manyRows(1), "x")); err == nil {
		t.Error("a batch without a column was written")
	}
	w.Close()
	if _, err := parquetfile.Decode("new", content.Bytes()); err == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}

func tweetFile(t testing.TB) []byte {
	return encode(t, table.TweetRecord([]table.Tweet{{ID: "1", Text: "a", Hashtags: []string{"b", "c"}}, {ID: "2", Point: geo.Point{Lat: 1, Lon: 2}}}))
}

func TestDamageIsAnErrorAndNeverAPanic(t *testing.T) {
	whole := tweetFile(t)
	for i := 0; i < len(whole); i += 3 {
		if _, err := parquetfile.Decode("cut", whole[:i]); err == nil {
			t.Fatalf("a file cut at byte %d was read", i)
		}
		altered := bytes.Clone(whole)
		altered[i] ^= 1 << (i % 8)
		if record, err := parquetfile.Decode("altered", altered); err == nil && record.NumRows() != 2 {
			t.Errorf("altering byte %d gave %d rows", i, record.NumRows())
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(tweetFile(f))
	f.Fuzz(func(_ *testing.T, content []byte) {
		if record, err := parquetfile.Decode("fuzz", content); err == nil {
			_, _ = table.Tweets(record)
		}
	})
}
