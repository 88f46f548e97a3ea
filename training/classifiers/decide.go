package classifiers

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/tweetloc/tweetloc/features/sparse"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/training/linear"
)

// decide fits a calibration and a threshold to the raw scores of held-back examples.
// Calibration is a logistic regression on the scores: unlike a stepped curve, it takes any number
// of classes, needs few examples, and lets a stated rate of incidents be folded into its bias.
func decide(ctx context.Context, heldBack corpus, scores [][]float64, goal Goal) (decision classifier.Decision, err error) {
	vectors := sparse.Build(len(scores), len(scores[0]), func(vector sparse.Vector, row int) sparse.Vector {
		vector = vector[:0]
		for j, score := range scores[row] {
			vector = append(vector, sparse.Entry{Index: int32(j), Value: float32(score)})
		}
		return vector
	})
	data := linear.Data{Vectors: vectors, Labels: heldBack.classes(), Classes: len(heldBack.labels)}
	decision.Incident = heldBack.incident
	decision.Calibration, err = linear.Logistic(ctx, data, linear.Settings{C: 3, Tolerance: 1e-5})
	if err != nil || decision.Incident == classifier.NoIncident {
		return decision, err
	}

	weight := heldBack.incidentWeight(goal.ExpectedRate)
	decision.Calibration.Bias[decision.Incident] += float32(math.Log(weight))
	curve := heldBack.precisionRecall(decision.Calibrate(scores), decision.Incident, weight)
	if goal.TargetPrecision == 0 {
		decision.Threshold = thresholdForF1(curve)
		return decision, nil
	}
	decision.Threshold, err = thresholdForPrecision(curve, goal.TargetPrecision)
	return decision, err
}

// thresholdForPrecision returns a threshold that finds as many incidents as the target precision allows.
// It goes below the threshold for F1 only as far as that finds more of them.
func thresholdForPrecision(curve []operatingPoint, target float64) (float64, error) {
	for _, lowest := range slices.Backward(curve) {
		if lowest.cautiousPrecision() >= target {
			highest := curve[slices.IndexFunc(curve, func(p operatingPoint) bool { return p.recall == lowest.recall })]
			return max(lowest.threshold, min(highest.threshold, thresholdForF1(curve))), nil
		}
	}
	return 0, fmt.Errorf("no threshold reaches a precision of %v on held-back examples, where the best is %.3f: lower --target-precision, or add examples",
		target, slices.Max(each(curve, operatingPoint.cautiousPrecision)))
}

// thresholdForF1 returns a threshold at the low end of the flat top of F1.
//
// For calibrated probabilities the top is at half the best F1. But incident tweets from other places and
// times than the examples' score lower, so it goes down, at most to a quarter, while that costs little.
func thresholdForF1(curve []operatingPoint) float64 {
	const little = 0.02
	best := slices.Max(each(curve, operatingPoint.f1))
	threshold := best / 2
	for _, point := range curve {
		if point.f1() >= best-little {
			threshold = min(threshold, point.threshold)
		}
	}
	return max(threshold, best/4)
}

// incidentWeight returns how much each incident must count for incidents to have the given share. A rate of 0 changes nothing.
func (c corpus) incidentWeight(rate float64) float64 {
	if rate == 0 {
		return 1
	}
	incidents := c.classSizes()[c.incident]
	return rate / (1 - rate) * float64(len(c.examples)-incidents) / float64(incidents)
}

// atOwnMix turns probabilities for a stream with the given rate of incidents back into those for
// the corpus's own mix of labels, at which alone its examples can show how well they are calibrated.
func (c corpus) atOwnMix(answers outcomes, rate float64) outcomes {
	if rate == 0 {
		return answers
	}
	weight := c.incidentWeight(rate)
	for _, probabilities := range answers.probabilities {
		probabilities[c.incident] /= weight
		floats.Scale(1/floats.Sum(probabilities), probabilities)
	}
	return answers
}

// precisionAt returns what the incident label's precision would be if incidents had the given share.
func (c corpus) precisionAt(rate float64, outcomes outcomes) float64 {
	right, wrong, weight := 0.0, 0.0, c.incidentWeight(rate)
	for i, chosen := range outcomes.chosen {
		if chosen == c.incident && c.examples[i].class == chosen {
			right += weight
		} else if chosen == c.incident {
			wrong++
		}
	}
	return orZero(right / (right + wrong))
}

// operatingPoint is what choosing a class from some probability upwards gives.
type operatingPoint struct {
	threshold, recall float64
	right, wrong      float64 // the weights of the examples chosen
}

func (p operatingPoint) precision() float64 { return p.right / (p.right + p.wrong) }

// cautiousPrecision counts half a false alarm more, so that a few lucky examples promise little.
func (p operatingPoint) cautiousPrecision() float64 { return p.right / (p.right + p.wrong + 0.5) }

// precisionRecall returns a point for each distinct probability of a class, the highest first. Examples of the class count by weight.
func (c corpus) precisionRecall(probabilities [][]float64, class int, weight float64) (curve []operatingPoint) {
	rows := allRows(len(c.examples))
	probability := each(probabilities, func(row []float64) float64 { return row[class] })
	slices.SortFunc(rows, func(a, b int) int { return cmp.Compare(probability[b], probability[a]) })
	right, wrong, all := 0.0, 0.0, float64(c.classSizes()[class])
	for i, row := range rows {
		if c.examples[row].class == class {
			right++
		} else {
			wrong++
		}
		if i+1 == len(rows) || probability[rows[i+1]] != probability[row] {
			curve = append(curve, operatingPoint{probability[row], orZero(right / all), weight * right, wrong})
		}
	}
	return curve
}

func (p operatingPoint) f1() float64 {
	return orZero(2 * p.precision() * p.recall / (p.precision() + p.recall))
}

// orZero stands in for a ratio of nothing to nothing, which JSON cannot hold.
func orZero(ratio float64) float64 {
	if math.IsNaN(ratio) {
		return 0
	}
	return ratio
}
