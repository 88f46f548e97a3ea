package rankers

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/internal/progress"
	"github.com/tweetloc/tweetloc/models/ranker"
	"github.com/tweetloc/tweetloc/training/boost"
	"github.com/tweetloc/tweetloc/training/metrics"
	"github.com/tweetloc/tweetloc/training/optimise"
)

const (
	defaultSteps = 100
	patience     = 15 // steps that do no better on validation
)

// scaling returns a network without weights that gives each of the data's features mean 0 and variance 1.
func scaling(data *boost.Data) *ranker.Network {
	n := &ranker.Network{Features: data.Names, Means: make([]float64, len(data.Names)), Scales: make([]float64, len(data.Names))}
	parallel.For(len(data.Columns), func(_, feature int) {
		var count, mean, squares float64 // by Welford's method
		for _, value := range data.Columns[feature] {
			if value := float64(value); !math.IsNaN(value) && !math.IsInf(value, 0) {
				count++
				step := value - mean
				mean += step / count
				squares += step * (value - mean)
			}
		}
		if n.Means[feature] = mean; squares > 0 {
			n.Scales[feature] = math.Sqrt(count / squares)
		}
	})
	return n
}

// keeper remembers the parameters that do best on validation, or the latest if there is none.
type keeper struct {
	validation  *layers
	depth, idle int
	best        []float32
	bestNDCG    float64
}

func newKeeper(n *ranker.Network, validation *boost.Data, hidden int, settings Settings, initial []float32) *keeper {
	k := &keeper{depth: settings.depth(), best: slices.Clone(initial), bestNDCG: -1}
	if validation != nil && settings.Trees == 0 {
		k.validation = new(newLayers(n, validation, hidden))
	}
	return k
}

// see reports whether training should go on.
func (k *keeper) see(parameters []float32) bool {
	if k.validation != nil {
		ndcg, _ := metrics.Mean(k.validation.queryNDCG(parameters, k.depth))
		if k.idle++; ndcg <= k.bestNDCG {
			return k.idle < patience
		}
		k.bestNDCG, k.idle = ndcg, 0
	}
	copy(k.best, parameters)
	return true
}

func trainNetwork(ctx context.Context, data boost.Data, validation *boost.Data, settings Settings, hidden int, loss queryLoss) (*ranker.Ranker, error) {
	n := scaling(&data)
	l, parameters := newLayers(n, &data, hidden), make([]float32, len(data.Names))
	if hidden > 0 { // units that started alike would stay alike
		random := rand.New(rand.NewPCG(settings.Seed, 0))
		parameters = make([]float32, hidden*(len(data.Names)+2))
		for i := range parameters {
			parameters[i] = float32(0.5 * random.NormFloat64() / math.Sqrt(float64(len(data.Names))))
		}
	}
	task := progress.Start(ctx, "fitting weights", 0)
	defer task.Done()
	kept := newKeeper(n, validation, hidden, settings, parameters)
	err := optimise.Minimise(ctx, l.objective(loss, settings.L2), parameters, optimise.Settings{Iterations: cmp.Or(settings.Trees, defaultSteps), AfterStep: kept.see})
	if err != nil {
		return nil, err
	}
	return l.finish(n, kept.best)
}
