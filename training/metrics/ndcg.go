// Package metrics judges predictions against the truth.
package metrics

import (
	"cmp"
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/internal/parallel"
)

// Gain is what a document of the given relevance grade is worth at the top of a ranking.
func Gain(grade float32) float64 {
	if whole := uint8(grade); float32(whole) == grade && whole < 63 {
		return float64(int64(1)<<whole - 1)
	}
	return math.Expm1(float64(grade) * math.Ln2) // above 0 however small the grade
}

// Discount is the share of its gain that a document keeps at a rank, counted from 0.
func Discount(rank int) float64 { return 1 / math.Log2(float64(rank)+2) }

// QueryNDCG returns the NDCG at the given depth of each query, whose sizes groups lists in turn. It is NaN
// for a query with no relevant document. Ties go to the worse label, so a constant score earns nothing.
func QueryNDCG(scores []float64, labels []float32, groups []int, depth int) []float64 {
	starts, longest := make([]int, len(groups)+1), 0
	for query, size := range groups {
		starts[query+1], longest = starts[query]+size, max(longest, size)
	}
	discounts := make([]float64, min(depth, longest))
	for rank := range discounts {
		discounts[rank] = Discount(rank)
	}
	each := make([]float64, len(groups))
	parallel.Ranges(len(groups), 64, func(_, first, last int) {
		top := make([]document, 0, len(discounts)+1)
		for query := first; query < last; query++ {
			scores, labels := scores[starts[query]:starts[query+1]], labels[starts[query]:starts[query+1]]
			ideal := dcg(top, discounts, labels, func(row int) float64 { return float64(labels[row]) })
			if each[query] = math.NaN(); ideal > 0 {
				each[query] = dcg(top, discounts, labels, func(row int) float64 { return scores[row] }) / ideal
			}
		}
	})
	return each
}

// NDCG returns the mean of QueryNDCG over the queries that have a relevant document, and how many those are.
func NDCG(scores []float64, labels []float32, groups []int, depth int) (mean float64, judged int) {
	return Mean(QueryNDCG(scores, labels, groups, depth))
}

// Mean is NDCG for the result of QueryNDCG.
func Mean(each []float64) (mean float64, judged int) {
	for _, ndcg := range each {
		if !math.IsNaN(ndcg) {
			mean, judged = mean+ndcg, judged+1
		}
	}
	return mean / float64(max(judged, 1)), judged
}

type document struct {
	score float64
	label float32
}

func rankOrder(a, b document) int {
	return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.label, b.label))
}

// dcg keeps only the best documents in order, in the scratch space top.
func dcg(top []document, discounts []float64, labels []float32, score func(row int) float64) float64 {
	for row, label := range labels {
		next := document{score(row), label}
		if full := len(top) == len(discounts); full && (len(top) == 0 || rankOrder(next, top[len(top)-1]) >= 0) {
			continue
		}
		at, _ := slices.BinarySearchFunc(top, next, rankOrder)
		top = slices.Insert(top, at, next)[:min(len(top)+1, len(discounts))]
	}
	sum := 0.0
	for rank, d := range top {
		sum += Gain(d.label) * discounts[rank]
	}
	return sum
}
