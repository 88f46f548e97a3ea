package linear_test

import (
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"

	"github.com/tweetloc/tweetloc/features/sparse"
	model "github.com/tweetloc/tweetloc/models/linear"
	"github.com/tweetloc/tweetloc/training/linear"
)

// documents draws unit vectors of ten terms by Zipf's law, a few of which lean to the example's class.
func documents(rows, terms, classes int) linear.Data {
	random := rand.New(rand.NewPCG(1, 2))
	zipf := rand.NewZipf(random, 1.1, 8, uint64(terms-1))
	data := linear.Data{Vectors: sparse.Matrix{Width: terms}, Classes: classes}
	for range rows {
		label, seen := random.IntN(classes), map[int]bool{}
		var vector sparse.Vector
		for range 10 {
			term := int(zipf.Uint64())
			if random.IntN(8) == 0 {
				term = (term/classes*classes + label) % terms
			}
			if !seen[term] {
				seen[term], vector = true, append(vector, sparse.Entry{Index: int32(term), Value: 0.32})
			}
		}
		data.Vectors.Rows, data.Labels = append(data.Vectors.Rows, vector), append(data.Labels, label)
		data.Weights = append(data.Weights, 0.5+random.Float32())
	}
	return data
}

// The reference is the textbook loss, differentiated numerically: its gradient must vanish at the fitted weights.
func TestLogisticReachesTheOptimum(t *testing.T) {
	const terms, c = 14, 3
	for _, classes := range []int{2, 3, 4, 13} {
		data := documents(300, terms, classes)
		fitted, err := linear.Logistic(t.Context(), data, linear.Settings{C: c, Tolerance: 1e-9})
		if err != nil || fitted.Check(terms) != nil {
			t.Fatal(err, fitted.Check(terms))
		}
		loss := func(p []float64) float64 {
			sum := floats.Dot(p[classes:], p[classes:]) / 2 / c
			for row, vector := range data.Vectors.Rows {
				scores := append([]float64(nil), p[:classes]...)
				for _, entry := range vector {
					floats.AddScaled(scores, float64(entry.Value), p[(int(entry.Index)+1)*classes:][:classes])
				}
				sum += float64(data.Weights[row]) * (floats.LogSumExp(scores) - scores[data.Labels[row]])
			}
			return sum
		}
		var p []float64
		for _, value := range append(fitted.Bias[:classes:classes], fitted.Weights...) {
			p = append(p, float64(value))
		}
		if steepest := floats.Norm(fd.Gradient(nil, loss, p, nil), math.Inf(1)); steepest > 0.05 { // float32 hides any further gain in a loss of several hundred
			t.Errorf("%d classes: the gradient still reaches %g", classes, steepest)
		}
	}
}

func TestLogisticIsTheSameAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var fitted [2]model.Model
	for i, threads := range []int{1, 7} {
		runtime.GOMAXPROCS(threads)
		fitted[i], _ = linear.Logistic(t.Context(), documents(2000, 5000, 15), linear.Settings{Iterations: 8})
	}
	if fitted[0].Classes() != 15 || !reflect.DeepEqual(fitted[0], fitted[1]) {
		t.Error("the models differ")
	}
}

// The worked example 13.1 of Manning, Raghavan and Schütze, Introduction to Information Retrieval.
func TestBayesAgreesWithTheTextbook(t *testing.T) {
	counts := func(values ...float32) (vector sparse.Vector) {
		for i, value := range values {
			vector = append(vector, sparse.Entry{Index: int32(i), Value: value})
		}
		return vector
	}
	rows := []sparse.Vector{counts(2, 1), counts(2, 0, 1), counts(1, 0, 0, 1), counts(1, 0, 0, 0, 1, 1)}
	fitted, err := linear.Bayes(linear.Data{Vectors: sparse.Matrix{Rows: rows, Width: 6}, Labels: []int{0, 0, 0, 1}, Classes: 2}, 1)
	if err != nil {
		t.Fatal(err)
	}
	scores := make([]float32, 2)
	fitted.Score(counts(3, 0, 0, 0, 1, 1), scores)
	yes, no := 0.75*27/343/14/14, 0.25*math.Pow(2.0/9, 5)
	if model.Softmax(scores); model.Best(scores) != 0 || math.Abs(float64(scores[0])-yes/(yes+no)) > 1e-5 {
		t.Errorf("got %v, want %v for the first class", scores, yes/(yes+no))
	}
}

func TestBadDataIsRefused(t *testing.T) {
	one := sparse.Matrix{Rows: make([]sparse.Vector, 1)}
	for name, data := range map[string]linear.Data{
		"empty":          {Classes: 2},
		"missing label":  {Vectors: one, Classes: 2},
		"label too high": {Vectors: one, Labels: []int{2}, Classes: 2},
	} {
		if _, err := linear.Logistic(t.Context(), data, linear.Settings{}); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func BenchmarkLogisticOverManyClasses(b *testing.B) {
	data := documents(137_000, 30_000, 215)
	for b.Loop() {
		if _, err := linear.Logistic(b.Context(), data, linear.Settings{}); err != nil {
			b.Fatal(err)
		}
	}
}
