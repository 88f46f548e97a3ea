package boost

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/models/tree"
)

var nan = float32(math.NaN())

// synthetic has continuous, small-valued, constant and partly missing columns. Being missing carries signal.
func synthetic(seed uint64, rows int, objective Objective) Data {
	random := rand.New(rand.NewPCG(seed, 0))
	d := Data{Names: []string{"smooth", "gappy", "flag", "small", "constant", "noise", "few"}, Columns: make([][]float32, 7)}
	for row := range rows {
		x := []float32{
			float32(random.NormFloat64()), random.Float32(), float32(random.IntN(2)), float32(random.IntN(5) - 2),
			3, random.Float32(), []float32{0, 1, nan}[random.IntN(3)],
		}
		merit := x[0] + x[2]*x[3] + 0.2*float32(random.NormFloat64())
		if random.IntN(4) == 0 {
			x[1], merit = nan, merit+2
		}
		for i, value := range x {
			d.Columns[i] = append(d.Columns[i], value)
		}
		switch objective {
		case LogLoss:
			merit = float32(min(1, max(0, int(merit))))
		case Multiclass, LambdaMART:
			merit = float32(min(2, max(0, int(merit))))
		}
		d.Labels = append(d.Labels, merit)
		if row%20 == 0 {
			d.Groups = append(d.Groups, min(20, rows-row))
		}
	}
	return d
}

func train(t testing.TB, data Data, validation *Data, settings Settings) *tree.Ensemble {
	t.Helper()
	ensemble, err := Train(context.Background(), data, validation, settings)
	if err != nil {
		t.Fatal(err)
	}
	return ensemble
}

func scoresOf(e *tree.Ensemble, d Data) [][]float64 {
	flat, scores := make([]float64, len(d.Labels)*e.Outputs), make([][]float64, e.Outputs)
	tree.NewScorer(e).Score(d.Columns, flat)
	for i, score := range flat {
		scores[i%e.Outputs] = append(scores[i%e.Outputs], score)
	}
	return scores
}

func TestLearnsEachObjective(t *testing.T) {
	for _, c := range []struct {
		settings Settings
		loss     float64
	}{
		{Settings{Objective: SquaredError}, 0.07}, // the noise alone gives 0.04
		{Settings{Objective: SquaredError, RowFraction: 0.5, FeatureFraction: 0.5, L2: 1}, 0.09},
		{Settings{Objective: SquaredError, Forest: true, RowFraction: 0.6, Leaves: 200, MinLeafRows: 3, Trees: 20}, 0.09},
		{Settings{Objective: LogLoss}, 0.12},
		{Settings{Objective: Multiclass, Trees: 50}, 0.2},
		{Settings{Objective: LambdaMART}, 0.015},
	} {
		data, fresh := synthetic(1, 4000, c.settings.Objective), synthetic(2, 2000, c.settings.Objective)
		ensemble := train(t, data, nil, c.settings)
		if loss := newObjective(c.settings.withDefaults(), &fresh, 3).loss(scoresOf(ensemble, fresh)); !(loss <= c.loss) {
			t.Errorf("%+v: loss on fresh rows is %.4f, want at most %v", c.settings, loss, c.loss)
		}
		if shares := ensemble.Importance(); shares[4] != 0 || shares[5] > shares[0]/10 {
			t.Errorf("%+v: importance is %.3f", c.settings, shares)
		}
	}
}

// Training follows binned rows and scoring follows thresholds: they must agree on every row.
func TestTrainingScoresAreTheModels(t *testing.T) {
	data, fresh := synthetic(1, 3000, SquaredError), synthetic(2, 500, SquaredError)
	inf := float32(math.Inf(1))
	for row := range 90 {
		data.Columns[1][row] = []float32{inf, -inf, -0.5}[row%3]
		fresh.Columns[row%7][row] = nan
	}
	b := newBooster(&data, &fresh, Settings{RowFraction: 0.7, MinLeafRows: 2}.withDefaults())
	defer b.crew.dismiss()
	for range 30 {
		b.addRound()
	}
	ensemble := &tree.Ensemble{Features: data.Names, Outputs: 1, Trees: b.trees}
	for set, d := range map[*scored]Data{b.training: data, b.validation: fresh} {
		for row, score := range scoresOf(ensemble, d)[0] {
			if got := set.scores[0][row] - b.start[0]; math.Abs(got-score) > 1e-12 {
				t.Fatalf("row %d of %d has %v in training and %v from the model", row, len(d.Labels), got, score)
			}
		}
	}
}

