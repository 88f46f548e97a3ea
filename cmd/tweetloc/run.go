package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/tweetloc/tweetloc/internal/job"
)

type configFlag struct {
	Config string `required:"" placeholder:"FILE" help:"The job's config, in TOML."`
}

type runCommand struct {
	configFlag  `embed:""`
	job.Options `embed:""`
}

func (*runCommand) Help() string {
	return `Ingests new dumps, trains and judges models, locates, classifies and links, skipping what is up to date.

Example:

  tweetloc run --config demo/tweetloc.toml`
}

func (c *runCommand) Run(ctx context.Context, out *output) error {
	config, err := job.Load(c.Config)
	if err != nil {
		return err
	}
	record, err := job.Run(ctx, config, c.Options)
	return printRecord(out, record, err)
}

// printRecord prints what a run did, also if it failed.
func printRecord(out *output, record *job.Record, err error) error {
	if record == nil {
		return err
	}
	if out.quiet { // so that cron mails them
		fmt.Fprint(os.Stderr, record.WarningLines())
	}
	return errors.Join(err, out.Print(record))
}
