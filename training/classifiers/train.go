// Package classifiers trains and compares text classifiers.
package classifiers

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/ngram"
	"github.com/tweetloc/tweetloc/features/sparse"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/internal/progress"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/models/manifest"
)

const (
	defaultMethod = "stacked"
	// A fold with this many examples, and of each class, fixes a calibration and a threshold; the others would only cost time.
	enoughHeldBack, enoughOfAClass = 8000, 200
	// leastTextsATerm keeps out what only one text says, which teaches nothing and might identify it.
	leastTextsATerm = 2
)

// method is one way of classifying.
type method struct {
	scheme ngram.Scheme
	// prepare does the work that all fits to one training set share.
	prepare func(ctx context.Context, set *trainingSet) (fit, error)
}

// fit learns from a split's training side, and returns the model with its raw scores for the test side.
type fit func(ctx context.Context, s split) (classifier.Parts, [][]float64, error)

var methods = map[string]method{
	"stacked":  {ngram.Grams, prepareStacked},
	"logistic": {ngram.Grams, prepareLogistic},
	"bayes":    {ngram.Stems, prepareBayes},
	"tree":     {ngram.Stems, prepareForest(1)},
	"forest":   {ngram.Stems, prepareForest(100)},
	"random":   {ngram.Stems, prepareRandom},
}

// trainingSet is a corpus with its terms counted and its folds drawn.
type trainingSet struct {
	corpus
	blank    classifier.Parts // labels and vocabulary
	counts   sparse.Matrix
	distinct []int // the first of each text's copies
	splits   []split
	seed     uint64
}

// Summary describes a trained classifier.
type Summary struct {
	ModelID   string  `json:"model_id"`
	Method    string  `json:"method"`
	Audit     Audit   `json:"audit"`
	Terms     int     `json:"terms"`
	Threshold float64 `json:"threshold"` // of the incident label, if there is one
	// HeldBack is measured by cross-validation, at the examples' own mix of labels.
	HeldBack Metrics `json:"held_back"`
	// PrecisionAtRate is the incident label's held-back precision at the expected rate, if one is given.
	PrecisionAtRate *float64 `json:"precision_at_expected_rate,omitempty"`
}

// Train fits a classifier. The same examples and settings give the same bytes at any thread count.
// Save the result, or use it at once through classifier.Load.
func Train(ctx context.Context, labelled []table.Labelled, settings Settings) (*manifest.Model, Summary, error) {
	if err := settings.Check(); err != nil {
		return nil, Summary{}, err
	}
	c, err := newCorpus(settings.Goal, labelled)
	if err != nil {
		return nil, Summary{}, err
	}
	if settings.Method = settings.method(); settings.Balance {
		c = c.balanced(settings.Seed)
		if err := c.checkSize(); err != nil {
			return nil, Summary{}, fmt.Errorf("after --balance: %w", err)
		}
	}
	defer progress.Start(ctx, "train classifier", 0).Done()
	parts, summary, err := train(ctx, c, settings)
	if err != nil {
		return nil, Summary{}, err
	}
	files, err := parts.Files()
	if err != nil {
		return nil, Summary{}, err
	}
	saved, err := manifest.New(manifest.Description{
		Kind: manifest.Classifier, Method: settings.Method, Settings: settings,
		Features: parts.FeatureNames(), Metrics: summary.HeldBack, Fingerprint: c.fingerprint(),
	}, files...)
	if err != nil {
		return nil, Summary{}, err
	}
	summary.ModelID, summary.Audit = saved.ID, c.audit()
	return saved, summary, nil
}

// train fits a model to all examples, and its decision to the scores that models fitted without them gave.
func train(ctx context.Context, c corpus, settings Settings) (classifier.Parts, Summary, error) {
	ctx = progress.Hidden(ctx) // a bar for each of the many small fits would tell nothing
	method := methods[settings.method()]
	set := newTrainingSet(c, method.scheme, settings.Seed)
	if set.counts.Width == 0 {
		return classifier.Parts{}, Summary{}, errors.New("no two labelled texts share a term, so there is nothing to learn: add examples")
	}
	fit, err := method.prepare(ctx, set)
	if err != nil {
		return classifier.Parts{}, Summary{}, err
	}
	splits := append([]split{{train: allRows(len(c.examples))}}, set.splits...)
	if first := c.subset(set.splits[0].test); len(first.examples) >= enoughHeldBack && slices.Min(first.classSizes()) >= enoughOfAClass {
		splits = splits[:2]
	}
	fitted, scores := make([]classifier.Parts, len(splits)), make([][][]float64, len(splits))
	if err := parallel.Try(ctx, len(splits), func(_, i int) (err error) {
		fitted[i], scores[i], err = fit(ctx, splits[i])
		return err
	}); err != nil {
		return classifier.Parts{}, Summary{}, err
	}

	parts, judged, allScores := fitted[0], c.subset(testRows(splits)), slices.Concat(scores...)
	if parts.Decision.Calibration.Classes() == 0 {
		if parts.Decision, err = decide(ctx, judged, allScores, settings.Goal); err != nil {
			return parts, Summary{}, err
		}
	}
	outcomes := judged.atOwnMix(choose(parts.Decision, parts.Decision.Calibrate(allScores)), settings.ExpectedRate)
	summary := Summary{Method: settings.method(), Terms: set.counts.Width, Threshold: parts.Decision.Threshold, HeldBack: judged.measure(outcomes)}
	if settings.ExpectedRate > 0 {
		summary.PrecisionAtRate = new(judged.precisionAt(settings.ExpectedRate, outcomes))
	}
	return parts, summary, nil
}

func newTrainingSet(c corpus, scheme ngram.Scheme, seed uint64) *trainingSet {
	var distinct []int
	seen := map[string]bool{}
	for row, e := range c.examples {
		if !seen[e.gist] {
			seen[e.gist], distinct = true, append(distinct, row)
		}
	}
	vocabulary := ngram.Learn(scheme, c.subset(distinct).texts(), leastTextsATerm)
	return &trainingSet{
		corpus: c, blank: classifier.Parts{Labels: c.labels, Vocabulary: vocabulary},
		counts: vocabulary.CountAll(c.texts()), distinct: distinct, splits: c.folds(seed), seed: seed,
	}
}

// scored completes a fit by running its model on the test side.
func (set *trainingSet) scored(parts classifier.Parts, s split) (classifier.Parts, [][]float64, error) {
	model, err := classifier.New(parts, classifier.Options{})
	if err != nil {
		return parts, nil, err
	}
	return parts, model.Scores(set.subset(s.test).texts()), nil
}

func allRows(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

func (c corpus) fingerprint() string {
	hash := sha256.New()
	for _, e := range c.examples {
		fmt.Fprintf(hash, "%q%q", c.labels[e.class], e.text)
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

func (s Summary) String() string {
	text := fmt.Sprintf("Trained classifier %s (%s, %d terms) on %s\n\nOn %d held-back examples:\n%s",
		s.ModelID, s.Method, s.Terms, s.Audit, s.HeldBack.Examples, s.HeldBack)
	if s.Threshold > 0 {
		text += fmt.Sprintf("A text is labelled %s from a probability of %.3f.\n", s.HeldBack.Incident, s.Threshold)
	}
	if s.PrecisionAtRate != nil {
		text += fmt.Sprintf("At the expected rate, its precision is about %.3f.\n", *s.PrecisionAtRate)
	}
	return text
}
