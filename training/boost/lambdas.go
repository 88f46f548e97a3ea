package boost

import (
	"cmp"
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/internal/kernel"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/training/metrics"
)

// lambdas is LambdaMART's objective, with LightGBM's normalisation: each pair of a query's rows with different
// labels pulls apart by how much NDCG would change if they swapped, provided that one ranks within depth.
type lambdas struct {
	*Data
	depth     int
	queries   []query   // those whose labels differ; the rest have no gradient
	discounts []float32 // by rank
	scratch   []kernel.Query
}

type query struct {
	start int
	order []int32   // its rows, counted from start, best label first
	gains []float32 // in that order, as shares of the best possible DCG
}

func newLambdas(d *Data, depth int) *lambdas {
	o := &lambdas{Data: d, depth: depth, scratch: make([]kernel.Query, parallel.Workers())}
	start := 0
	for _, size := range d.Groups {
		if labels := d.Labels[start : start+size]; varied(labels) {
			o.queries = append(o.queries, query{start: start, order: make([]int32, size), gains: make([]float32, size)})
		}
		for rank := len(o.discounts); rank < size; rank++ {
			o.discounts = append(o.discounts, float32(metrics.Discount(rank)))
		}
		start += size
	}
	parallel.For(len(o.queries), func(_, i int) { o.prepare(o.queries[i]) })
	return o
}

func varied(labels []float32) bool {
	return slices.ContainsFunc(labels, func(label float32) bool { return label != labels[0] })
}

func (o *lambdas) prepare(q query) {
	labels := o.Labels[q.start:]
	for i := range q.order {
		q.order[i] = int32(i)
	}
	slices.SortStableFunc(q.order, func(a, b int32) int { return cmp.Compare(labels[b], labels[a]) })
	ideal := math.SmallestNonzeroFloat64
	for rank, row := range q.order[:min(o.depth, len(q.order))] {
		ideal += metrics.Gain(labels[row]) * float64(o.discounts[rank])
	}
	for i, row := range q.order {
		q.gains[i] = float32(metrics.Gain(labels[row]) / ideal)
	}
}

func (*lambdas) name() string     { return "lambdarank" }
func (*lambdas) start() []float64 { return []float64{0} }

func (o *lambdas) loss(scores [][]float64) float64 {
	ndcg, _ := metrics.NDCG(scores[0], o.Labels, o.Groups, o.depth)
	return 1 - ndcg
}

func (o *lambdas) gradients(scores [][]float64, out [][]gradient) {
	parallel.Ranges(len(o.queries), 32, func(worker, first, last int) {
		for _, q := range o.queries[first:last] {
			scratch := &o.scratch[worker]
			pull := scratch.Pull(scores[0][q.start:], q.order, q.gains, o.discounts, o.depth)
			// A query with many misordered pairs counts for more, but only by the logarithm.
			scale := 1.0
			if pull > 0 {
				scale = math.Log1p(2*pull) / (2 * pull * math.Ln2)
			}
			gradients := out[0][q.start:]
			for i, row := range q.order {
				slope, curve := scratch.Gradient(i)
				weight := float32(scale * o.weight(q.start+int(row)))
				gradients[row] = gradient{weight * slope, weight * curve}
			}
		}
	})
}
