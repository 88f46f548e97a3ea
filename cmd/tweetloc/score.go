package main

import (
	"context"

	"github.com/tweetloc/tweetloc/etl/ranking"
	"github.com/tweetloc/tweetloc/models/ranker"
)

type scoreCommand struct {
	Model  string `required:"" placeholder:"MODEL" help:"A model folder, an export bundle, or a file of LightGBM text."`
	Data   string `required:"" placeholder:"FILE" help:"LETOR text, Parquet with a column for each feature, or - for an Arrow stream."`
	Out    string `replace:"" required:"" stream:"" placeholder:"FILE" help:"The Parquet file to write, with the id columns and raw scores, or - for an Arrow stream."`
	Scorer string `default:"native" enum:"native,leaves" placeholder:"NAME" help:"What scores the trees: native (default) or leaves."`
}

func (*scoreCommand) Help() string {
	return `Example:

  tweetloc score --model ranker --data pairs.parquet --out scores.parquet`
}

func (c *scoreCommand) Run(ctx context.Context, out *output) error {
	model, err := ranker.Open(c.Model, c.Scorer)
	if err != nil {
		return err
	}
	summary, err := model.WriteScores(ctx, c.Data, ranking.Records(ctx, c.Data, model.Features, model.Used), c.Out)
	if err != nil {
		return err
	}
	return out.Beside(c.Out).Print(summary)
}
