package main

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/ranking"
	"github.com/tweetloc/tweetloc/internal/job/pages"
	"github.com/tweetloc/tweetloc/models/ranker"
	"github.com/tweetloc/tweetloc/training/rankers"
	"github.com/tweetloc/tweetloc/training/results"
)

type evaluateRankerCommand struct {
	Data  string `required:"" placeholder:"FILE" help:"LETOR text, or Parquet with query_id, label and numeric features."`
	Test  string `xor:"split" placeholder:"FILE" help:"Queries to judge by (default: the last fifth of --data)."`
	Model string `xor:"split" placeholder:"MODEL" help:"Train nothing, and judge this model, bundle or LightGBM text on all of --data."`
	Out   string `replace:"" placeholder:"DIR" help:"Also write the figures, and those of each query, here as Parquet and JSON, with charts in report.html."`
	rankers.Comparison
}

func (*evaluateRankerCommand) Help() string {
	return `Examples:

  tweetloc evaluate ranker --data pairs.parquet --methods lambdamart,ranknet
  tweetloc evaluate ranker --data fresh.parquet --model ranker`
}

func (c *evaluateRankerCommand) Run(ctx context.Context, out *output) error {
	folder := results.Folder{Dir: c.Out, Kind: "ranker evaluation"}
	check, evaluate := c.Check, c.compare
	if c.Model != "" {
		check, evaluate = c.CheckSaved, c.judge
	}
	if err := cmp.Or(check(), folder.Check()); err != nil {
		return err
	}
	evaluation, err := evaluate(ctx)
	if err != nil {
		return err
	}
	if err := folder.Write(evaluation, evaluation.Tables(), pages.Rankers(evaluation).HTML); err != nil {
		return err
	}
	return out.Print(evaluation)
}

func (c *evaluateRankerCommand) compare(ctx context.Context) (*rankers.Evaluation, error) {
	data, err := queriesOf(ranking.Read(ctx, c.Data))
	if err != nil {
		return nil, err
	}
	var test *rankers.Queries
	if c.Test != "" {
		if test, err = queriesOf(ranking.Read(ctx, c.Test, data.Names...)); err != nil {
			return nil, err
		}
	}
	evaluation, err := rankers.Compare(ctx, *data, test, c.Comparison)
	if err != nil {
		return nil, fmt.Errorf("evaluating on %s: %w", c.Data, err)
	}
	return evaluation, nil
}

func (c *evaluateRankerCommand) judge(ctx context.Context) (*rankers.Evaluation, error) {
	model, err := ranker.Open(c.Model, "")
	if err != nil {
		return nil, err
	}
	if model.Outputs != 1 {
		return nil, fmt.Errorf("%s gives %d scores a row, so it is no ranker", c.Model, model.Outputs)
	}
	began := time.Now()
	scored := model.ScoreRecords(ctx, c.Data, ranking.Records(ctx, c.Data, model.Features, model.Used), table.Relevance)
	queries, err := queriesOf(ranking.ReadRecords(ctx, c.Data, scored, table.Score))
	if err != nil {
		return nil, err
	}
	return rankers.Judge(c.Model, *queries, time.Since(began), c.Comparison)
}
