package locators

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/training/linear"
	"github.com/tweetloc/tweetloc/training/partition"
	"github.com/tweetloc/tweetloc/training/wordmerge"
)

const (
	// Training keeps 4 bytes for each tweet and leaf, and 64 for each weight.
	maxTweetsTimesLeaves = 1 << 29
	maxLeafWeights       = 1 << 24
	maxLeaves            = 2048
)

// leafRegression did best on GeoText for new and known authors together. Converging further gained nothing.
var leafRegression = linear.Settings{C: 5, Tolerance: 0.01}

// cautions are what the tuning chooses among. None is 0: the newest tweets are mostly by known authors,
// whose habits of speech earn the classifier more trust than it deserves with strangers.
var cautions = []float32{0.2, 0.4, 0.6, 0.8}

// QuadtreeSettings shape the method quadtree.
type QuadtreeSettings struct {
	Bucket        int     `toml:"bucket" json:"bucket,omitempty" placeholder:"N" help:"quadtree: the most tweets in a leaf (default: a 32nd of all)."`
	Grid          string  `toml:"grid" json:"grid,omitempty" placeholder:"NAME" help:"quadtree: divide the map by quadtree (default), kd-tree or uniform."`
	Classifier    string  `toml:"classifier" json:"classifier,omitempty" placeholder:"NAME" help:"quadtree: logistic (default) or bayes."`
	Balanced      bool    `toml:"balanced" json:"balanced,omitempty" help:"quadtree: give every leaf the same weight in training, as the paper does."`
	LikeliestLeaf bool    `toml:"likeliest_leaf" json:"likeliest_leaf,omitempty" help:"quadtree: answer with the likeliest leaf's median, as the paper does, and not with the likeliest region."`
	MergeWords    bool    `toml:"merge_words" json:"merge_words,omitempty" help:"quadtree: fold words into commoner ones that are used and spelt alike."`
	MergeCosine   float64 `toml:"merge_cosine" json:"merge_cosine,omitempty" placeholder:"X" help:"quadtree: merge words whose CBOW vectors have this cosine (default: tuned)."`
	MergeJaccard  float64 `toml:"merge_jaccard" json:"merge_jaccard,omitempty" placeholder:"X" help:"quadtree: and whose character trigrams have this Jaccard index (default: tuned)."`
}

func (s QuadtreeSettings) check() error {
	switch {
	case s.Bucket < 0:
		return usage.Errorf("--bucket cannot be negative")
	case s.Grid != "" && !slices.Contains(partition.Grids, partition.Grid(s.Grid)):
		return usage.Errorf("--grid is %q: it must be quadtree, kd-tree or uniform", s.Grid)
	case !slices.Contains([]string{"", "logistic", "bayes"}, s.Classifier):
		return usage.Errorf("--classifier is %q: it must be logistic or bayes", s.Classifier)
	case !(s.MergeCosine >= 0 && s.MergeCosine <= 1 && s.MergeJaccard >= 0 && s.MergeJaccard <= 1):
		return usage.Errorf("--merge-cosine and --merge-jaccard must be from 0 to 1")
	}
	return nil
}

// DefaultBucket returns the most tweets in a quadtree's leaf, when there are so many in all.
func DefaultBucket(tweets int) int { return max(20, tweets/32) }

// thresholds returns those to choose among, the strictest first, or none if words are not to be merged.
func (s QuadtreeSettings) thresholds() (all []wordmerge.Thresholds) {
	if !s.MergeWords && s.MergeCosine == 0 && s.MergeJaccard == 0 {
		return nil
	}
	for _, jaccard := range []float64{0.7, 0.5, 0.3} {
		for _, cosine := range []float64{0.9, 0.7, 0.5} {
			if next := (wordmerge.Thresholds{Cosine: cmp.Or(s.MergeCosine, cosine), Jaccard: cmp.Or(s.MergeJaccard, jaccard)}); !slices.Contains(all, next) {
				all = append(all, next)
			}
		}
	}
	return all
}

