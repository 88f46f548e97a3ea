package classifiers

import (
	"context"

	"github.com/tweetloc/tweetloc/features/ngram"
	"github.com/tweetloc/tweetloc/features/sparse"
	"github.com/tweetloc/tweetloc/models/classifier"
	model "github.com/tweetloc/tweetloc/models/linear"
	"github.com/tweetloc/tweetloc/training/linear"
)

// prepareLogistic is logistic regression on TF-IDF of words, pairs and character n-grams.
func prepareLogistic(_ context.Context, set *trainingSet) (fit, error) {
	return set.linearFit(func(ctx context.Context, data linear.Data) (model.Model, error) {
		return linear.Logistic(ctx, data, linear.Settings{C: 10})
	}), nil
}

// prepareBayes is the thesis's multinomial Bayes on TF-IDF of stems.
func prepareBayes(_ context.Context, set *trainingSet) (fit, error) {
	return set.linearFit(func(_ context.Context, data linear.Data) (model.Model, error) { return linear.Bayes(data, 1) }), nil
}

func (set *trainingSet) linearFit(learn func(context.Context, linear.Data) (model.Model, error)) fit {
	weighting := ngram.TFIDF(set.counts)
	vectors := weighting.ApplyAll(set.counts)
	return func(ctx context.Context, s split) (classifier.Parts, [][]float64, error) {
		parts := set.blank
		learnt, err := learn(ctx, set.linearData(vectors, s.train))
		if err != nil {
			return parts, nil, err
		}
		parts.Views = []classifier.View{{Name: "tfidf", Weighting: weighting, Linear: learnt}}
		return set.scored(parts, s)
	}
}

func (set *trainingSet) linearData(vectors sparse.Matrix, rows []int) linear.Data {
	vectors.Rows = pick(vectors.Rows, rows)
	return linear.Data{Vectors: vectors, Labels: set.subset(rows).classes(), Classes: len(set.labels)}
}
