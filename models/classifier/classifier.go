// Package classifier labels texts with a trained model.
//
// Every method takes one path: a text's terms, linear scores of them, trees over both, calibrated
// probabilities, a label. A method leaves out the steps that it does not need.
package classifier

import (
	"encoding/json"
	"math"
	"slices"
	"strings"

	"github.com/zeebo/xxh3"

	"github.com/tweetloc/tweetloc/features/ngram"
	"github.com/tweetloc/tweetloc/features/sparse"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/linear"
	"github.com/tweetloc/tweetloc/models/tree"
)

// batch is how many texts one worker takes at a time.
const batch = 256

// Options say how a model is run. The zero value gives the defaults.
type Options struct {
	Scorer string `toml:"scorer" json:"scorer,omitempty" help:"What scores the trees: native (default) or leaves." placeholder:"NAME"`
}

// Parts are what training fits.
type Parts struct {
	Labels     []string // in the order of scores and probabilities
	Vocabulary *ngram.Vocabulary
	Views      []View         // with none, the model guesses at random
	TreeTerms  []int32        // the terms whose values in the first view the trees see
	Trees      *tree.Ensemble // without them, the first view's linear scores are the model's
	Decision   Decision
	Seed       uint64 // for guessing
}

// View is one way of weighting a text's terms, with the linear model, if any, that scores the result.
type View struct {
	Name      string
	Weighting ngram.Weighting
	Linear    linear.Model
	// Vote is how many times the view's margins are added to the scores of the trees that are stacked on it.
	Vote float32
}

// Model is a classifier ready for use. Its methods are safe for many goroutines.
type Model struct {
	parts       Parts
	id          string
	scorer      tree.Scorer
	termColumns map[int32]int32
}

// Prediction is a text's label and the probability that it is right. A blank text gets "" and NaN.
type Prediction struct {
	Label       string
	Probability float64
}

// MarshalJSON uses the names of the classified table's columns, with null for a blank text. Plain encoding would fail on its NaN.
func (p Prediction) MarshalJSON() ([]byte, error) {
	if math.IsNaN(p.Probability) {
		return []byte(`{"label":null,"label_probability":null}`), nil
	}
	return json.Marshal(map[string]any{"label": p.Label, "label_probability": p.Probability})
}

// New makes a model of parts that fit together. Open reads a saved one.
func New(parts Parts, options Options) (_ *Model, err error) {
	m := &Model{parts: parts, termColumns: make(map[int32]int32, len(parts.TreeTerms))}
	first := len(parts.FeatureNames()) - len(parts.TreeTerms)
	for i, term := range parts.TreeTerms {
		m.termColumns[term] = int32(first + i)
	}
	if parts.Trees != nil {
		m.scorer, err = tree.NamedScorer(options.Scorer, parts.Trees)
	} else if options.Scorer != "" && options.Scorer != "native" {
		err = usage.Errorf("--scorer is %q, but this classifier has no trees to score: leave it out", options.Scorer)
	}
	return m, err
}

// ID returns the id of a saved model.
func (m *Model) ID() string { return m.id }

// Labels returns the labels that the model gives, in the order of Probabilities.
func (m *Model) Labels() []string { return slices.Clone(m.parts.Labels) }

// Decision returns how scores become labels.
func (m *Model) Decision() Decision { return m.parts.Decision }

// Classify labels one text or many. A large batch runs on all cores.
func (m *Model) Classify(texts []string) []Prediction {
	predictions := make([]Prediction, len(texts))
	for i, probabilities := range m.Probabilities(texts) {
		class := m.parts.Decision.Choose(probabilities)
		predictions[i] = Prediction{m.parts.Labels[class], probabilities[class]}
		if strings.TrimSpace(texts[i]) == "" {
			predictions[i] = Prediction{Probability: math.NaN()}
		}
	}
	return predictions
}

// Probabilities returns, for each text, the calibrated probability of each label.
func (m *Model) Probabilities(texts []string) [][]float64 {
	return m.parts.Decision.Calibrate(m.Scores(texts))
}

// Scores returns each text's raw scores, from which calibration starts.
func (m *Model) Scores(texts []string) [][]float64 {
	width := m.parts.outputs()
	flat := make([]float64, len(texts)*width)
	parallel.Ranges(len(texts), batch, func(_, start, end int) {
		switch out := flat[start*width : end*width]; {
		case m.scorer != nil:
			rows := m.Features(texts[start:end])
			m.scorer.ScoreSparse(rows, out)
			m.parts.AddVotes(out, func(row, column int) float32 { return rows.Values[rows.Starts[row]+column] })
		case len(m.parts.Views) > 0:
			m.scoreLinear(texts[start:end], out)
		default:
			for i := range out {
				out[i] = float64(xxh3.HashStringSeed(texts[start+i/width], m.parts.Seed<<16+uint64(i%width))) / math.MaxUint64
			}
		}
	})
	return slices.Collect(slices.Chunk(flat, width))
}

// scoreLinear gives scores less their mean, since Bayes's all fall with the length of the text.
func (m *Model) scoreLinear(texts []string, out []float64) {
	view, scores := m.parts.Views[0], make([]float32, len(m.parts.Labels))
	var vector sparse.Vector
	for i, text := range texts {
		vector = m.parts.Vocabulary.Count(vector, text)
		view.Linear.Score(view.Weighting.Apply(vector, vector), scores)
		mean := 0.0
		for _, score := range scores {
			mean += float64(score) / float64(len(scores))
		}
		for k, score := range scores {
			out[i*len(scores)+k] = float64(score) - mean
		}
	}
}

// outputs returns the number of raw scores of a text.
func (p Parts) outputs() int {
	if p.Trees != nil {
		return p.Trees.Outputs
	}
	return len(p.Labels)
}
