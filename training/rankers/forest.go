package rankers

import (
	"cmp"
	"context"

	"github.com/tweetloc/tweetloc/models/ranker"
	"github.com/tweetloc/tweetloc/training/boost"
)

// randomForest averages trees that each predict the label from their own draw of rows and features.
func randomForest(ctx context.Context, data boost.Data, _ *boost.Data, settings Settings) (*ranker.Ranker, error) {
	forest := settings.engine(boost.SquaredError)
	forest.Forest = true
	forest.Leaves = cmp.Or(forest.Leaves, 255)
	forest.RowFraction = cmp.Or(forest.RowFraction, 0.63) // the share of rows in a bootstrap sample
	forest.FeatureFraction = cmp.Or(forest.FeatureFraction, 0.3)
	return trainTrees(ctx, data, nil, forest)
}
