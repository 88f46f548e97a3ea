package bundle

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/tweetloc/tweetloc/data/parquetfile"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/models/ranker"
	"github.com/tweetloc/tweetloc/models/tree"
)

var private = manifest.File{Name: "authors.parquet", Data: []byte("where they live")}

func export(t *testing.T, files ...manifest.File) (Summary, error) {
	t.Helper()
	model, err := manifest.New(manifest.Description{Kind: manifest.Locator, Method: "test"}, files...)
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	if err := model.Save(filepath.Join(dir, "model")); err != nil {
		t.Fatal(err)
	}
	return Export(filepath.Join(dir, "model"), filepath.Join(dir, "bundle"))
}

func TestBundleHasVectorsAndNothingPrivate(t *testing.T) {
	stump := func(threshold float64) tree.Tree {
		return tree.Tree{Nodes: []tree.Node{{Threshold: threshold, Left: ^0, Right: ^1}}, Leaves: []tree.Leaf{{Value: 1}, {Value: 2}}}
	}
	thresholds := []float64{0.1, 0, math.Inf(1)}
	ensemble := tree.Ensemble{Features: []string{"a b"}, Outputs: 3, Trees: []tree.Tree{stump(thresholds[0]), stump(thresholds[1]), stump(thresholds[2])}}
	summary, err := export(t, private, manifest.File{Name: manifest.EnsembleName, Export: true, Data: ensemble.Text()})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(summary.Out, private.Name)); err == nil {
		t.Error("the bundle holds a private file")
	}
	content, _ := os.ReadFile(filepath.Join(summary.Out, vectorsName))
	record, err := parquetfile.Decode(vectorsName, content)
	if err != nil {
		t.Fatal(err)
	}
	value := table.NewReader(record).Floats("a_b")
	expected := table.Find(record, expectedColumn).(*array.List).ListValues().(*array.Float64).Float64Values()
	outcomes := map[[3]float64]bool{}
	for row := range vectorRows {
		want := [3]float64{2, 2, 2}
		for output, threshold := range thresholds {
			if value(row) <= threshold {
				want[output] = 1
			}
		}
		if outcomes[want] = true; !slices.Equal(expected[3*row:][:3], want[:]) {
			t.Fatalf("%v expects %v, want %v", value(row), expected[3*row:][:3], want)
		}
	}
	if len(outcomes) != 4 {
		t.Errorf("the vectors reach only %v", outcomes)
	}
}

func TestModelsWithoutTrees(t *testing.T) {
	if _, err := export(t, private); !errors.Is(err, ErrNothingToExport) {
		t.Errorf("got %v", err)
	}
	summary, err := export(t, manifest.File{Name: "weights.json", Export: true, Data: []byte("[]")})
	if err != nil || !strings.Contains(summary.String(), "not in LightGBM's format") {
		t.Errorf("got %v, %v", summary, err)
	}
	if _, err := export(t, manifest.File{Name: manifest.EnsembleName, Export: true, Data: []byte("tree\n")}); err == nil {
		t.Error("cut text was exported")
	}
}

// The fixtures are a ranker's folder and its bundle in format version 1.
func TestFormatIsKept(t *testing.T) {
	out := filepath.Join(t.TempDir(), "bundle")
	if _, err := Export("testdata/ranker", out); err != nil {
		t.Fatal(err)
	}
	var got, want ranker.Bundle
	for dir, about := range map[string]*ranker.Bundle{out: &got, "testdata/bundle": &want} {
		content, _ := os.ReadFile(filepath.Join(dir, manifest.BundleName))
		if err := json.Unmarshal(content, about); err != nil {
			t.Fatal(err)
		}
		delete(about.SHA256, vectorsName) // its bytes are the Parquet library's
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
