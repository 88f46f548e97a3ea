package ranking

import (
	"archive/zip"
	"compress/gzip"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tweetloc/tweetloc/data/parquetfile"
	"github.com/tweetloc/tweetloc/data/table"
)

// write puts the content in a file, and side, unless empty, in its .query file.
func write(t testing.TB, content, side string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "data")
	for name, text := range map[string]string{path: content, path + querySuffix: side} {
		if text == "" && name != path {
			continue
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return path
}

func describe(set *Set, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprintf("{%v %v %v %v}", set.Names, set.Columns, set.Labels, set.Groups)
}

func TestReadText(t *testing.T) {
	const plain = "2 qid:a 1:0.5 3:7 #docid = x\n0 qid:a 3:nan\n1 qid:b 1:-1e2\n"
	const want = "{[Column_1 Column_2 Column_3] [[0.5 0 -100] [0 0 0] [7 NaN 0]] [2 0 1] [2 1]}"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(plain)
	var gzipped, zipped strings.Builder
	packer, archive := gzip.NewWriter(&gzipped), zip.NewWriter(&zipped)
	member, _ := archive.Create("train.txt")
	fmt.Fprint(packer, plain)
	fmt.Fprint(member, plain)
	if packer.Close() != nil || archive.Close() != nil {
		t.Fatal("the text could not be packed")
	}
	for _, c := range []struct{ text, side, want string }{
		{plain, "", want},
		{gzipped.String(), "", want},
		{gzipped.String()[:gzipped.Len()-20], "", "cut short"},
		{zipped.String(), "", "unpack"},
		{strings.Repeat("1 qid:1 100000:1\n", 22_000), "", "past the limit"},
		{"\ufeff" + strings.ReplaceAll(plain, "\n", "\r\n"), "", want},
		{strings.ReplaceAll(plain, "\n", "\r"), "", want},
		{utf16, "", want},
		{"# a title\n\n+2\tqid:a  3:7 1:.5\n1 qid:b 1:-100\n 0 qid:a 3:NaN ", "", want},
		{"2 1:0.5 3:7\n0 3:nan\n1 1:-1e2\n", "2\r\n0\r\n1\r\n\r\n", want},
		{"1 qid:1 0:4 1:5", "", "{[Column_0 Column_1] [[4] [5]] [1] [1]}"},
		{"", "", "has no rows"},
		{"1 qid:1\n", "", "has no features"},
		{"query_id,label\n", "", `line 1: it starts with "query_id,label"`},
		{plain + "1 qid:b 1:0,5\n", "", `line 4: "1:0,5" is not index:value`},
		{plain + "1 qid:b 2:1 1:1 2:3\n", "", "line 4: index 2 comes twice"},
		{plain + "1 qid:b 4294967297:1\n", "", "above the limit"},
		{plain + "1 1:1\n", "", "line 4: either every line has a qid or none"},
		{"1 1:1\n", "", "no qid, and there is no"},
		{"1 1:1\n0 1:2\n", "3\n", "counts 3 rows, but"},
		{"1 1:1\n0 1:2\n", "1\n", "counts 1 rows, but"},
		{"1 1:1\n", "\none\n", `.query: line 2: "one" is not a number`},
		{strings.Repeat("1 qid:1 1:1\r\n", 100_000) + "x", "", "line 100001:"},
		{plain + "\n-1 qid:a 1:1\n", "", "line 5 has the label -1"},
		{"1 qid:1 1:0 2:1\n0 qid:1 1:0.2", "", "cut short: its last line has 1 of 2 values"},
		{"1 qid:1 1:0 2:1\n0 qid:1 1:0.2\n", "", "[[0 0.2] [1 0]]"},
		{"PAR1 cut", "", "not a whole Parquet file"},
	} {
		if got := describe(Read(t.Context(), write(t, c.text, c.side))); !strings.Contains(got, c.want) {
			t.Errorf("%.60q: got %.200s, want %s", c.text, got, c.want)
		}
	}
}

func TestReadTable(t *testing.T) {
	floats := func(name string, values ...float64) table.Column {
		return table.FloatColumn(name, 3, func(i int) float64 { return values[i] })
	}
	ids := table.IntColumn("query_id", 3, func(i int) int64 { return 1<<60 + int64(i%2) })
	label, x, nan := floats("label", 2, 1, 0), floats("x", 0.5, math.NaN(), 7), math.NaN()
	flag := table.BoolColumn("flag", 3, func(i int) bool { return i == 1 })
	note := table.StringColumn("note", 3, func(int) string { return "text" })
	for _, c := range []struct {
		columns  []table.Column
		features []string
		want     string
	}{
		{[]table.Column{x, ids, note, label, flag, floats("__index_level_0__", 5, 6, 7)}, nil, "{[x flag] [[0.5 7 NaN] [0 0 1]] [2 0 1] [2 1]}"},
		{[]table.Column{x, ids, label, flag}, []string{"flag", "x"}, "{[flag x] [[0 0 1] [0.5 7 NaN]]"},
		{[]table.Column{x, ids, label}, []string{"y"}, `no column "y"`},
		{[]table.Column{note, ids, label}, []string{"note"}, `"note" holds utf8`},
		{[]table.Column{x, label}, nil, `no column "query_id"`},
		{[]table.Column{x, ids, floats("label", 1, nan, 0)}, nil, "row 2 has no label"},
		{[]table.Column{x, ids, floats("label", 1, 31, 0)}, nil, "row 2 has the label 31"},
		{[]table.Column{x, label, floats("query_id", 1, 1, nan)}, nil, "row 3 has no query_id"},
	} {
		content, err := parquetfile.Encode(table.NewRecord(c.columns...))
		if err != nil {
			t.Fatal(err)
		}
		if got := describe(Read(t.Context(), write(t, string(content), ""), c.features...)); !strings.Contains(got, c.want) {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestRecordsOfText(t *testing.T) {
	for _, c := range []struct{ text, features, want string }{
		{"1 qid:7 1:0.1 3:2 #docid = GX-1 inc = 1\n", "Column_2 Column_1", `label[1] query_id["7"] doc_id["GX-1"] Column_2[0] Column_1[0.1] `},
		{"1 0:0 1:0.30000000000000004\n", "Column_0 Column_1", "Column_0[0] Column_1[0.30000000000000004] "},
		{"", "Column_1", "query_id[] Column_1[] "},
		{"1 1:1 2:1\n", "Column_0 Column_1", "count its indices from 1"},
		{"1 1:1\n", "Column_0 Column_1 Column_2", "count its indices from 1"},
		{"1 0:1\n0 1:1\n", "Column_1 Column_2", "counts its indices from 0"},
		{"1 1:0 2:1\n0 1:", "Column_1 Column_2", "not index:value"},
		{"1 1:0 2:1\n0 1:1", "Column_1 Column_2", "cut short"},
		{"1 1:0 2:1\n0 1:1 2:1\n", "Column_1 Column_2 Column_3", "has no index 3"},
		{"1 1:1\n", "words", `no feature "words"`},
	} {
		var got strings.Builder
		for record, err := range Records(t.Context(), write(t, c.text, ""), strings.Fields(c.features), nil) {
			if err != nil {
				got.WriteString(err.Error())
				break
			}
			for i, column := range record.Columns() {
				fmt.Fprint(&got, record.ColumnName(i), column, " ")
			}
		}
		if !strings.Contains(strings.ReplaceAll(got.String(), " [", "["), c.want) {
			t.Errorf("%q: got %s, want %s", c.text, &got, c.want)
		}
	}
}

// A model from a matrix without index 0 is one index out, even if its first column never splits.
func TestUnusedColumnZero(t *testing.T) {
	for _, c := range []struct {
		text    string
		refused bool
	}{{"1 1:0 2:1\n", true}, {"1 1:0\n", false}, {"1 1:1\n0 2:1\n", true}, {"1 0:0\n0 2:1\n", false}} {
		var err error
		for _, err = range Records(t.Context(), write(t, c.text, ""), []string{"Column_0", "Column_1"}, []bool{false, true}) {
			continue
		}
		if (err != nil) != c.refused {
			t.Errorf("%q: got %v", c.text, err)
		}
	}
}

func TestWeightsAreNotPassedOver(t *testing.T) {
	path := write(t, "1 qid:1 1:1\n", "")
	if err := os.WriteFile(path+weightSuffix, []byte("2\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := describe(Read(t.Context(), path)); !strings.Contains(got, "holds weights") {
		t.Errorf("got %s", got)
	}
}

func FuzzParseLines(f *testing.F) {
	f.Add("2 qid:a 1:0.5 3:7 #docid = x\n0 3:nan 0:1\n")
	f.Fuzz(func(t *testing.T, text string) {
		l, err := parseLines(text, 1)
		if err != nil {
			return
		}
		var again strings.Builder
		for row, label := range l.labels {
			fmt.Fprint(&again, label)
			for entry := l.ends[row]; entry < l.ends[row+1]; entry++ {
				fmt.Fprintf(&again, " %d:%v", l.indices[entry], l.values[entry])
			}
			again.WriteString("\n")
		}
		second, err := parseLines(again.String(), 1)
		if err != nil || fmt.Sprint(l.labels, l.ends, l.indices, l.values) != fmt.Sprint(second.labels, second.ends, second.indices, second.values) {
			t.Errorf("%q reads differently when written out as %q: %v", text, &again, err)
		}
	})
}
