package main

import (
	"context"

	"github.com/tweetloc/tweetloc/models/locator"
)

type locateCommand struct {
	Model  string `required:"" placeholder:"MODEL" help:"A locator's folder."`
	Tweets string `required:"" placeholder:"DIR" help:"A tweets table, or - for an Arrow stream."`
	Out    string `replace:"" required:"" stream:"" placeholder:"DIR" help:"The located table to write, or - for an Arrow stream."`
	locator.Options
}

func (*locateCommand) Help() string {
	return `Copies every tweet but for its author, adding a point, its source and a confidence. Retweets and unsure guesses get no point.

Example:

  tweetloc locate --model locator --tweets tweets --out located --min-confidence 0.8`
}

func (c *locateCommand) Run(ctx context.Context, out *output) error {
	model, err := locator.Open(c.Model, c.Options)
	if err != nil {
		return err
	}
	summary, err := model.LocateTable(ctx, c.Tweets, c.Out)
	if err != nil {
		return err
	}
	return out.Beside(c.Out).Print(summary)
}
