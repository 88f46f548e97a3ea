package ranker

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/models/manifest"
)

// weightsName is the file that holds a Network.
const weightsName = "weights.json"

// Network is a ranker without trees: a weighted sum of standardised features, or of hidden units over them.
type Network struct {
	Features []string  `json:"features"`
	Means    []float64 `json:"means"`
	Scales   []float64 `json:"scales"`
	Hidden   []Unit    `json:"hidden,omitempty"`
	Weights  []float64 `json:"weights"` // one for each hidden unit or, without any, for each feature
}

// Unit gives z / (1 + |z|), where z is its bias plus its weighted sum of the standardised features.
type Unit struct {
	Weights []float64 `json:"weights"`
	Bias    float64   `json:"bias"`
}

// FromNetwork returns the ranker of a network.
func FromNetwork(n *Network) (*Ranker, error) {
	inputs := len(n.Features)
	summed := inputs
	if len(n.Hidden) > 0 {
		summed = len(n.Hidden)
	}
	if inputs == 0 || len(n.Means) != inputs || len(n.Scales) != inputs || len(n.Weights) != summed ||
		slices.ContainsFunc(n.Hidden, func(unit Unit) bool { return len(unit.Weights) != inputs }) {
		return nil, errors.New("the lists of features and weights do not fit each other")
	}
	text, err := json.MarshalIndent(n, "", " ")
	r := &Ranker{Scorer: n, Features: n.Features, Outputs: 1, File: manifest.File{Name: weightsName, Export: true, Data: text}}
	for _, scale := range n.Scales {
		r.Used = append(r.Used, scale != 0)
	}
	return r, err
}

func parseNetwork(text []byte, scorerName string) (*Ranker, error) {
	if scorerName == "leaves" {
		return nil, errors.New("it has weights and no trees, so leaves cannot score it: leave out --scorer")
	}
	var n Network
	if err := json.Unmarshal(text, &n); err != nil {
		return nil, fmt.Errorf("%s: %w", weightsName, err)
	}
	return FromNetwork(&n)
}

// Standardise returns (value - mean) * scale, and 0 for a value that is missing or infinite.
func (n *Network) Standardise(feature int, value float64) float64 {
	if math.IsNaN(value) || math.IsInf(value, 0) {
		return 0
	}
	return (value - n.Means[feature]) * n.Scales[feature]
}

// Score implements Scorer.
func (n *Network) Score(columns [][]float32, out []float64) { scoreNetwork(n, columns, out) }

// Score64 implements Scorer.
func (n *Network) Score64(columns [][]float64, out []float64) { scoreNetwork(n, columns, out) }

func scoreNetwork[F float32 | float64](n *Network, columns [][]F, out []float64) {
	inputs, units := make([]float64, len(columns)), make([]float64, len(n.Hidden))
	for row := range out {
		for feature, column := range columns {
			inputs[feature] = n.Standardise(feature, float64(column[row]))
		}
		summed := inputs
		for i, unit := range n.Hidden {
			z := unit.Bias + weightedSum(unit.Weights, inputs)
			units[i], summed = z/(1+math.Abs(z)), units
		}
		out[row] = weightedSum(n.Weights, summed)
	}
}

func weightedSum(weights, values []float64) (sum float64) {
	for i, value := range values {
		sum += weights[i] * value
	}
	return sum
}
