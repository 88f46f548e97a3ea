package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tweetloc/tweetloc/etl/ranking"
	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/training/boost"
	"github.com/tweetloc/tweetloc/training/rankers"
)

type trainRankerCommand struct {
	Data       string `required:"" placeholder:"FILE" help:"LETOR text, Parquet with query_id, label and numeric features, or - for an Arrow stream."`
	Out        string `replace:"" required:"" placeholder:"MODEL" help:"The model's folder to write."`
	Validation string `placeholder:"FILE" help:"Queries to stop early on and to judge by (default: the last fifth of --data, unless --trees is given)."`
	rankers.Settings
}

func (*trainRankerCommand) Help() string {
	return `Example:

  tweetloc train ranker --data pairs.parquet --out ranker --leaves 63`
}

func (c *trainRankerCommand) Run(ctx context.Context, out *output) error {
	if err := cmp.Or(c.Check(), c.CheckEffect(), manifest.CheckOutput(c.Out, manifest.Ranker)); err != nil {
		return err
	}
	data, err := queriesOf(ranking.Read(ctx, c.Data))
	if err != nil {
		return err
	}
	var validation *boost.Data
	if c.Validation != "" {
		queries, err := queriesOf(ranking.Read(ctx, c.Validation, data.Names...))
		if err != nil {
			return err
		}
		validation = &queries.Data
	}
	summary, err := rankers.TrainModel(ctx, data.Data, validation, c.Settings, c.Out)
	if err != nil {
		return fmt.Errorf("training on %s: %w", c.Data, err)
	}
	return out.Print(summary)
}

func queriesOf(set *ranking.Set, err error) (*rankers.Queries, error) {
	if err != nil {
		return nil, err
	}
	return &rankers.Queries{Names: set.Names, Columns: set.Columns, Labels: set.Labels, Groups: set.Groups, IDs: set.IDs}, nil
}
