// Package ranker scores rows of features with a trained ranker, or with any ensemble in LightGBM's text format.
package ranker

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/models/tree"
)

// batchRows is how many rows one core scores at a time.
const batchRows = 4096

// Scorer is all that a ranking method must do once trained. Its methods behave as those of tree.Scorer.
type Scorer interface {
	Score(columns [][]float32, out []float64)
	Score64(columns [][]float64, out []float64)
}

// Ranker is a trained model. It is safe for many goroutines.
type Ranker struct {
	Scorer
	Features   []string
	Outputs    int           // scores a row; above 1 only for a multiclass ensemble
	Used       []bool        // which features the data must have: those that can change a score
	Importance []float64     // each feature's share, where the method has such a thing
	Trees      int           // 0 for a method without trees
	File       manifest.File // what a model folder stores
}

// FromEnsemble returns the ranker of an ensemble.
func FromEnsemble(e *tree.Ensemble) *Ranker { return ofTrees(e, e.Text(), tree.NewScorer(e)) }

func ofTrees(e *tree.Ensemble, text []byte, scorer Scorer) *Ranker {
	r := &Ranker{
		Scorer: scorer, Features: e.Features, Outputs: e.Outputs, Importance: e.Importance(), Trees: len(e.Trees),
		File: manifest.File{Name: manifest.EnsembleName, Export: true, Data: text},
	}
	for _, thresholds := range e.Thresholds() {
		r.Used = append(r.Used, len(thresholds) > 0)
	}
	r.Used[0] = r.Used[0] || e.FirstVaried // LETOR text without it counts from 1, and the model from 0
	return r
}

// Open opens a model folder of any kind, an export bundle, or a file of LightGBM text.
// The scorer is named as for tree.NamedScorer.
func Open(path, scorer string) (*Ranker, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, fmt.Errorf("there is no model (--model): %w", err)
	}
	if !info.IsDir() {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		r, err := parse(text, scorer)
		return r, inFile(path, err)
	}
	open := func(dir string) (*manifest.Model, error) { return manifest.Open(dir, "") }
	if durable.Exists(filepath.Join(path, manifest.BundleName)) {
		open = openBundle
	}
	model, err := open(path)
	if err != nil {
		return nil, err
	}
	r, err := Load(model, scorer)
	return r, inFile(path, err)
}

// Load returns the ranker that a model holds: a ranker's own, or the one within a locator.
func Load(model *manifest.Model, scorer string) (*Ranker, error) {
	if weights, err := model.File(weightsName); err == nil {
		return parseNetwork(weights, scorer)
	}
	text, err := model.File(manifest.EnsembleName)
	if err != nil {
		return nil, fmt.Errorf("the method %s does not score rows of features: %w", model.Method, err)
	}
	r, err := parse(text, scorer)
	// The manifest has the names as they were, before the text made them safe.
	if err == nil && slices.EqualFunc(model.Features, r.Features, func(name, written string) bool { return tree.TextName(name) == written }) {
		r.Features = model.Features
	}
	return r, err
}

func parse(text []byte, scorerName string) (*Ranker, error) {
	ensemble, err := tree.Parse(text)
	if err != nil {
		return nil, err
	}
	scorer, err := tree.NamedScorer(scorerName, ensemble)
	if err != nil {
		return nil, err
	}
	return ofTrees(ensemble, text, scorer), nil
}

func inFile(path string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// ScoreAll scores the first rows of the columns on all cores.
func (r *Ranker) ScoreAll(columns [][]float32, rows int) []float64 {
	scores := make([]float64, rows*r.Outputs)
	parallel.Ranges(rows, batchRows, func(_, start, end int) {
		batch := make([][]float32, len(columns))
		for i, column := range columns {
			batch[i] = column[start:end]
		}
		r.Score(batch, scores[start*r.Outputs:end*r.Outputs])
	})
	return scores
}
