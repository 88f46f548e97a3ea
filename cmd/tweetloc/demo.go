package main

import (
	"context"

	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/internal/job"
)

type demoCommand struct {
	Out             string `default:"demo" placeholder:"DIR" help:"The folder for the dumps, the config and the results (default: demo)."`
	DumpsOnly       bool   `help:"Write the dumps and the config, and run nothing."`
	sample.Settings `embed:""`
}

func (*demoCommand) Help() string {
	return `Example:

  tweetloc demo --out demo`
}

func (c *demoCommand) Run(ctx context.Context, out *output) error {
	summary, err := job.Demo(ctx, c.Out, c.Settings, c.DumpsOnly)
	if err != nil {
		return err
	}
	return out.Print(summary)
}
