// Package boost trains ensembles of trees on histograms of binned columns: gradient boosting with four
// objectives, and regression forests. The same data and seed give the same model at any thread count.
package boost

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/internal/progress"
	"github.com/tweetloc/tweetloc/models/tree"
)

// cellsPerWorker is the least data, in rows times packs, that is worth another core.
const cellsPerWorker = 1 << 16

// Train fits an ensemble to data. Validation may be nil; it serves only to stop early, when settings give no tree count.
func Train(ctx context.Context, data Data, validation *Data, settings Settings) (*tree.Ensemble, error) {
	if err := cmp.Or(settings.Check(), data.Check(settings.Objective)); err != nil {
		return nil, err
	}
	settings = settings.withDefaults()
	if settings.Trees > 0 || settings.Forest || validation == nil || len(validation.Labels) == 0 {
		validation, settings.MaxTrees = nil, cmp.Or(settings.Trees, min(unguidedTrees, settings.MaxTrees))
	} else if err := validation.check(len(data.Names), settings.Objective); err != nil {
		return nil, fmt.Errorf("validation data: %w", err)
	}
	b := newBooster(&data, validation, settings)
	defer b.crew.dismiss()
	task := progress.Start(ctx, "growing trees", int64(settings.MaxTrees))
	defer task.Done()

	kept, lowest := 0, math.Inf(1)
	for round := 1; round <= settings.MaxTrees && round <= kept+patience; round++ {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		b.addRound()
		if b.validation == nil {
			kept = round
		} else if loss := b.validationLoss(round); loss < lowest || round == 1 {
			kept, lowest = round, loss
		}
		task.Add(1)
	}
	// LightGBM's text has no place for the starting scores but the first trees.
	for output, score := range b.start {
		for i := range b.trees[output].Leaves {
			b.trees[output].Leaves[i].Value += score
		}
	}
	return &tree.Ensemble{
		Features: slices.Clone(data.Names), Objective: b.training.objective.name(),
		Outputs: len(b.start), Trees: b.trees[:kept*len(b.start)],
	}, nil
}

// booster holds the state of training between rounds.
type booster struct {
	*grower
	training, validation *scored
	start                []float64
	gradients            [][]gradient
	trees                []tree.Tree
	lastLoss             float64
}

// scored is a set of rows with the scores that the trees so far give them.
type scored struct {
	objective objective
	scores    [][]float64
	unseen    *partition // the rows that the latest tree did not learn from
}

func newBooster(data, validation *Data, settings Settings) *booster {
	classes, rows := 0, len(data.Labels)
	if settings.Objective == Multiclass {
		classes = countClasses(data, validation)
	}
	l, codes := newLayout(data.Columns)
	c := newCrew(max(1, min(parallel.Workers(), rows*len(l.packs)/cellsPerWorker)))
	goal := newObjective(settings, data, classes)
	b := &booster{grower: newGrower(settings, l, codes, rows, c), start: goal.start()}
	for range b.start {
		b.gradients = append(b.gradients, make([]gradient, rows))
	}
	b.training = b.newScored(goal, codes, rows)
	if validation != nil {
		b.validation = b.newScored(newObjective(settings, validation, classes), l.bin(validation.Columns), len(validation.Labels))
	}
	return b
}

func (b *booster) newScored(goal objective, codes binned, rows int) *scored {
	s := &scored{objective: goal, unseen: newPartition(codes, b.crew.size)}
	for _, score := range b.start {
		s.scores = append(s.scores, slices.Repeat([]float64{score}, rows))
	}
	return s
}

// validationLoss averages NDCG over recent rounds, since it jumps from one to the next and a lucky early one would win.
func (b *booster) validationLoss(round int) float64 {
	const newest = 0.1
	loss := b.validation.objective.loss(b.validation.scores)
	if b.settings.Objective == LambdaMART && round > 1 {
		loss = newest*loss + (1-newest)*b.lastLoss
	}
	b.lastLoss = loss
	return loss
}

// addRound grows one tree for each output.
func (b *booster) addRound() {
	rate := b.settings.LearningRate
	if b.settings.Forest {
		rate = 1 / float64(b.settings.MaxTrees)
	}
	if !b.settings.Forest || len(b.trees) == 0 {
		b.training.objective.gradients(b.training.scores, b.gradients)
	}
	inBag := newDraw(b.random.Uint64(), b.settings.RowFraction)
	for output, gradients := range b.gradients {
		b.crew.each(func(task int) { b.bag.choose(task, len(gradients), inBag) })
		t := b.grow(gradients, rate)
		b.trees = append(b.trees, t)
		if !b.settings.Forest {
			b.addScores(t, output, inBag)
		}
	}
}

func (b *booster) addScores(t tree.Tree, output int, inBag draw) {
	values := make([]float64, len(t.Leaves))
	for i, leaf := range t.Leaves {
		values[i] = leaf.Value
	}
	b.crew.each(func(task int) {
		replay := func(s *scored, rows draw) {
			s.unseen.choose(task, len(s.scores[output]), rows)
			for i := range b.routes {
				s.unseen.apply(task, &b.routes[i])
			}
			s.unseen.addValues(task, values, s.scores[output])
		}
		b.bag.addValues(task, values, b.training.scores[output])
		if !inBag.isAll() {
			replay(b.training, inBag.rest())
		}
		if b.validation != nil {
			replay(b.validation, everyRow)
		}
	})
}
