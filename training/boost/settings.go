package boost

import (
	"cmp"
	"math"

	"github.com/tweetloc/tweetloc/internal/usage"
)

// Objective is what training minimises.
type Objective int

// The objectives, with the labels that each takes.
const (
	SquaredError Objective = iota // any finite number
	LogLoss                       // 0 to 1; scores are log-odds
	Multiclass                    // 0, 1, 2 and so on; one score a class, for a softmax
	LambdaMART                    // grades from 0 to 30, in Groups; gains are 2^grade - 1
)

const (
	// maxGrade is the highest relevance label that LambdaMART takes.
	maxGrade = 30
	// maxLeaves bounds the memory of a tree's histograms.
	maxLeaves = 16384
	// unguidedTrees is the number of rounds when neither a count nor validation data is given.
	unguidedTrees = 100
	// patience is how many rounds that are no better it takes to stop early.
	patience = 30
)

// Settings shape training. A zero field takes its default.
type Settings struct {
	Objective Objective
	// Trees is the number of rounds; a multiclass round grows one tree for each class. At zero, training
	// keeps the round that does best on the validation data, or makes 100 rounds if there is none.
	Trees    int
	MaxTrees int // the most rounds when stopping early; default 1000

	Leaves       int     // default 31
	LearningRate float64 // default 0.1
	// MinLeafRows is the least number of rows in a leaf; default 20. As in LightGBM, rows count
	// by their share of the parent's hessian, which is exact for unweighted squared error.
	MinLeafRows     int
	L2              float64 // penalty on leaf values
	RowFraction     float64 // share of the rows drawn for each round; default 1
	FeatureFraction float64 // share of the features drawn for each split; default 1
	Depth           int     // LambdaMART optimises NDCG down to this rank; default 30
	// Forest fits each tree to the labels alone and averages them, instead of boosting. It needs
	// SquaredError and a fraction below 1, and does not stop early.
	Forest bool
	Seed   uint64
}

func (s Settings) withDefaults() Settings {
	s.MaxTrees = cmp.Or(s.MaxTrees, 1000)
	s.Leaves = cmp.Or(s.Leaves, 31)
	s.LearningRate = cmp.Or(s.LearningRate, 0.1)
	s.MinLeafRows = cmp.Or(s.MinLeafRows, 20)
	s.RowFraction = cmp.Or(s.RowFraction, 1)
	s.FeatureFraction = cmp.Or(s.FeatureFraction, 1)
	s.Depth = cmp.Or(s.Depth, 30)
	return s
}

// Check returns a usage error for an impossible setting.
func (s Settings) Check() error {
	s = s.withDefaults()
	for _, limit := range []struct {
		holds bool
		flag  string
		value any
		want  string
	}{
		{min(s.Trees, s.MaxTrees) >= 0, "--trees", min(s.Trees, s.MaxTrees), "above 0"},
		{s.Leaves >= 2 && s.Leaves <= maxLeaves, "--leaves", s.Leaves, "from 2 to 16384"},
		{s.LearningRate > 0 && s.LearningRate <= 1, "--learning-rate", s.LearningRate, "above 0 and at most 1"},
		{s.MinLeafRows > 0, "--min-leaf-rows", s.MinLeafRows, "above 0"},
		{s.L2 >= 0 && !math.IsInf(s.L2, 0), "--l2", s.L2, "0 or more"},
		{s.RowFraction > 0 && s.RowFraction <= 1, "--row-fraction", s.RowFraction, "above 0 and at most 1"},
		{s.FeatureFraction > 0 && s.FeatureFraction <= 1, "--feature-fraction", s.FeatureFraction, "above 0 and at most 1"},
		{s.Depth > 0, "--depth", s.Depth, "above 0"},
	} {
		if !limit.holds {
			return usage.Errorf("%s is %v: it must be %s", limit.flag, limit.value, limit.want)
		}
	}
	return nil
}
