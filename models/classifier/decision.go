package classifier

import (
	"slices"

	"github.com/tweetloc/tweetloc/models/linear"
)

// NoIncident is the Incident of a model in which no label is sought above the others.
const NoIncident = -1

// Decision turns raw scores into probabilities, and those into a class.
type Decision struct {
	// Calibration scores the raw scores, and a softmax follows.
	Calibration linear.Model `json:"calibration"`
	// Incident is the class that is chosen exactly when its probability is at least Threshold.
	Incident  int     `json:"incident"`
	Threshold float64 `json:"threshold"`
}

// Calibrate returns each class's probability for each row of raw scores.
func (d Decision) Calibrate(scores [][]float64) [][]float64 {
	classes := d.Calibration.Classes()
	probabilities := slices.Collect(slices.Chunk(make([]float64, len(scores)*classes), classes))
	for i, row := range probabilities {
		for k := range row {
			row[k] = float64(d.Calibration.Bias[k])
			for j, score := range scores[i] {
				row[k] += score * float64(d.Calibration.Weights[j*classes+k])
			}
		}
		linear.Softmax(row)
	}
	return probabilities
}

// Choose returns the incident class if it reaches the threshold, and otherwise the likeliest other one.
func (d Decision) Choose(probabilities []float64) int {
	if d.Incident != NoIncident && probabilities[d.Incident] >= d.Threshold {
		return d.Incident
	}
	best := -1
	for class, probability := range probabilities {
		if class != d.Incident && (best < 0 || probability > probabilities[best]) {
			best = class
		}
	}
	return best
}
