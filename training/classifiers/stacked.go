package classifiers

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/features/ngram"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/models/tree"
	"github.com/tweetloc/tweetloc/training/boost"
)

// treeWords is how many words the trees see. Pairs and character n-grams made them learn the templates of local bots.
const treeWords = 300

// prepareStacked boosts trees over the scores of several logistic regressions, counts of characters and telling words.
// Each example's scores come from regressions that never saw it, as a new text's do.
func prepareStacked(ctx context.Context, set *trainingSet) (fit, error) {
	plans := set.planViews()
	views := slices.Collect(slices.Chunk(make([]classifier.View, len(set.splits)*len(plans)), len(plans)))
	if err := parallel.Try(ctx, len(views)*len(plans), func(_, i int) (err error) {
		fold, plan := i/len(plans), i%len(plans)
		views[fold][plan] = plans[plan].blank
		views[fold][plan].Linear, err = plans[plan].learn(ctx, set.splits[fold].train)
		return err
	}); err != nil {
		return nil, err
	}
	stack := set.blank
	stack.Views, stack.TreeTerms = meanViews(views), set.tellingWords(treeWords)
	columns, err := set.outOfFoldColumns(ctx, stack, views)
	if err != nil {
		return nil, err
	}
	return func(ctx context.Context, s split) (_ classifier.Parts, _ [][]float64, err error) {
		rowsOf := func(rows []int) [][]float32 {
			return each(columns, func(column []float32) []float32 { return pick(column, rows) })
		}
		parts := stack
		data := boost.Data{Names: stack.FeatureNames(), Columns: rowsOf(s.train)}
		data.Labels = each(s.train, func(row int) float32 { return float32(set.examples[row].class) })
		if parts.Trees, err = boost.Train(ctx, data, nil, set.boosting()); err != nil {
			return parts, nil, err
		}
		tested, scores := rowsOf(s.test), make([]float64, len(s.test)*parts.Trees.Outputs)
		tree.NewScorer(parts.Trees).Score(tested, scores)
		parts.AddVotes(scores, func(row, column int) float32 { return tested[column][row] })
		return parts, slices.Collect(slices.Chunk(scores, parts.Trees.Outputs)), nil
	}, nil
}

func (set *trainingSet) boosting() boost.Settings {
	settings := boost.Settings{
		Objective: boost.Multiclass, Trees: 60, Leaves: 8, LearningRate: 0.15, L2: 1, FeatureFraction: 0.15,
		MinLeafRows: max(1, min(20, slices.Min(set.classSizes())/4)), Seed: set.seed,
	}
	if len(set.labels) == 2 {
		settings.Objective = boost.LogLoss
	}
	return settings
}

// outOfFoldColumns returns the features of each example under the views of the fold that held it back.
func (set *trainingSet) outOfFoldColumns(ctx context.Context, stack classifier.Parts, views [][]classifier.View) ([][]float32, error) {
	columns := each(stack.FeatureNames(), func(string) []float32 { return make([]float32, len(set.examples)) })
	return columns, parallel.Try(ctx, len(set.splits), func(_, fold int) error {
		parts, test := stack, set.splits[fold].test
		parts.Views = views[fold]
		model, err := classifier.New(parts, classifier.Options{})
		if err != nil {
			return err
		}
		rows := model.Features(set.subset(test).texts())
		for i, row := range test {
			for k := rows.Starts[i]; k < rows.Starts[i+1]; k++ {
				columns[rows.Columns[k]][row] = rows.Values[k]
			}
		}
		return nil
	})
}

// tellingWords returns, in order of term, the n single words whose presence depends most on the class, by χ².
func (set *trainingSet) tellingWords(n int) []int32 {
	classes, sizes := len(set.labels), set.classSizes()
	observed, totals := make([]float64, set.counts.Width*classes), make([]float64, set.counts.Width)
	for row, counts := range set.counts.Rows {
		for _, entry := range counts {
			observed[int(entry.Index)*classes+set.examples[row].class]++
			totals[entry.Index]++
		}
	}
	var words []int32
	dependence := make([]float64, len(totals))
	for term, text := range set.blank.Vocabulary.Terms() {
		if !isWord(text) {
			continue
		}
		words = append(words, int32(term))
		for class, size := range sizes {
			expected := totals[term] * float64(size) / float64(len(set.examples))
			gap := observed[term*classes+class] - expected
			dependence[term] += gap * gap / (expected + 1)
		}
	}
	slices.SortStableFunc(words, func(a, b int32) int { return cmp.Compare(dependence[b], dependence[a]) })
	return slices.Sorted(slices.Values(words[:min(n, len(words))]))
}

func isWord(term string) bool { return !ngram.IsCharacterGram(term) && !strings.Contains(term, " ") }
