package tree

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

// generate makes an ensemble of trees of any shape, whose thresholds come from a grid of the given size.
func generate(random *rand.Rand, features, outputs, rounds, minLeaves, maxLeaves, grid int) *Ensemble {
	e := &Ensemble{Objective: "regression", Outputs: outputs}
	for i := range features {
		e.Features = append(e.Features, fmt.Sprint("f", i))
	}
	for range rounds * outputs {
		leaves := minLeaves + random.IntN(maxLeaves-minLeaves+1)
		t, links := Tree{Nodes: make([]Node, leaves-1)}, []*int32{new(int32)}
		for i := range t.Nodes {
			at := random.IntN(len(links))
			*links[at] = int32(i)
			t.Nodes[i] = Node{
				Feature: random.Int32N(int32(features)), Threshold: gridValue(random, grid), MissingLeft: random.IntN(2) == 0,
				Left: ^int32(at), Right: ^int32(len(links)), Gain: float64(random.IntN(100)),
			}
			links[at] = &t.Nodes[i].Left
			links = append(links, &t.Nodes[i].Right)
		}
		for range leaves {
			t.Leaves = append(t.Leaves, Leaf{Value: random.NormFloat64(), Rows: random.IntN(100)})
		}
		e.Trees = append(e.Trees, t)
	}
	return e
}

// gridValue draws a tenth, which float32 mostly cannot hold, and now and then an infinity.
func gridValue(random *rand.Rand, grid int) float64 {
	if random.IntN(50) == 0 {
		return math.Inf(1)
	}
	return float64(random.IntN(grid)-grid/2) / 10
}

func generateColumns[F float32 | float64](random *rand.Rand, features, rows, grid int) [][]F {
	columns := make([][]F, features)
	for i := range columns {
		for range rows {
			value := gridValue(random, grid)
			choices := []float64{value, value, -value, value + 1e-12, value - 1e-12, math.NaN(), 0}
			columns[i] = append(columns[i], F(choices[random.IntN(len(choices))]))
		}
	}
	return columns
}

func sparseOf(columns [][]float32, rows int) Sparse {
	sparse := Sparse{Starts: []int{0}}
	for row := range rows {
		for i, column := range columns {
			if column[row] != 0 {
				sparse.Columns, sparse.Values = append(sparse.Columns, int32(i)), append(sparse.Values, column[row])
			}
		}
		sparse.Starts = append(sparse.Starts, len(sparse.Values))
	}
	return sparse
}

func TestScorersEqualLeaves(t *testing.T) {
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(choices ...int) int { return choices[random.IntN(len(choices))] }
		features, grid, rows := pick(1, 2, 9, 70), pick(3, 40, 3000), pick(0, 1, 20, 63, 64, 65, 300)
		e := generate(random, features, pick(1, 1, 3), pick(1, 3, 8, 21), 1, pick(1, 5, 64, 65, 256, 300), grid)
		reference, err := NamedScorer("leaves", e)
		if err != nil {
			t.Fatal(err)
		}
		narrow, wide := generateColumns[float32](random, features, rows, grid), generateColumns[float64](random, features, rows, grid)
		for input, score := range map[string]func(Scorer, []float64){
			"float32": func(s Scorer, out []float64) { s.Score(narrow, out) },
			"float64": func(s Scorer, out []float64) { s.Score64(wide, out) },
			"sparse":  func(s Scorer, out []float64) { s.ScoreSparse(sparseOf(narrow, rows), out) },
		} {
			want := make([]float64, rows*e.Outputs)
			score(reference, want)
			for _, scorer := range []Scorer{NewScorer(e), newWalker(e)} {
				got := slices.Repeat([]float64{7}, len(want))
				if score(scorer, got); !slices.Equal(got, want) {
					t.Fatalf("seed %d: %T differs from leaves on %s input", seed, scorer, input)
				}
			}
		}
	}
}

// LightGBM puts thresholds at plus and minus nearZero, and reads every value between them as zero.
func TestTinyValuesAreZero(t *testing.T) {
	stump := func(threshold, right float64) Tree {
		return Tree{Nodes: []Node{{Threshold: threshold, Left: ^0, Right: ^1}}, Leaves: []Leaf{{}, {Value: right}}}
	}
	e := &Ensemble{Features: []string{"x"}, Outputs: 1, Trees: []Tree{stump(-nearZero, 1), stump(0, 10), stump(nearZero, 100)}}
	got := make([]float64, 5)
	NewScorer(e).Score([][]float32{{-2e-35, -1e-35, 0, 1e-35, 2e-35}}, got)
	if want := []float64{0, 1, 1, 1, 111}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkScore(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 0))
	scorer := NewScorer(generate(random, 60, 1, 200, 31, 63, 200))
	for _, rows := range []int{1, 20, 320, 10_000} {
		b.Run(fmt.Sprint(rows, " rows"), func(b *testing.B) {
			columns, out := generateColumns[float32](random, 60, rows, 200), make([]float64, rows)
			b.ReportAllocs()
			for b.Loop() {
				scorer.Score(columns, out)
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*rows), "ns/row")
		})
	}
}
