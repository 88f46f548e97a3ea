package ranker

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/tweetloc/tweetloc/data/parquetfile"
	"github.com/tweetloc/tweetloc/data/table"
)

// fixture returns a ranker that LightGBM 4.7 trained on synthetic rows, and float64 rows at and one step beside each of its
// thresholds, with LightGBM's own scores. Their columns are in reverse order, and one has a space in its name.
func fixture(t *testing.T) (*Ranker, arrow.Record) {
	t.Helper()
	r, err := Open("testdata/lightgbm-v4.txt", "")
	if err != nil {
		t.Fatal(err)
	}
	content, err := os.ReadFile("testdata/lightgbm-v4.parquet")
	if err != nil {
		t.Fatal(err)
	}
	record, err := parquetfile.Decode("fixture", content)
	if err != nil {
		t.Fatal(err)
	}
	return r, record
}

func TestScoresExactlyAsLightGBM(t *testing.T) {
	r, record := fixture(t)
	scored, err := r.ScoreRecord(record)
	if err != nil {
		t.Fatal(err)
	}
	if scored.NumCols() != 2 || scored.ColumnName(0) != "row_id" {
		t.Errorf("the result has %v", scored.Schema())
	}
	got, _, _ := table.Numbers[float64](table.Column{Values: table.Find(scored, table.Score)})
	want, _, _ := table.Numbers[float64](table.Column{Values: table.Find(record, "expected")})
	if len(got) < 100 || !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRefusesColumnsThatDoNotMatch(t *testing.T) {
	r, record := fixture(t)
	for want, spoilt := range map[string]arrow.Record{
		`1 of the model's 4 features, among them ["share"]`:   table.Without(record, "share"),
		`2 columns could be the model's feature "word_count"`: table.With(record, table.Column{Name: "word=count", Values: record.Column(0)}),
		`"share" holds utf8`: table.With(record, table.StringColumn("share", int(record.NumRows()), func(int) string { return "1" })),
	} {
		if _, err := r.ScoreRecord(spoilt); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
