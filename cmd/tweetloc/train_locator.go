package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/training/locators"
)

type trainLocatorCommand struct {
	Tweets string `required:"" placeholder:"DIR" help:"A tweets table; those with a point are learnt from."`
	Out    string `replace:"" required:"" placeholder:"MODEL" help:"The model's folder to write."`
	locators.Settings
}

func (*trainLocatorCommand) Help() string {
	return "Methods: " + strings.Join(locators.Methods(), ", ") + `.

Example:

  tweetloc train locator --tweets tweets --out locator --timezone America/Chicago`
}

func (c *trainLocatorCommand) Run(ctx context.Context, out *output) error {
	if err := c.Check(); err != nil {
		return err
	}
	if err := manifest.CheckOutput(c.Out, manifest.Locator); err != nil {
		return err
	}
	tweets, err := locators.ReadGeotagged(ctx, c.Tweets)
	if err != nil {
		return err
	}
	model, summary, err := locators.Train(ctx, tweets, c.Settings)
	if err != nil {
		return fmt.Errorf("%s: %w", c.Tweets, err)
	}
	if err := model.Manifest.Save(c.Out); err != nil {
		return err
	}
	return out.Print(summary)
}
