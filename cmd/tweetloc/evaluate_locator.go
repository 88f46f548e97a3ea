package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tweetloc/tweetloc/internal/job/pages"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/training/locators"
	"github.com/tweetloc/tweetloc/training/study"
)

type evaluateLocatorCommand struct {
	Tweets string `required:"" placeholder:"DIR" help:"A tweets table; those with a point are used."`
	Model  string `placeholder:"MODEL" help:"Train nothing, and judge this model on the tweets that are newer than its own."`
	Out    string `replace:"" placeholder:"DIR" help:"Also write the figures, curves and each tweet's errors here, as Parquet and JSON, with charts in report.html."`
	study.Settings
}

func (*evaluateLocatorCommand) Help() string {
	return `Examples:

  tweetloc evaluate locator --tweets tweets --methods "places,l2geo,l2geo --vote 13"
  tweetloc evaluate locator --tweets tweets --study chapter3 --out chapter3
  tweetloc evaluate locator --tweets fresh --model locator`
}

func (c *evaluateLocatorCommand) Run(ctx context.Context, out *output) error {
	folder := study.Folder(c.Out)
	if err := cmp.Or(c.Check(c.Model != ""), folder.Check()); err != nil {
		return err
	}
	var model *locator.Model
	var err error
	if c.Model != "" {
		if model, err = locator.Open(c.Model, locator.Options{}); err != nil {
			return err
		}
	}
	tweets, err := locators.ReadGeotagged(ctx, c.Tweets)
	if err != nil {
		return err
	}
	var found *study.Results
	if model != nil {
		found, err = study.Judge(c.Model, model, tweets, c.Settings)
	} else {
		found, err = study.Run(ctx, tweets, c.Settings)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", c.Tweets, err)
	}
	if err := folder.Write(found, found.Tables(), pages.Locators(found).HTML); err != nil {
		return err
	}
	return out.Print(found)
}
