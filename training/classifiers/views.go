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

// viewPlan is one of the logistic regressions under the stacked classifier's trees. They differ so as to err on different texts.
type viewPlan struct {
	name      string
	weighting ngram.Weighting
	vectors   sparse.Matrix
	c         float64
	// contrasted scales each term by how far it tells the classes apart, after Wang and Manning's NBSVM.
	contrasted bool
}

func (set *trainingSet) planViews() []viewPlan {
	// Without IDF, the street names and hashtags of the training cities weigh less against words that every city uses.
	present := ngram.Weighting{Scales: slices.Repeat([]float32{0.25}, set.counts.Width)}
	words := ngram.TFIDF(set.counts)
	for i, term := range set.blank.Vocabulary.Terms() {
		if ngram.IsCharacterGram(term) {
			present.Scales[i], words.Scales[i] = 0.15, 0
		}
	}
	presence := present.ApplyAll(set.counts)
	return []viewPlan{
		{name: "presence", weighting: present, vectors: presence, c: 0.3},
		{name: "contrast", weighting: present, vectors: presence, c: 0.1, contrasted: true},
		{name: "words", weighting: words, vectors: words.ApplyAll(set.counts), c: 2},
	}
}

func (p viewPlan) fit(ctx context.Context, set *trainingSet, rows []int) (classifier.View, error) {
	view, data := classifier.View{Name: p.name, Weighting: p.weighting}, set.linearData(p.vectors, rows)
	// With all classes weighing the same, a rare one gets as much of the model as a common one. Calibration restores their shares.
	sizes := set.classSizes()
	data.Weights = each(data.Labels, func(class int) float32 { return float32(len(set.examples)) / float32(len(sizes)*sizes[class]) })
	var contrast ngram.Weighting
	if p.contrasted {
		bayes, err := linear.Bayes(data, 0.25)
		if err != nil {
			return view, err
		}
		for likelihoods := range slices.Chunk(bayes.Weights, data.Classes) {
			contrast.Scales = append(contrast.Scales, slices.Max(likelihoods)-slices.Min(likelihoods))
		}
		data.Vectors = contrast.ApplyAll(data.Vectors)
	}
	var err error
	if view.Linear, err = linear.Logistic(ctx, data, linear.Settings{C: p.c, Tolerance: 1e-2}); err != nil {
		return view, err
	}
	// With the contrast moved into the weights, the model takes the same vectors in every fold.
	for term, scale := range contrast.Scales {
		for class := range data.Classes {
			view.Linear.Weights[term*data.Classes+class] *= scale
		}
	}
	return view, nil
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
