package rankers

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/models/ranker"
	"github.com/tweetloc/tweetloc/training/boost"
	"github.com/tweetloc/tweetloc/training/metrics"
)

// weakRanker orders rows by one feature, rising or falling.
type weakRanker struct {
	feature int
	sign    float32
	ndcg    []float64 // of each query
	resting bool
}

// adaRank adds, each round, the feature that does best on the queries that the sum so far ranks worst (Xu and Li 2007).
// As published it soon picks one feature for ever, so a pick that does not raise NDCG is undone, and rests until another has.
func adaRank(ctx context.Context, data boost.Data, validation *boost.Data, settings Settings) (*ranker.Ranker, error) {
	n := scaling(&data)
	l, weights := newLayers(n, &data, 0), make([]float32, len(data.Names))
	weak, kept := weakRankers(&l, settings.depth()), newKeeper(n, validation, 0, settings, weights)
	current, reached := make([]float64, len(data.Groups)), -1.0
	for range cmp.Or(settings.Trees, defaultSteps) {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		pick, merit := bestWeak(weak, current)
		if pick == nil {
			break
		}
		trial := slices.Clone(weights)
		merit = min(merit, 1-1e-6) // a perfect feature would weigh infinitely much
		trial[pick.feature] += pick.sign * float32(math.Log((1+merit)/(1-merit))/2)
		each := l.queryNDCG(trial, settings.depth())
		mean, _ := metrics.Mean(each)
		if mean <= reached {
			pick.resting = true
			continue
		}
		weights, current, reached = trial, each, mean
		for i := range weak {
			weak[i].resting = false
		}
		if !kept.see(weights) {
			break
		}
	}
	return l.finish(n, kept.best)
}

func weakRankers(l *layers, depth int) []weakRanker {
	var weak []weakRanker
	scores := make([]float64, len(l.Labels))
	for feature, column := range l.inputs {
		if column == nil {
			continue
		}
		for _, sign := range []float32{1, -1} {
			for row, value := range column {
				scores[row] = float64(sign * value)
			}
			weak = append(weak, weakRanker{feature: feature, sign: sign, ndcg: metrics.QueryNDCG(scores, l.Labels, l.Groups, depth)})
		}
	}
	return weak
}

// bestWeak returns the ranker with the highest mean NDCG when each query weighs exp(-current), and that mean.
func bestWeak(weak []weakRanker, current []float64) (best *weakRanker, merit float64) {
	weights := make([]float64, len(current))
	for query, ndcg := range current {
		weights[query] = math.Exp(-ndcg)
	}
	for i := range weak {
		var sum, total float64
		for query, ndcg := range weak[i].ndcg {
			if !math.IsNaN(ndcg) {
				sum, total = sum+weights[query]*ndcg, total+weights[query]
			}
		}
		if !weak[i].resting && (best == nil || sum/total > merit) {
			best, merit = &weak[i], sum/total
		}
	}
	return best, merit
}
