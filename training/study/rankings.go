package study

import (
	"math"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/column"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/training/metrics"
)

// addRankings notes each query's NDCG, if the method answers with the top of a ranking.
func (r *Result) addRankings(method locator.Method, queries []corpus.Query, truths []table.Tweet) {
	ranker, ranks := method.(*locator.Individual)
	if !ranks || ranker.Vote.Voters > 0 {
		return
	}
	rankings := make([][]cell.ID, len(queries))
	parallel.For(len(queries), func(_, i int) { rankings[i] = ranker.Ranking(&queries[i]) })
	var scores []float64
	var labels []float32
	sizes := make([]int, len(queries))
	for i, ranking := range rankings {
		truth := cell.Of(truths[i].Point)
		for rank, id := range ranking {
			scores, labels = append(scores, -float64(rank)), append(labels, column.Flag(id == truth))
		}
		sizes[i] = len(ranking)
	}
	for i, depth := range ndcgDepths {
		r.ndcg[i] = append(r.ndcg[i], metrics.QueryNDCG(scores, labels, sizes, depth)...)
	}
}

func (r *Result) ranking(s cohort) *Ranking {
	if r.ndcg[0] == nil {
		return nil
	}
	ranking, judged := &Ranking{}, 0.0
	for i, row := range s.rows {
		if math.IsNaN(r.ndcg[0][row]) {
			ranking.Unjudged++
			continue
		}
		judged += s.weights[i]
		for depth, each := range r.ndcg {
			ranking.NDCG[depth] += (each[row] - ranking.NDCG[depth]) * s.weights[i] / judged
		}
	}
	return ranking
}
