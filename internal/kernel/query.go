package kernel

import (
	"cmp"
	"math"
	"slices"
)

// Query is scratch space for LambdaMART's gradients.
type Query struct {
	slopes, curves []float32
	ranked         []int
}

// Lambdas returns the derivatives of one query's pairwise loss for the rows that order lists by descending gain,
// and the sum of all pairs' pulls. Only pairs with a row among the first depth count; ties rank by row number.
func (q *Query) Lambdas(scores []float64, order []int32, gains, discounts []float32, depth int) (slopes, curves []float32, pull float64) {
	n := len(order)
	q.slopes, q.curves = append(q.slopes[:0], make([]float32, n)...), append(q.curves[:0], make([]float32, n)...)
	q.ranked = q.ranked[:0]
	for i := range n {
		q.ranked = append(q.ranked, i)
	}
	slices.SortFunc(q.ranked, func(a, b int) int {
		return cmp.Or(cmp.Compare(scores[order[b]], scores[order[a]]), cmp.Compare(order[a], order[b]))
	})
	flat := scores[order[q.ranked[0]]] == scores[order[q.ranked[n-1]]]
	for a := range min(n, depth) {
		for b := a + 1; b < n; b++ {
			i, j := min(q.ranked[a], q.ranked[b]), max(q.ranked[a], q.ranked[b])
			if gains[i] == gains[j] {
				continue
			}
			lead := scores[order[i]] - scores[order[j]]
			change := float64((gains[i] - gains[j]) * (discounts[a] - discounts[b]))
			if !flat {
				change /= 0.01 + math.Abs(lead)
			}
			p := 1 / (1 + math.Exp(lead))
			q.slopes[i] -= float32(p * change)
			q.slopes[j] += float32(p * change)
			q.curves[i] += float32(p * (1 - p) * change)
			q.curves[j] += float32(p * (1 - p) * change)
			pull += p * change
		}
	}
	return q.slopes, q.curves, pull
}
