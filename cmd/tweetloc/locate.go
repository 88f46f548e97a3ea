package main

import (
	"context"

	"github.com/tweetloc/tweetloc/models/locator"
)

type locateCommand struct {
	Model  string `required:"" placeholder:"MODEL" help:"A locator's folder."`
	Tweets string `required:"" placeholder:"DIR" help:"A tweets or classified table, or - for an Arrow stream."`
	Out    string `replace:"" required:"" stream:"" placeholder:"DIR" help:"The located table to write, or - for an Arrow stream."`
	Label  string `default:"crash" placeholder:"LABEL" help:"In a classified table, locate tweets with this label without their author's history (default: crash)."`
	locator.Options
}

func (*locateCommand) Help() string {
	return `Copies every tweet but for its author, adding a point, its source and a confidence. Retweets and unsure guesses get no point.
Classify first if you seek incidents: an author's history would put the crash at their home.

Example:

  tweetloc locate --model locator --tweets tweets --out located --min-confidence 0.8`
}

func (c *locateCommand) Run(ctx context.Context, out *output) error {
	model, err := locator.Open(c.Model, c.Options)
	if err != nil {
		return err
	}
	summary, err := model.LocateTable(ctx, c.Tweets, c.Out, c.Label)
	if err != nil {
		return err
	}
	return out.Beside(c.Out).Print(summary)
}
