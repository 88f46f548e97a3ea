package classifiers

import (
	"context"
	"slices"

	"github.com/tweetloc/tweetloc/features/ngram"
	"github.com/tweetloc/tweetloc/features/sparse"
	"github.com/tweetloc/tweetloc/models/classifier"
	model "github.com/tweetloc/tweetloc/models/linear"
	"github.com/tweetloc/tweetloc/training/linear"
)

// The values of a word and of a character n-gram that a text has.
const wordValue, gramValue = 0.25, 0.15

// viewPlan is one of the logistic regressions under the stacked classifier's trees. They differ so as to err on different texts.
type viewPlan struct {
	blank classifier.View
	learn func(ctx context.Context, rows []int) (model.Model, error)
}

func (set *trainingSet) planViews() []viewPlan {
	// Without IDF, the street names and hashtags of the training cities weigh less against words that every city uses.
	present := ngram.Weighting{Scales: slices.Repeat([]float32{wordValue}, set.counts.Width)}
	words := ngram.TFIDF(set.counts)
	for i, term := range set.blank.Vocabulary.Terms() {
		if ngram.IsCharacterGram(term) {
			present.Scales[i], words.Scales[i] = gramValue, 0
		}
	}
	presence, vote := present.ApplyAll(set.counts), float32(3)
	if len(set.labels) > 2 {
		vote /= 2 // a margin then both raises the best class and lowers the next
	}
	return []viewPlan{
		{classifier.View{Name: "presence", Weighting: present}, set.evenRegression(presence, 0.3)},
		// Trees lean on what suits the examples' own places, and this view holds up best in others.
		{classifier.View{Name: "topics", Weighting: present, Vote: vote}, set.topicRegression(presence)},
		{classifier.View{Name: "words", Weighting: words}, set.evenRegression(words.ApplyAll(set.counts), 2)},
	}
}

// evenRegression weighs all classes the same, so that a rare one gets as much of the model as a common one. Calibration restores their shares.
func (set *trainingSet) evenRegression(vectors sparse.Matrix, c float64) func(context.Context, []int) (model.Model, error) {
	sizes := set.classSizes()
	return func(ctx context.Context, rows []int) (model.Model, error) {
		data := set.linearData(vectors, rows)
		data.Weights = each(data.Labels, func(class int) float32 { return float32(len(set.examples)) / float32(len(sizes)*sizes[class]) })
		return linear.Logistic(ctx, data, linear.Settings{C: c, Tolerance: 1e-2})
	}
}

// topicRegression learns weights for the texts' topics as well as for their terms.
func (set *trainingSet) topicRegression(presence sparse.Matrix) func(context.Context, []int) (model.Model, error) {
	topics := set.findTopics()
	vectors := topics.appendTo(presence)
	return func(ctx context.Context, rows []int) (model.Model, error) {
		learnt, err := linear.Logistic(ctx, set.linearData(vectors, rows), linear.Settings{C: 0.5, Tolerance: 2e-3})
		if err != nil {
			return learnt, err
		}
		return topics.moveToWords(learnt), nil
	}
}

// meanViews averages the models of the folds. That needs no further fit, and keeps the scores on the scale that the trees know.
func meanViews(folds [][]classifier.View) []classifier.View {
	mean := slices.Clone(folds[0])
	for v := range mean {
		sum := model.Model{Bias: make([]float32, len(mean[v].Linear.Bias)), Weights: make([]float32, len(mean[v].Linear.Weights))}
		for _, views := range folds {
			for k, bias := range views[v].Linear.Bias {
				sum.Bias[k] += bias / float32(len(folds))
			}
			for i, weight := range views[v].Linear.Weights {
				sum.Weights[i] += weight / float32(len(folds))
			}
		}
		mean[v].Linear = sum
	}
	return mean
}
