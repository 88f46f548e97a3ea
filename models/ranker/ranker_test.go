package ranker

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/parquetfile"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/tree"
)

// fixture returns a ranker that LightGBM 4.7 trained on synthetic rows, and float64 rows at and one step beside each of its
// thresholds, with LightGBM's own scores. Their columns are in reverse order, and one has a space in its name.
func fixture(t *testing.T) (*Ranker, arrow.RecordBatch) {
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
	for want, spoilt := range map[string]arrow.RecordBatch{
		`1 of the model's 4 features, among them ["share"]`:   table.Without(record, "share"),
		`2 columns could be the model's feature "word_count"`: table.With(record, table.Column{Name: "word=count", Values: record.Column(0)}),
		`"share" holds utf8`: table.With(record, table.StringColumn("share", int(record.NumRows()), func(int) string { return "1" })),
	} {
		if _, err := r.ScoreRecord(spoilt); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFileByColumnsScoresAsItsRecords(t *testing.T) {
	r, record := fixture(t)
	// Enough rows for several batches and two row groups.
	record, err := table.Concat(record.Schema(), slices.Repeat([]arrow.RecordBatch{record}, 140_000/int(record.NumRows())))
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	in := filepath.Join(dir, "in.parquet")
	if _, err := dataset.WriteFile(t.Context(), in, "test", dataset.Of(record)); err != nil {
		t.Fatal(err)
	}
	var written [2]arrow.RecordBatch
	for i, path := range []string{in, dataset.Pipe} {
		out := filepath.Join(dir, "out.parquet")
		if _, err := r.WriteScores(t.Context(), path, dataset.Of(record), out); err != nil {
			t.Fatal(err)
		}
		content, _ := os.ReadFile(out)
		if written[i], err = parquetfile.Decode(out, content); err != nil {
			t.Fatal(err)
		}
	}
	if written[0].NumRows() != record.NumRows() || !array.RecordEqual(written[0], written[1]) {
		t.Error("the scores differ")
	}
}

func TestRefusesWeightsThatDoNotFit(t *testing.T) {
	if _, err := FromNetwork(&Network{Features: []string{"idf"}, Means: []float64{0}, Scales: []float64{1}}); err == nil {
		t.Error("a network without weights was taken")
	}
}

func TestAFirstFeatureThatVariedMustBeInTheData(t *testing.T) {
	stump := tree.Tree{Nodes: []tree.Node{{Feature: 1, Left: -1, Right: -2}}, Leaves: make([]tree.Leaf, 2)}
	written := (&tree.Ensemble{Features: []string{"Column_0", "Column_1"}, Outputs: 1, Trees: []tree.Tree{stump}}).Text()
	for info, want := range map[string]bool{"none": false, "[0:1]": true} {
		text := strings.NewReplacer("checksum=", "other=", "feature_infos=none", "feature_infos="+info).Replace(string(written))
		if r, err := parse([]byte(text), ""); err != nil || r.Used[0] != want {
			t.Errorf("%s: %+v, %v", info, r, err)
		}
	}
}
