package main

import (
	"context"

	"github.com/tweetloc/tweetloc/models/link"
)

type linkCommand struct {
	Tweets        string `required:"" help:"A classified and located table, or - for an Arrow stream." placeholder:"DIR"`
	Crashes       string `required:"" help:"A crashes table." placeholder:"DIR"`
	Out           string `replace:"" required:"" stream:"" help:"The links table to write, or - for an Arrow stream." placeholder:"DIR"`
	Events        string `replace:"" help:"Also group the incident tweets into events, and write their table here." placeholder:"DIR"`
	link.Settings `embed:""`
}

func (linkCommand) Help() string {
	return `Pairs each incident tweet with every crash that is near in space and time.

Example:

  tweetloc link --tweets located --crashes crashes --out links --events incidents`
}

func (c linkCommand) Run(ctx context.Context, out *output) error {
	summary, err := link.Tables(ctx, link.Paths{Tweets: c.Tweets, Crashes: c.Crashes, Links: c.Out, Events: c.Events}, c.Settings)
	if err != nil {
		return err
	}
	return out.Beside(c.Out).Beside(c.Events).Print(summary)
}
