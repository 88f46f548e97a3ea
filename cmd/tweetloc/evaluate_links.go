package main

import (
	"context"

	"github.com/tweetloc/tweetloc/internal/job/pages"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/training/links"
	"github.com/tweetloc/tweetloc/training/results"
	"github.com/tweetloc/tweetloc/training/study"
)

type evaluateLinksCommand struct {
	Tweets         []string `required:"" sep:"none" help:"A classified and located table. Repeat it to compare locators." placeholder:"DIR"`
	Crashes        string   `required:"" help:"A crashes table." placeholder:"DIR"`
	Study          string   `help:"chapter6: train the thesis's six locators on the earlier tweets of one classified table, and compare them on the rest." placeholder:"NAME"`
	Out            string   `replace:"" help:"Also write the figures for every minute here, as Parquet and JSON, with charts in report.html." placeholder:"DIR"`
	links.Settings `embed:""`
}

func (evaluateLinksCommand) Help() string {
	return `Gives the share of incident tweets that follow a nearby crash (accuracy) and the share of crashes that such a tweet follows (detection rate), for 1 to 30 minutes. Beside each stands what chance gives when the crashes are moved to other days.

Example:

  tweetloc evaluate links --tweets located --crashes crashes --timezone America/Chicago`
}

func (c evaluateLinksCommand) Run(ctx context.Context, out *output) error {
	folder := results.Folder{Dir: c.Out, Kind: "links evaluation"}
	if err := folder.Check(); err != nil {
		return err
	}
	evaluation, err := c.evaluate(ctx)
	if err != nil {
		return err
	}
	if err := folder.Write(evaluation, evaluation.Tables(), pages.Links(evaluation).HTML); err != nil {
		return err
	}
	return out.Print(evaluation)
}

func (c evaluateLinksCommand) evaluate(ctx context.Context) (links.Evaluation, error) {
	switch {
	case c.Study == "":
		return links.Evaluate(ctx, c.Tweets, c.Crashes, c.Settings)
	case c.Study != "chapter6" || len(c.Tweets) > 1:
		return links.Evaluation{}, usage.Errorf("the only --study is chapter6, and it takes one --tweets table")
	}
	return links.CompareLocators(ctx, c.Tweets[0], c.Crashes, study.Chapter6(), c.Settings)
}
