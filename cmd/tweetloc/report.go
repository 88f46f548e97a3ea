package main

import (
	"cmp"
	"context"

	"github.com/tweetloc/tweetloc/export/report"
	"github.com/tweetloc/tweetloc/internal/job"
	"github.com/tweetloc/tweetloc/internal/job/pages"
	"github.com/tweetloc/tweetloc/internal/usage"
)

type reportCommand struct {
	Config        string `placeholder:"FILE" help:"Report on the folder of the job that has this config."`
	pages.Sources `embed:""`
	Days          int    `placeholder:"N" help:"Show the newest N days that have tweets (default: 56)."`
	Out           string `replace:"" default:"report.html" placeholder:"FILE" help:"The page to write (default: report.html)."`
}

func (*reportCommand) Help() string {
	return `Give --config, or --tweets with whichever of the other tables you have. "run" writes the same page into its own folder.

Examples:

  tweetloc report --config demo/tweetloc.toml --days 7 --out week.html
  tweetloc report --tweets located --model locator --crashes crashes`
}

func (c *reportCommand) Run(ctx context.Context, out *output) error {
	if c.Config == "" && c.Tweets == "" || c.Config != "" && c.Sources != (pages.Sources{}) {
		return usage.Errorf("give either --config, which names all the tables and settings, or --tweets")
	}
	_, zoneErr := usage.Timezone(c.Timezone)
	if err := cmp.Or(zoneErr, c.Check(), report.CheckOutput(c.Out)); err != nil {
		return err
	}
	page, err := c.overview(ctx)
	if err != nil {
		return err
	}
	summary, err := page.Save(c.Out)
	if err != nil {
		return err
	}
	return out.Print(summary)
}

func (c *reportCommand) overview(ctx context.Context) (report.Page, error) {
	if c.Config == "" {
		return pages.Tables(ctx, c.Sources, c.Days)
	}
	config, err := job.Load(c.Config)
	if err != nil {
		return report.Page{}, err
	}
	return job.Overview(ctx, config, c.Days)
}
