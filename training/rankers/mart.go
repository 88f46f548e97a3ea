package rankers

import (
	"context"

	"github.com/tweetloc/tweetloc/models/ranker"
	"github.com/tweetloc/tweetloc/training/boost"
)

// mart boosts trees that predict each row's label, by squared error.
func mart(ctx context.Context, data boost.Data, validation *boost.Data, settings Settings) (*ranker.Ranker, error) {
	return trainTrees(ctx, data, validation, settings.engine(boost.SquaredError))
}
