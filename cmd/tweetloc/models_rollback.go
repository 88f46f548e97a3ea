package main

import (
	"context"

	"github.com/tweetloc/tweetloc/internal/job"
)

type modelsRollbackCommand struct {
	Kind       string `arg:"" optional:"" enum:"locator,classifier" default:"locator" help:"locator (default) or classifier."`
	configFlag `embed:""`
	To         int `placeholder:"VERSION" help:"The version to make live (default: the one before the live one)."`
}

func (*modelsRollbackCommand) Help() string {
	return `Rows that are already located keep their answers until run --redo asks for new ones.

Example:

  tweetloc models rollback locator --config demo/tweetloc.toml --to 1`
}

func (c *modelsRollbackCommand) Run(ctx context.Context, out *output) error {
	config, err := job.Load(c.Config)
	if err != nil {
		return err
	}
	listing, err := job.Rollback(ctx, config, c.Kind, c.To)
	if err != nil {
		return err
	}
	return out.Print(listing)
}
