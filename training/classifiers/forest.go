package classifiers

import (
	"context"
	"errors"

	"github.com/tweetloc/tweetloc/features/ngram"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/training/forest"
)

// prepareForest is the thesis's random forest on TF-IDF of stems or, with one tree, its decision tree.
func prepareForest(trees int) func(context.Context, *trainingSet) (fit, error) {
	return func(_ context.Context, set *trainingSet) (fit, error) {
		if set.counts.Width == 0 {
			return nil, errors.New("no two texts share a word, so trees have nothing to learn from: add examples")
		}
		bare := set.blank
		bare.Views = []classifier.View{{Name: "tfidf", Weighting: ngram.TFIDF(set.counts)}}
		bare.TreeTerms = each(allRows(set.counts.Width), func(term int) int32 { return int32(term) })
		model, err := classifier.New(bare, classifier.Options{})
		return func(ctx context.Context, s split) (_ classifier.Parts, _ [][]float64, err error) {
			parts, examples := bare, set.subset(s.train)
			data := forest.Data{Names: bare.FeatureNames(), Rows: model.Features(examples.texts()), Labels: examples.classes(), Classes: len(set.labels)}
			if parts.Trees, err = forest.Train(ctx, data, forest.Settings{Trees: trees, Seed: set.seed}); err != nil {
				return parts, nil, err
			}
			return set.scored(parts, s)
		}, err
	}
}
