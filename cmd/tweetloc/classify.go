package main

import (
	"context"

	"github.com/tweetloc/tweetloc/models/classifier"
)

type classifyCommand struct {
	Model              string `required:"" help:"A classifier's folder." placeholder:"MODEL"`
	Tweets             string `required:"" help:"A tweets or located table, or - for an Arrow stream." placeholder:"DIR"`
	Out                string `replace:"" required:"" stream:"" help:"The classified table to write, or - for an Arrow stream." placeholder:"DIR"`
	classifier.Options `embed:""`
}

func (classifyCommand) Help() string {
	return `Copies every tweet, adding its label and the probability that the label is right. Retweets and blank texts get none.

Example:

  tweetloc classify --model classifier --tweets tweets --out classified`
}

func (c classifyCommand) Run(ctx context.Context, out *output) error {
	model, err := classifier.Open(c.Model, c.Options)
	if err != nil {
		return err
	}
	summary, err := model.ClassifyTable(ctx, c.Tweets, c.Out)
	if err != nil {
		return err
	}
	return out.Beside(c.Out).Print(summary)
}