func TestOneSplitWorkedByHand(t *testing.T) {
	data := Data{
		Names: []string{"x"}, Columns: [][]float32{{1, 1, 1, 3, 3, 3, nan, nan}},
		Labels: []float32{0, 0, 4, 10, 10, 10, 1, 3}, Weights: []float32{1, 1, 2, 1, 1, 1, 1, 1},
	}
	got := train(t, data, nil, Settings{Trees: 1, Leaves: 2, LearningRate: 1, MinLeafRows: 1, L2: 3}).Trees[0]
	const mean = 42.0 / 9
	if node := got.Nodes[0]; node.Threshold != 2 || !node.MissingLeft {
		t.Errorf("the split is %+v", node)
	}
	for i, want := range []tree.Leaf{{Value: mean + (12-6*mean)/(6+3), Rows: 5}, {Value: mean + (30-3*mean)/(3+3), Rows: 3}} {
		if leaf := got.Leaves[i]; math.Abs(leaf.Value-want.Value) > 1e-6 || leaf.Rows != want.Rows {
			t.Errorf("leaf %d is %+v, want %+v", i, leaf, want)
		}
	}
}

func TestLeavesKeepTheirLeastRows(t *testing.T) {
	for _, grown := range train(t, synthetic(1, 2000, SquaredError), nil, Settings{Trees: 5, Leaves: 500, MinLeafRows: 37}).Trees {
		for _, leaf := range grown.Leaves {
			if leaf.Rows < 37 {
				t.Fatalf("a leaf has %d rows", leaf.Rows)
			}
		}
	}
}

func TestSameBytesAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, objective := range []Objective{LogLoss, LambdaMART} {
		data, validation := synthetic(1, 50_000, objective), synthetic(2, 9000, objective)
		var texts [][]byte
		for _, threads := range []int{1, 3} {
			runtime.GOMAXPROCS(threads)
			texts = append(texts, train(t, data, &validation, Settings{Objective: objective, MaxTrees: 4, RowFraction: 0.8, FeatureFraction: 0.8}).Text())
		}
		if !bytes.Equal(texts[0], texts[1]) {
			t.Errorf("objective %d: the model depends on the thread count", objective)
		}
	}
}

func TestStopsEarlyUnlessTreesAreGiven(t *testing.T) {
	data, validation := synthetic(1, 400, LogLoss), synthetic(2, 400, LogLoss)
	settings := Settings{Objective: LogLoss, LearningRate: 0.3}
	stopped := train(t, data, &validation, settings)
	settings.Trees = len(stopped.Trees) + 20
	full := train(t, data, &validation, settings)
	loss := logLoss{&validation}.loss
	if len(full.Trees) != settings.Trees || loss(scoresOf(stopped, validation)) >= loss(scoresOf(full, validation)) {
		t.Errorf("stopping at %d trees is no better than %d", len(stopped.Trees), len(full.Trees))
	}
}

func TestNothingToLearn(t *testing.T) {
	for objective := range LambdaMART + 1 {
		for _, column := range [][]float32{{1, 1, 1, 1}, {nan, nan, nan, nan}, {1, 1, 1, 2}} {
			data := Data{Names: []string{"x"}, Columns: [][]float32{column}, Labels: []float32{1, 1, 1, 1}, Groups: []int{4}}
			if _, err := tree.Parse(train(t, data, nil, Settings{Objective: objective, Trees: 3, RowFraction: 0.3}).Text()); err != nil {
				t.Errorf("objective %d, column %v: %v", objective, column, err)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, spoil := range map[string]func(*Data, *Settings){
		"--leaves is 1":           func(_ *Data, s *Settings) { s.Leaves = 1 },
		"--learning-rate is NaN":  func(_ *Data, s *Settings) { s.LearningRate = math.NaN() },
		"row 3 has the label NaN": func(d *Data, _ *Settings) { d.Labels[2] = nan },
		"row 1 has the label -1":  func(d *Data, _ *Settings) { d.Labels[0] = -1 },
		"column 2 has 5 values":   func(d *Data, _ *Settings) { d.Columns[2] = d.Columns[2][:5] },
		"queries have 20 rows":    func(d *Data, _ *Settings) { d.Groups = d.Groups[:1] },
		"every weight is zero":    func(d *Data, _ *Settings) { d.Weights = make([]float32, 40) },
		"both be a_b":             func(d *Data, _ *Settings) { d.Names[0], d.Names[1] = "a b", "a=b" },
		"there are 0 rows":        func(d *Data, _ *Settings) { d.Labels = nil },
	} {
		data, settings := synthetic(1, 40, LambdaMART), Settings{Objective: LambdaMART}
		spoil(&data, &settings)
		if _, err := Train(t.Context(), data, nil, settings); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Train(ctx, synthetic(1, 40, SquaredError), nil, Settings{}); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled training returned %v", err)
	}
}
