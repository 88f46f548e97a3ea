package main

import "github.com/tweetloc/tweetloc/internal/job"

type modelsListCommand struct {
	configFlag `embed:""`
}

func (*modelsListCommand) Help() string {
	return `Example:

  tweetloc models list --config demo/tweetloc.toml`
}

func (c *modelsListCommand) Run(out *output) error {
	config, err := job.Load(c.Config)
	if err != nil {
		return err
	}
	listing, err := job.List(config)
	if err != nil {
		return err
	}
	return out.Print(listing)
}
