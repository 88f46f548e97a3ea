package rankers

import (
	"context"

	"github.com/tweetloc/tweetloc/models/ranker"
	"github.com/tweetloc/tweetloc/training/boost"
)

// lambdaMART boosts trees on pairs of rows, each weighted by what swapping it would do to NDCG.
func lambdaMART(ctx context.Context, data boost.Data, validation *boost.Data, settings Settings) (*ranker.Ranker, error) {
	return trainTrees(ctx, data, validation, settings.engine(boost.LambdaMART))
}
