// Package rankers trains learning-to-rank models, one method a file, on columns in memory.
package rankers

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/ranker"
	"github.com/tweetloc/tweetloc/training/boost"
)

// Settings shape a ranker. A zero field takes the method's default.
type Settings struct {
	Method          string  `toml:"method" json:"method" placeholder:"NAME" help:"lambdamart (default), mart, random-forest, ranknet, listnet or adarank."`
	Trees           int     `toml:"trees" json:"trees,omitempty" placeholder:"N" help:"Number of trees, or of steps for a method without trees (default: as many as help on held-back queries; 100 for a forest)."`
	Leaves          int     `toml:"leaves" json:"leaves,omitempty" placeholder:"N" help:"Most leaves of a tree (default: 31; 15 on few queries; 255 for a forest)."`
	LearningRate    float64 `toml:"learning_rate" json:"learning_rate,omitempty" placeholder:"R" help:"Weight of each boosted tree (default: 0.1; 0.05 on few queries)."`
	MinLeafRows     int     `toml:"min_leaf_rows" json:"min_leaf_rows,omitempty" placeholder:"N" help:"Least rows in a leaf (default: 20, or an eighth of fewer than 160)."`
	L2              float64 `toml:"l2" json:"l2,omitempty" name:"l2" placeholder:"X" help:"Penalty on leaf values, or on the weights of ranknet and listnet (default: 0)."`
	RowFraction     float64 `toml:"row_fraction" json:"row_fraction,omitempty" placeholder:"F" help:"Share of the rows drawn for each tree (default: 1; 0.63 for a forest)."`
	FeatureFraction float64 `toml:"feature_fraction" json:"feature_fraction,omitempty" placeholder:"F" help:"Share of the features drawn for each split (default: 1; 0.3 for a forest)."`
	Depth           int     `toml:"depth" json:"depth,omitempty" placeholder:"K" help:"Optimise NDCG down to this rank (default: 30)."`
	Seed            uint64  `toml:"seed" json:"seed" placeholder:"N" help:"Seed of the random draws."`
}

// method trains one kind of ranker. Validation may be nil.
type method func(ctx context.Context, data boost.Data, validation *boost.Data, settings Settings) (*ranker.Ranker, error)

const defaultMethod = "lambdamart"

var methods = map[string]method{
	defaultMethod:   lambdaMART,
	"mart":          mart,
	"random-forest": randomForest,
	"ranknet":       rankNet,
	"listnet":       listNet,
	"adarank":       adaRank,
}

func methodNames() []string { return slices.Sorted(maps.Keys(methods)) }

func (s Settings) method() string { return cmp.Or(s.Method, defaultMethod) }

func (s Settings) depth() int { return cmp.Or(s.Depth, 30) }

// Check returns a usage error for an unknown method or an impossible setting.
func (s Settings) Check() error {
	if methods[s.method()] == nil {
		return usage.Errorf("--method is %q: it must be one of %s", s.Method, strings.Join(methodNames(), ", "))
	}
	return s.engine(boost.LambdaMART).Check()
}

// CheckEffect refuses a flag that the method would ignore.
func (s Settings) CheckEffect() error { return s.checkEffect(s.method()) }

func (s Settings) checkEffect(chosen ...string) error {
	trees := []string{"lambdamart", "mart", "random-forest"}
	return cmp.Or(
		usage.NeedsMethod("--leaves", s.Leaves != 0, chosen, trees...),
		usage.NeedsMethod("--min-leaf-rows", s.MinLeafRows != 0, chosen, trees...),
		usage.NeedsMethod("--row-fraction", s.RowFraction != 0, chosen, trees...),
		usage.NeedsMethod("--feature-fraction", s.FeatureFraction != 0, chosen, trees...),
		usage.NeedsMethod("--learning-rate", s.LearningRate != 0, chosen, "lambdamart", "mart"),
		usage.NeedsMethod("--l2", s.L2 != 0, chosen, append(trees, "ranknet", "listnet")...),
		usage.NeedsMethod("--depth", s.Depth != 0, chosen, "lambdamart", "ranknet", "listnet", "adarank"),
	)
}

func (s Settings) engine(objective boost.Objective) boost.Settings {
	return boost.Settings{
		Objective: objective, Trees: s.Trees, Leaves: s.Leaves, LearningRate: s.LearningRate, MinLeafRows: s.MinLeafRows,
		L2: s.L2, RowFraction: s.RowFraction, FeatureFraction: s.FeatureFraction, Depth: s.depth(), Seed: s.Seed,
	}
}

// errNothingToRank means that within each query all rows have the same label.
var errNothingToRank = errors.New("no query has two rows with different labels, so there is no order to learn")

// Train fits a ranker to data, which needs Groups. Validation, which may be nil, serves to stop early.
func Train(ctx context.Context, data boost.Data, validation *boost.Data, settings Settings) (*ranker.Ranker, error) {
	if err := cmp.Or(settings.Check(), data.Check(boost.LambdaMART)); err != nil {
		return nil, err
	}
	if !data.HasOrder() {
		return nil, errNothingToRank
	}
	if validation != nil && !validation.HasOrder() {
		validation = nil
	}
	return methods[settings.method()](ctx, data, validation, settings)
}

func trainTrees(ctx context.Context, data boost.Data, validation *boost.Data, settings boost.Settings) (*ranker.Ranker, error) {
	// The usual 20 rows a leaf would allow a small file no split.
	settings.MinLeafRows = cmp.Or(settings.MinLeafRows, max(1, min(20, len(data.Labels)/8)))
	ensemble, err := boost.Train(ctx, data, validation, settings)
	if err != nil {
		return nil, err
	}
	return ranker.FromEnsemble(ensemble), nil
}
