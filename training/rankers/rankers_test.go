package rankers

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tweetloc/tweetloc/models/ranker"
	"github.com/tweetloc/tweetloc/training/boost"
	"github.com/tweetloc/tweetloc/training/metrics"
)

// synthetic makes queries of ten rows, whose labels rise with one feature and fall with another.
func synthetic(seed uint64, queries int) boost.Data {
	random := rand.New(rand.NewPCG(seed, 0))
	d := boost.Data{Names: []string{"good one", "bad", "noise"}, Columns: make([][]float32, 3), Groups: slices.Repeat([]int{10}, queries)}
	for range 10 * queries {
		good, bad := random.Float32(), random.Float32()
		for i, value := range []float32{good, bad, random.Float32()} {
			d.Columns[i] = append(d.Columns[i], value)
		}
		d.Labels = append(d.Labels, float32(int(2*good+1-bad)))
	}
	return d
}

func TestEveryMethodLearnsSavesAndLoads(t *testing.T) {
	data, fresh := synthetic(1, 100), synthetic(2, 50)
	for _, method := range methodNames() {
		out := filepath.Join(t.TempDir(), "model")
		summary, err := TrainModel(t.Context(), data, nil, Settings{Method: method}, out)
		if err != nil {
			t.Fatal(method, err)
		}
		loaded, err := ranker.Open(out, "")
		if err != nil {
			t.Fatal(method, err)
		}
		ndcg, _ := metrics.NDCG(loaded.ScoreAll(fresh.Columns, len(fresh.Labels)), fresh.Labels, fresh.Groups, 10)
		if ndcg < 0.95 || summary.NDCG < 0.95 || summary.JudgedOn != "held-back" || summary.JudgedQueries > 20 {
			t.Errorf("%s: NDCG is %.3f on fresh queries; %+v", method, ndcg, summary)
		}
		if !slices.Equal(loaded.Features, data.Names) || loaded.Trees != summary.Trees {
			t.Errorf("%s: loaded %d trees on %q", method, loaded.Trees, loaded.Features)
		}
	}
}

func TestRefusesQueriesWithoutOrder(t *testing.T) {
	data := synthetic(1, 2)
	for row := range data.Labels {
		data.Labels[row] = float32(row / 10)
	}
	if _, err := Train(t.Context(), data, nil, Settings{}); !errors.Is(err, errNothingToRank) {
		t.Errorf("got %v", err)
	}
}
