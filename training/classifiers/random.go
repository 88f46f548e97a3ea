package classifiers

import (
	"context"

	"github.com/tweetloc/tweetloc/features/ngram"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/models/linear"
)

// prepareRandom is the thesis's baseline, to which all labels are equally likely. It brings its own
// decision, since calibration would turn it into always choosing the commonest label.
func prepareRandom(_ context.Context, set *trainingSet) (fit, error) {
	const tieBreak = 1e-6
	classes := len(set.labels)
	even := linear.Model{Bias: make([]float32, classes), Weights: make([]float32, classes*classes)}
	for class := range classes {
		even.Weights[class*classes+class] = tieBreak
	}
	parts := classifier.Parts{
		Labels: set.labels, Vocabulary: ngram.NewVocabulary(ngram.Stems, nil), Seed: set.seed,
		Decision: classifier.Decision{Calibration: even, Incident: classifier.NoIncident},
	}
	return func(_ context.Context, s split) (classifier.Parts, [][]float64, error) { return set.scored(parts, s) }, nil
}