func fitQuadtree(ctx context.Context, task *fitting) (locator.Method, error) {
	choices, radiusKm := task.thresholds(), task.RadiusKm
	// The distance breaks ties, as within a city, where every guess is right.
	wrong := func(guess, truth geo.Point) float64 {
		km := geo.Km(guess, truth)
		return min(1, math.Floor(km/radiusKm)) + km*1e-9
	}
	examples, err := newLeafExamples(ctx, task.past, choices, task.Seed)
	if err != nil {
		return nil, err
	}
	var merging wordmerge.Thresholds
	if len(choices) > 0 {
		merging = choices[0]
	}
	if len(choices) > 1 {
		coarse := task.Settings // with few leaves, trying them all takes as long as one real fit
		coarse.Bucket = max(task.Bucket, len(examples.points)/4)
		merging, _, err = bestOf(ctx, task, choices, wrong, func(merging wordmerge.Thresholds) (locator.Method, error) {
			return examples.fit(ctx, coarse, merging)
		})
		if err != nil {
			return nil, err
		}
	}
	fitted, err := examples.fit(ctx, task.Settings, merging)
	if err != nil || task.LikeliestLeaf {
		return fitted, err
	}
	_, method, err := bestOf(ctx, task, cautions, wrong, func(caution float32) (locator.Method, error) {
		cautious := *fitted
		cautious.Caution = caution
		return &cautious, nil
	})
	return method, err
}

// refitQuadtree fits anew with what was tuned, since a classifier has no index to extend.
func refitQuadtree(ctx context.Context, task *fitting, tuned *locator.Model) (locator.Method, error) {
	old, settings := tuned.Method.(*locator.Quadtree), task.Settings
	settings.MergeCosine, settings.MergeJaccard = old.MergeCosine, old.MergeJaccard
	examples, err := newLeafExamples(ctx, task.past, settings.thresholds(), settings.Seed)
	if err != nil {
		return nil, err
	}
	fitted, err := examples.fit(ctx, settings, wordmerge.Thresholds{Cosine: old.MergeCosine, Jaccard: old.MergeJaccard})
	if err != nil {
		return nil, err
	}
	fitted.Caution = old.Caution
	return fitted, nil
}

// fit divides the map and trains the classifier.
func (e *leafExamples) fit(ctx context.Context, settings Settings, merging wordmerge.Thresholds) (*locator.Quadtree, error) {
	bucket := cmp.Or(settings.Bucket, DefaultBucket(len(e.points)))
	leaves := partition.Divide(e.points, partition.Grid(settings.Grid), bucket)
	if most := min(maxLeaves, maxTweetsTimesLeaves/len(e.points)); len(leaves) > most {
		return nil, usage.Errorf("a bucket of %d makes %d leaves, and %d tweets allow %d: raise --bucket", bucket, len(leaves), len(e.points), most)
	}
	q := &locator.Quadtree{MergeCosine: merging.Cosine, MergeJaccard: merging.Jaccard}
	for _, leaf := range leaves {
		q.Points, q.Shares = append(q.Points, leaf.Median(e.points).Rounded()), append(q.Shares, float32(len(leaf))/float32(len(e.points)))
	}
	if !settings.LikeliestLeaf {
		q.Points = append(q.Points, locator.Hubs(e.points, settings.RadiusKm)...)
	}
	q.Cover = e.cover(q.Points, leaves, settings.RadiusKm)
	data, bayes := linear.Data{Labels: partition.Labels(leaves, len(e.points)), Classes: len(leaves)}, settings.Classifier == "bayes"
	q.Terms, data.Vectors = e.vectors(merging, maxLeafWeights/len(leaves), !bayes)
	if settings.Balanced {
		for _, label := range data.Labels {
			data.Weights = append(data.Weights, float32(len(e.points))/float32(len(leaves)*len(leaves[label])))
		}
	}
	var err error
	if bayes {
		q.Linear, err = linear.Bayes(data, cmp.Or(settings.Smoothing, 1))
	} else {
		q.Linear, err = linear.Logistic(ctx, data, leafRegression)
	}
	return q, err
}

// cover returns, for each answer and leaf, the share of the leaf's tweets within the radius.
func (e *leafExamples) cover(answers []geo.Point, leaves []partition.Leaf, radiusKm float64) []float32 {
	shares, targets := make([]float32, len(answers)*len(leaves)), make([]cell.Vector, len(answers))
	for i, answer := range answers {
		targets[i] = cell.VectorOf(answer)
	}
	neighbours := cell.NewNeighbours(targets, radiusKm)
	parallel.For(len(leaves), func(_, leaf int) {
		near := make([]int, len(answers))
		for _, i := range leaves[leaf] {
			for answer := range neighbours.Around(cell.VectorOf(e.points[i])) {
				near[answer]++
			}
		}
		for answer, tweets := range near {
			shares[answer*len(leaves)+leaf] = float32(tweets) / float32(len(leaves[leaf]))
		}
	})
	return shares
}
