package tabular

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/tweetloc/tweetloc/etl/source"
)

var wanted = Columns{Roles: []Role{NewRole("id", "id"), NewRole("text", "text")}, Required: []int{1}}

func textFile(text string) *source.File {
	return &source.File{Text: strings.NewReader(text), Head: text[:min(len(text), 1<<16)]}
}

// read shows each row as line:id=text, or line:fault.
func read(t *testing.T, file *source.File) string {
	var rows []string
	for block, err := range Blocks(t.Context(), file, wanted) {
		if err != nil {
			return err.Error()
		}
		bound, err := wanted.Bind(block.Header)
		if err != nil {
			return err.Error()
		}
		for _, row := range block.Rows {
			if row.Fault != nil {
				rows = append(rows, fmt.Sprintf("%d:%v", row.Line, row.Fault))
			} else {
				rows = append(rows, fmt.Sprintf("%d:%s=%s", row.Line, bound.Cell(row.Cells, 0), bound.Cell(row.Cells, 1)))
			}
		}
	}
	return strings.Join(rows, "|")
}

func TestTextTables(t *testing.T) {
	for text, want := range map[string]string{
		"id,text\n1,a\n2,\"b,\"\"c\"\"\nd\"\n3,e":                    "2:1=a|3:2=b,\"c\"\nd|5:3=e",
		"Report, 2024\r\n\r\n TEXT ;ID;\r\na,b;1;\r\n;;\r\n":         "4:1=a,b",
		"sep=;\nid;text\n1;a\nid;text\n2;b\n":                        "3:1=a|5:2=b",
		"id\ttext\r1\ta\r2\tb\r":                                     "2:1=a|3:2=b",
		"id\ttext\n1\t\"Quote\" she said\n2\t\"open\n3\t\"x\"\n":     `2:1="Quote" she said|3:2="open|4:3=x`,
		"id, text\n1, \"a, b\"\n":                                    "2:1=a, b",
		"id,text\n1,\"open\n2,b\n":                                   `2:1="open|3:2=b`,
		"id,text\n1,\"torn\nover\nlines\n":                           "2:a quote is never closed",
		`id,text` + "\r\n" + `1,"a \"b\", c"` + "\r\n" + `"\"2\"",d`: `2:1=a "b", c|3:"2"=d`,
		"text\na, b\n":                "2:=a, b",
		"id,text\n1,a,b\n2\n3,\"torn": "2:the row has 3 fields and the header 2|3:the row has 1 fields and the header 2|4:a quote is never closed",
		"id,text,text\n1,a,b\n":       `two columns are named "text": rename one`,
		`[{"text":"a"},{"id":12345678901234567890,"text":"b"}]`:              "1:=a|1:12345678901234567890=b",
		`{"features":[{"type":"Feature","id":7,"properties":{"text":"a"}}]}`: "1:7=a",
	} {
		if got := read(t, textFile(text)); got != want {
			t.Errorf("%q:\n got %q\nwant %q", text, got, want)
		}
	}
	if got := read(t, textFile("a,b\n1,2\n")); !strings.Contains(got, "--column text=NAME") {
		t.Errorf("a table with no text: %s", got)
	}
}

func TestBlocksOfLongRowsStaySmall(t *testing.T) {
	rows := 0
	for block, err := range Blocks(t.Context(), textFile("id,text\n"+strings.Repeat("1,"+strings.Repeat("a", 100_000)+"\n", 50)), wanted) {
		if err != nil {
			t.Fatal(err)
		}
		if rows += len(block.Rows); len(block.Rows) > 25 {
			t.Errorf("a block has %d rows of 100 kB", len(block.Rows))
		}
	}
	if rows != 50 {
		t.Errorf("got %d rows, want 50", rows)
	}
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	for sheet, rows := range map[string][][]any{"Sheet1": {{"Notes"}}, "2023": {{"A title"}, {}, {"id", "text"}, {1, "a"}}, "2024": {{"id", "text"}, {2.5}}} {
		_, _ = book.NewSheet(sheet)
		for i, row := range rows {
			_ = book.SetSheetRow(sheet, fmt.Sprintf("A%d", i+1), &row)
		}
	}
	data, _ := book.WriteToBuffer()
	got := strings.Split(read(t, &source.File{Kind: source.Workbook, Data: io.NewSectionReader(bytes.NewReader(data.Bytes()), 0, int64(data.Len()))}), "|")
	if slices.Sort(got); !slices.Equal(got, []string{"2:2.5=", "4:1=a"}) {
		t.Errorf("got %q", got)
	}
}

// FuzzScanner reads back what encoding/csv writes, wherever a read of the file happens to end.
func FuzzScanner(f *testing.F) {
	f.Add("a,\"b\"\n", "\"c")
	f.Add(" x", "")
	f.Fuzz(func(t *testing.T, a, b string) {
		(&scanner{delimiter: ',', lineEnd: '\n', quoting: true, spaced: true}).firstRows(a + b)
		if strings.Contains(a+b, "\r") || len(a+b) > 100 {
			return
		}
		var text strings.Builder
		want := [][]string{{a, b}, {b, a}}
		w := csv.NewWriter(&text)
		w.UseCRLF = len(a)%2 == 0
		_ = w.WriteAll(want)
		for cut := range text.Len() {
			s := scanner{delimiter: ',', lineEnd: '\n', quoting: true}
			var got [][]string
			for i, read := range []string{text.String()[:cut], text.String()[cut:]} {
				s.text, s.last = s.text+read, i == 1
				for row, ok := s.next(); ok; row, ok = s.next() {
					got = append(got, slices.Clone(row.Cells))
				}
			}
			if !slices.EqualFunc(got, want, slices.Equal) {
				t.Fatalf("%q cut at %d: got %q", text.String(), cut, got)
			}
		}
	})
}
