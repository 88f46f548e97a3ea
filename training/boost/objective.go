package boost

import (
	"fmt"
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/internal/kernel"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

// objective is a loss over one set of rows. Scores and gradients have one slice for each output.
type objective interface {
	// name is the objective's line in LightGBM text.
	name() string
	// start returns the best constant score of each output.
	start() []float64
	gradients(scores [][]float64, out [][]gradient)
	loss(scores [][]float64) float64
}

func newObjective(s Settings, d *Data, classes int) objective {
	switch s.Objective {
	case LogLoss:
		return logLoss{d}
	case Multiclass:
		return softmax{d, classes}
	case LambdaMART:
		return newLambdas(d, s.Depth)
	default:
		return squaredError{d}
	}
}

// mean is the weighted mean of a value of each row, summed in an order that threads do not change.
func (d *Data) mean(value func(row int) float64) float64 {
	blocks := make([][2]float64, (len(d.Labels)+blockRows-1)/blockRows)
	parallel.Ranges(len(d.Labels), blockRows, func(_, start, end int) {
		var sum, weight float64
		for row := start; row < end; row++ {
			sum, weight = sum+d.weight(row)*value(row), weight+d.weight(row)
		}
		blocks[start/blockRows] = [2]float64{sum, weight}
	})
	var sum, weight float64
	for _, block := range blocks {
		sum, weight = sum+block[0], weight+block[1]
	}
	return sum / weight
}

func (d *Data) label(row int) float64 { return float64(d.Labels[row]) }

func (d *Data) weighted(row int, slope, curve float64) gradient {
	return gradient{float32(d.weight(row) * slope), float32(d.weight(row) * curve)}
}

// leastShare keeps the starting score of a class that no row has finite.
const leastShare = 1e-15

type squaredError struct{ *Data }

func (squaredError) name() string       { return "regression" }
func (o squaredError) start() []float64 { return []float64{o.mean(o.label)} }

func (o squaredError) gradients(scores [][]float64, out [][]gradient) {
	parallel.Ranges(len(o.Labels), blockRows, func(_, start, end int) {
		for row := start; row < end; row++ {
			out[0][row] = o.weighted(row, scores[0][row]-o.label(row), 1)
		}
	})
}

func (o squaredError) loss(scores [][]float64) float64 {
	return o.mean(func(row int) float64 { return math.Pow(scores[0][row]-o.label(row), 2) })
}

type logLoss struct{ *Data }

func (logLoss) name() string { return "binary sigmoid:1" }

func (o logLoss) start() []float64 {
	share := min(max(o.mean(o.label), leastShare), 1-leastShare)
	return []float64{math.Log(share / (1 - share))}
}

func (o logLoss) gradients(scores [][]float64, out [][]gradient) {
	parallel.Ranges(len(o.Labels), blockRows, func(_, start, end int) {
		var odds [blockRows]float32 // against
		for i, score := range scores[0][start:end] {
			odds[i] = float32(-score)
		}
		kernel.Exp(odds[:end-start])
		for i, against := range odds[:end-start] {
			p := 1 / (1 + float64(against))
			out[0][start+i] = o.weighted(start+i, p-o.label(start+i), p*(1-p))
		}
	})
}

func (o logLoss) loss(scores [][]float64) float64 {
	return o.mean(func(row int) float64 {
		score := scores[0][row]
		return max(score, 0) + math.Log(1+math.Exp(-math.Abs(score))) - o.label(row)*score
	})
}

type softmax struct {
	*Data
	classes int
}

func countClasses(sets ...*Data) int {
	classes := 2
	for _, d := range sets {
		if d != nil {
			classes = max(classes, int(slices.Max(d.Labels))+1)
		}
	}
	return classes
}

func (o softmax) name() string { return fmt.Sprintf("multiclass num_class:%d", o.classes) }

func (o softmax) is(row, class int) float64 {
	if int(o.Labels[row]) == class {
		return 1
	}
	return 0
}

func (o softmax) start() []float64 {
	scores := make([]float64, o.classes)
	for class := range scores {
		scores[class] = math.Log(max(leastShare, o.mean(func(row int) float64 { return o.is(row, class) })))
	}
	return scores
}

func (o softmax) gradients(scores [][]float64, out [][]gradient) {
	// The scores have one degree of freedom too many, so a plain Newton step would overshoot.
	damping := float64(o.classes) / float64(o.classes-1)
	parallel.Ranges(len(o.Labels), blockRows, func(_, start, end int) {
		for row := start; row < end; row++ {
			total := logSumExp(scores, row)
			for class := range scores {
				p := math.Exp(scores[class][row] - total)
				out[class][row] = o.weighted(row, p-o.is(row, class), damping*p*(1-p))
			}
		}
	})
}

func (o softmax) loss(scores [][]float64) float64 {
	return o.mean(func(row int) float64 { return logSumExp(scores, row) - scores[int(o.Labels[row])][row] })
}

func logSumExp(scores [][]float64, row int) float64 {
	top, sum := math.Inf(-1), 0.0
	for _, class := range scores {
		top = max(top, class[row])
	}
	for _, class := range scores {
		sum += math.Exp(class[row] - top)
	}
	return top + math.Log(sum)
}
