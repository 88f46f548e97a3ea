package classifiers

import (
	"fmt"

	"github.com/sjwhitworth/golearn/evaluation"

	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/training/calibrate"
	"github.com/tweetloc/tweetloc/training/results"
)

// Metrics say how well some texts were labelled. A ratio of nothing to nothing is 0.
type Metrics struct {
	Examples int     `json:"examples"`
	Accuracy float64 `json:"accuracy"`
	// Incident is the label that Scores are for. If it is empty, they are the mean over the labels of the examples.
	Incident string `json:"incident_label"`
	Scores
	Classes []ClassMetrics `json:"classes"`
}

// Scores say how well one label is told from the others.
type Scores struct {
	Precision        float64 `json:"precision"`
	Recall           float64 `json:"recall"`
	F1               float64 `json:"f1"`
	AveragePrecision float64 `json:"average_precision"`
	CalibrationError float64 `json:"calibration_error"` // the mean gap between probability and frequency
}

// ClassMetrics are one label's scores and its row of the confusion matrix.
type ClassMetrics struct {
	Label    string `json:"label"`
	Examples int    `json:"examples"`
	Scores
	Predicted map[string]int `json:"predicted"` // the labels that its examples got
}

// outcomes are a model's answers for the examples of a corpus.
type outcomes struct {
	probabilities [][]float64
	chosen        []int
}

func choose(decision classifier.Decision, probabilities [][]float64) outcomes {
	return outcomes{probabilities, each(probabilities, decision.Choose)}
}

func (c corpus) measure(answers outcomes) Metrics {
	confusion := evaluation.ConfusionMatrix{}
	for _, label := range c.labels {
		confusion[label] = map[string]int{}
	}
	for i, e := range c.examples {
		confusion[c.labels[e.class]][c.labels[answers.chosen[i]]]++
	}
	metrics := Metrics{Examples: len(c.examples), Accuracy: orZero(evaluation.GetAccuracy(confusion))}
	var headline []Scores
	for class, size := range c.classSizes() {
		label := c.labels[class]
		scores := Scores{
			Precision: orZero(evaluation.GetPrecision(label, confusion)),
			Recall:    orZero(evaluation.GetRecall(label, confusion)),
			F1:        orZero(evaluation.GetF1Score(label, confusion)),
		}
		scores.AveragePrecision, scores.CalibrationError = c.judgeProbabilities(answers.probabilities, class)
		metrics.Classes = append(metrics.Classes, ClassMetrics{Label: label, Examples: size, Scores: scores, Predicted: confusion[label]})
		if class == c.incident {
			metrics.Incident = label
		}
		if class == c.incident || c.incident == classifier.NoIncident && size > 0 {
			headline = append(headline, scores)
		}
	}
	for _, s := range headline {
		n, mean := float64(len(headline)), metrics.Scores
		metrics.Scores = Scores{
			mean.Precision + s.Precision/n, mean.Recall + s.Recall/n, mean.F1 + s.F1/n,
			mean.AveragePrecision + s.AveragePrecision/n, mean.CalibrationError + s.CalibrationError/n,
		}
	}
	return metrics
}

func (c corpus) judgeProbabilities(probabilities [][]float64, class int) (averagePrecision, calibrationError float64) {
	recall := 0.0
	for _, point := range c.precisionRecall(probabilities, class, 1) {
		averagePrecision, recall = averagePrecision+(point.recall-recall)*point.precision(), point.recall
	}
	promises := make([]calibrate.Outcome, len(c.examples))
	for i, e := range c.examples {
		promises[i] = calibrate.Outcome{Score: probabilities[i][class], True: e.class == class}
	}
	return averagePrecision, calibrate.Error(promises)
}

const scoresHeading = "precision\trecall\tF1\tavg precision\tcalibration"

func (s Scores) cells() string {
	return fmt.Sprintf("%.3f\t%.3f\t%.3f\t%.3f\t%.3f", s.Precision, s.Recall, s.F1, s.AveragePrecision, s.CalibrationError)
}

// String gives a line for each label, with the confusion matrix on the right.
func (m Metrics) String() string {
	lines := []string{"label\texamples\t" + scoresHeading}
	for _, class := range m.Classes {
		lines[0] += "\tas " + class.Label
		line := fmt.Sprintf("%s\t%d\t%s", class.Label, class.Examples, class.cells())
		for _, given := range m.Classes {
			line += fmt.Sprint("\t", class.Predicted[given.Label])
		}
		lines = append(lines, line)
	}
	return results.Aligned(lines) + fmt.Sprintf("accuracy %.4f\n", m.Accuracy)
}
