package rankers

import (
	"bytes"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/tweetloc/tweetloc/training/boost"
)

func TestLossesFollowTheirFormulas(t *testing.T) {
	scores, labels, slopes := []float32{1, 2, -1}, []float32{2, 0, 1}, make([]float32, 3)
	// The pairs differ by -1, 2 and -3. The labels' softmax is (0.6652, 0.0900, 0.2447), the scores' (0.2595, 0.7054, 0.0351).
	if got, want := pairLoss(scores, labels, slopes), math.Log((1+math.E)*(1+math.Exp(-2))*(1+math.Exp(3))); math.Abs(got-want) > 1e-6 {
		t.Errorf("RankNet's loss is %v, want %v", got, want)
	}
	if got := topOneLoss(scores, labels, slopes); math.Abs(got-0.916) > 1e-3 {
		t.Errorf("ListNet's loss is %v", got)
	}
}

func TestGradientsMatchFiniteDifferencesAndScoringMatchesTraining(t *testing.T) {
	data, random := synthetic(1, 5), rand.New(rand.NewPCG(1, 1))
	data.Columns[0][3], data.Columns[1][4] = float32(math.NaN()), float32(math.Inf(1))
	for hidden, loss := range map[int]queryLoss{0: topOneLoss, 4: pairLoss} {
		n := scaling(&data)
		l, parameters := newLayers(n, &data, hidden), make([]float32, max(3, hidden*5))
		for i := range parameters {
			parameters[i] = float32(random.NormFloat64())
		}
		objective, gradient, unused := l.objective(loss, 0.5), make([]float32, len(parameters)), make([]float32, len(parameters))
		objective(parameters, gradient)
		for i := range parameters {
			const step = 1e-3
			above, below := slices.Clone(parameters), slices.Clone(parameters)
			above[i], below[i] = above[i]+step, below[i]-step
			if want := (objective(above, unused) - objective(below, unused)) / (2 * step); math.Abs(float64(gradient[i])-want) > 0.02 {
				t.Errorf("%d hidden units: derivative %d is %v, want %v", hidden, i, gradient[i], want)
			}
		}
		finished, err := l.finish(n, parameters)
		if err != nil {
			t.Fatal(err)
		}
		for row, got := range finished.ScoreAll(data.Columns, 10) {
			if want := float64(l.forward(parameters, 0)[row]); !(math.Abs(got-want) < 1e-5) {
				t.Errorf("%d hidden units: row %d scores %v, and %v in training", hidden, row, got, want)
			}
		}
	}
}

func TestAdaRankWeighsItsFirstPickByItsNDCG(t *testing.T) {
	// The feature, falling, has NDCG@1 of 1, 1 and 0.
	data := boost.Data{Names: []string{"x"}, Columns: [][]float32{{0, 1, 0, 1, 0, 1}}, Labels: []float32{1, 0, 1, 0, 0, 1}, Groups: []int{2, 2, 2}}
	trained, err := Train(t.Context(), data, nil, Settings{Method: "adarank", Depth: 1})
	if err != nil {
		t.Fatal(err)
	}
	if got, want := trained.ScoreAll(data.Columns, 1)[0], math.Log((1+2.0/3)/(1-2.0/3))/2; math.Abs(got-want) > 1e-6 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWeightsAreTheSameAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, method := range []string{"ranknet", "listnet", "adarank"} {
		var files [2][]byte
		for i, threads := range []int{1, 5} {
			runtime.GOMAXPROCS(threads)
			trained, err := Train(t.Context(), synthetic(1, 200), nil, Settings{Method: method, Trees: 10})
			if err != nil {
				t.Fatal(err)
			}
			files[i] = trained.File.Data
		}
		if !bytes.Equal(files[0], files[1]) {
			t.Error(method)
		}
	}
}

func TestALongQueryHasFewPairsAndEveryRowHasSome(t *testing.T) {
	const rows = 4 * maxPartners
	scores, labels, slopes := make([]float32, rows), slices.Repeat([]float32{1, 0}, rows/2), make([]float32, rows)
	if pairs := pairLoss(scores, labels, slopes) / math.Ln2; pairs > rows/2*maxPartners/2*1.1 || pairs < rows/2*maxPartners/2*0.9 {
		t.Errorf("%.0f pairs", pairs)
	}
	for row := 1; row < rows; row += 2 {
		if slopes[row] <= 0 {
			t.Fatalf("row %d is in no pair", row)
		}
	}
}

func TestConstantFeaturesAndTinyLabelsDoNoHarm(t *testing.T) {
	data := synthetic(1, 20)
	data.Names, data.Columns = append(data.Names, "constant"), append(data.Columns, make([]float32, len(data.Labels)))
	if inputs := standardised(scaling(&data), &data); inputs[len(inputs)-1] != nil {
		t.Error("a constant feature takes memory")
	}
	for i := range data.Labels {
		data.Labels[i] *= 1e-30
	}
	for _, method := range methodNames() {
		if _, summary, err := trainAndJudge(t.Context(), data, nil, Settings{Method: method, Trees: 5}); err != nil || summary.JudgedQueries != 20 {
			t.Errorf("%s: %+v, %v", method, summary, err)
		}
	}
}
