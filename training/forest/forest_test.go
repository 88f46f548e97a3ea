package forest

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/models/tree"
)

// synthetic makes texts of noise words, with one of three words that belong to the text's class.
func synthetic(seed uint64, rows, width, classes int) Data {
	random := rand.New(rand.NewPCG(seed, 0))
	d := Data{Classes: classes, Rows: tree.Sparse{Starts: []int{0}}}
	for column := range width {
		d.Names = append(d.Names, fmt.Sprint("word", column))
	}
	for range rows {
		class := random.IntN(classes)
		words := []int32{int32(width - 1 - 3*class - random.IntN(3))}
		for range 12 {
			words = append(words, int32(math.Pow(float64(width-3*classes), random.Float64()))-1)
		}
		slices.Sort(words)
		for _, word := range slices.Compact(words) {
			d.Rows.Columns, d.Rows.Values = append(d.Rows.Columns, word), append(d.Rows.Values, float32(1+random.IntN(9))/10)
		}
		d.Rows.Starts, d.Labels = append(d.Rows.Starts, len(d.Rows.Values)), append(d.Labels, class)
	}
	return d
}

func train(t testing.TB, data Data, settings Settings) *tree.Ensemble {
	t.Helper()
	ensemble, err := Train(t.Context(), data, settings)
	if err != nil {
		t.Fatal(err)
	}
	return ensemble
}

func TestLearnsProbabilitiesThatLeavesReproduces(t *testing.T) {
	for _, settings := range []Settings{{Trees: 1}, {Trees: 30}, {Trees: 30, MinLeafRows: 3}} {
		for _, classes := range []int{2, 5} {
			ensemble, fresh := train(t, synthetic(1, 600, 500, classes), settings), synthetic(2, 200, 500, classes)
			reference, err := tree.NewLeavesScorer(ensemble.Text())
			if err != nil {
				t.Fatal(err)
			}
			ours, theirs := make([]float64, 200*classes), make([]float64, 200*classes)
			tree.NewScorer(ensemble).ScoreSparse(fresh.Rows, ours)
			if reference.ScoreSparse(fresh.Rows, theirs); !slices.Equal(ours, theirs) {
				t.Errorf("%+v: leaves gives other scores", settings)
			}
			right := 0
			for row, label := range fresh.Labels {
				shares := ours[row*classes:][:classes]
				if math.Abs(sum(shares)-1) > 1e-12 {
					t.Fatalf("%+v: probabilities are %v", settings, shares)
				}
				if shares[label] == slices.Max(shares) {
					right++
				}
			}
			if right < 190 {
				t.Errorf("%+v, %d classes: %d of 200 are right", settings, classes, right)
			}
		}
	}
}

// With random labels every node must still have the split that trying all of them finds.
func TestEverySplitIsTheBest(t *testing.T) {
	data, random := synthetic(3, 120, 40, 3), rand.New(rand.NewPCG(4, 0))
	dense, all := make([][40]float64, 120), random.Perm(120)
	for row := range data.Labels {
		data.Labels[row], data.Weights = random.IntN(3), append(data.Weights, 0.1+random.Float64())
		for k := data.Rows.Starts[row]; k < data.Rows.Starts[row+1]; k++ {
			dense[row][data.Rows.Columns[k]] = float64(data.Rows.Values[k])
		}
	}
	part := func(rows []int, column int, threshold float64) (sides [2][]int, both float64) {
		var weights [2][3]float64
		for _, row := range rows {
			side := 0
			if dense[row][column] > threshold {
				side = 1
			}
			sides[side] = append(sides[side], row)
			weights[side][data.Labels[row]] += data.Weights[row]
		}
		return sides, purity(weights[0][:]) + purity(weights[1][:])
	}
	trees := train(t, data, Settings{Trees: 1}).Trees
	var visit func(at int32, rows []int)
	visit = func(at int32, rows []int) {
		if at < 0 {
			if leaf := trees[data.Labels[rows[0]]].Leaves[^at]; leaf.Value != 1 || leaf.Rows != len(rows) {
				t.Errorf("the leaf of %d rows is %+v", len(rows), leaf)
			}
			return
		}
		node := trees[0].Nodes[at]
		sides, got := part(rows, int(node.Feature), node.Threshold)
		for column := range 40 {
			for _, row := range rows {
				if _, other := part(rows, column, dense[row][column]); other > got+1e-9 {
					t.Fatalf("node %d reaches %v, but column %d reaches %v", at, got, column, other)
				}
			}
		}
		visit(node.Left, sides[0])
		visit(node.Right, sides[1])
	}
	visit(0, all)
}

func TestRowsThatCannotBePartedShareALeaf(t *testing.T) {
	data := Data{Names: []string{"a"}, Rows: tree.Sparse{Starts: make([]int, 5)}, Labels: []int{0, 1, 1, 1}, Classes: 2}
	if trees := train(t, data, Settings{Trees: 1}).Trees; trees[0].Leaves[0].Value != 0.25 || trees[1].Leaves[0].Value != 0.75 {
		t.Errorf("got %+v", trees)
	}
}

func TestSameBytesAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	data := synthetic(1, 300, 600, 3)
	alone := train(t, data, Settings{Trees: 8}).Text()
	runtime.GOMAXPROCS(4)
	if !bytes.Equal(alone, train(t, data, Settings{Trees: 8}).Text()) {
		t.Error("the model depends on the thread count")
	}
}

func TestRefusals(t *testing.T) {
	for want, spoil := range map[string]func(*Data){
		"not negative":      func(d *Data) { d.Rows.Values[0] = -1 },
		"in column 99":      func(d *Data) { d.Rows.Columns[0] = 99 },
		"class 2 of 2":      func(d *Data) { d.Labels[0] = 2 },
		"9 labels for 10":   func(d *Data) { d.Labels = d.Labels[1:] },
		"has the weight 0,": func(d *Data) { d.Weights = make([]float64, 10) },
	} {
		data := synthetic(1, 10, 30, 2)
		spoil(&data)
		if _, err := Train(t.Context(), data, Settings{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func BenchmarkTrain(b *testing.B) {
	data := synthetic(1, 20_000, 20_000, 4)
	for row := 0; row < len(data.Labels); row += 5 {
		data.Labels[row] = 0
	}
	for _, trees := range []int{1, 100} {
		b.Run(fmt.Sprint(trees, " trees"), func(b *testing.B) {
			for b.Loop() {
				train(b, data, Settings{Trees: trees})
			}
		})
	}
}
