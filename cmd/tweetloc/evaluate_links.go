package main

import (
	"context"

	"github.com/tweetloc/tweetloc/training/links"
	"github.com/tweetloc/tweetloc/training/results"
)

type evaluateLinksCommand struct {
	Tweets         []string `required:"" sep:"none" help:"A classified and located table. Repeat it to compare locators." placeholder:"DIR"`
	Crashes        string   `required:"" help:"The crashes table." placeholder:"DIR"`
	Out            string   `help:"Also write the figures for every minute here, as Parquet and JSON." placeholder:"DIR"`
	links.Settings `embed:""`
}

func (evaluateLinksCommand) Help() string {
	return `Gives the share of incident tweets that follow a nearby crash (accuracy) and the share of crashes that such a tweet follows (detection rate), for 1 to 30 minutes. Beside each stands what chance gives when the crashes are moved to other days.

Example:

  tweetloc evaluate links --tweets out/located --crashes out/crashes --timezone America/Chicago`
}

func (c evaluateLinksCommand) Run(ctx context.Context, out *output) error {
	folder := results.Folder{Dir: c.Out, Kind: "links evaluation"}
	if err := folder.Check(); err != nil {
		return err
	}
	evaluation, err := links.Evaluate(ctx, c.Tweets, c.Crashes, c.Settings)
	if err != nil {
		return err
	}
	if err := folder.Write(evaluation, evaluation.Tables()); err != nil {
		return err
	}
	return out.Print(evaluation)
}
