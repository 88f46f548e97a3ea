package main

import (
	"context"
	"encoding/json"
	"os"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/etl"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/merge"
	"github.com/tweetloc/tweetloc/internal/job"
	"github.com/tweetloc/tweetloc/internal/usage"
)

// parcelCommands are the steps of an ingest on a cluster. They pass on the parcels that package merge describes, by stdin and stdout.
type parcelCommands struct {
	Deal      dealCommand      `cmd:"" help:"Divide the tweets and notices of a dump into shares."`
	Misread   misreadCommand   `cmd:"" help:"Divide likewise the tweets that earlier settings made of it, which are to be replaced."`
	Gather    gatherCommand    `cmd:"" help:"Sum up which ids the new tweets and notices name."`
	Concerned concernedCommand `cmd:"" help:"Name the parts on record that hold such ids."`
	Recall    recallCommand    `cmd:"" help:"Divide the rows and notices on record that have such ids into shares."`
	Relay     relayCommand     `cmd:"" help:"Pass deletes on to the shares that hold retweets."`
	Settle    settleCommand    `cmd:"" help:"Remove the repeats from a share, and apply its notices."`
	Store     storeCommand     `cmd:"" help:"Write settled tweets as parts of the tweets and geotagged tables."`
	Rows      rowsCommand      `cmd:"" help:"Write settled tweets as an Arrow stream."`
}

type sharesFlag struct {
	Shares int `required:"" placeholder:"N" help:"The number of shares."`
}

func (f sharesFlag) Validate() error {
	if f.Shares < 1 {
		return usage.Errorf("--shares must be at least 1")
	}
	return nil
}

type firstFlag struct {
	First *int `required:"" placeholder:"N" help:"The number of the folder's first part."`
}

type dealCommand struct {
	sharesFlag
	Number *int `required:"" placeholder:"N" help:"The dump's place among the inputs."`
	intake.Settings
}

func (c *dealCommand) Run(ctx context.Context, out *output) error {
	collectLessOften()
	summary, err := etl.DealTweets(ctx, dataset.Pipe, *c.Number, c.Settings, merge.NewDealer(os.Stdout, c.Shares))
	if err != nil {
		return err
	}
	return out.Beside(dataset.Pipe).Print(summary)
}

type misreadCommand struct {
	sharesFlag
	intake.Settings
}

func (c *misreadCommand) Run(ctx context.Context) error {
	collectLessOften()
	return etl.DealMisread(ctx, dataset.Pipe, c.Settings, merge.NewDealer(os.Stdout, c.Shares))
}

type gatherCommand struct{}

func (gatherCommand) Run(ctx context.Context) error {
	interest, err := merge.ReadInterest(ctx, os.Stdin)
	if err != nil {
		return err
	}
	return interest.Gather(os.Stdout)
}

type concernedCommand struct{ taskFlag }

func (c *concernedCommand) Run(ctx context.Context) error {
	interest, err := merge.ReadInterest(ctx, os.Stdin)
	if err != nil {
		return err
	}
	parts, err := interest.Concerned(ctx, c.Dir)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(parts)
}

type recallCommand struct {
	taskFlag
	sharesFlag
	firstFlag
}

func (c *recallCommand) Run(ctx context.Context) error {
	interest, err := merge.ReadInterest(ctx, os.Stdin)
	if err != nil {
		return err
	}
	return interest.Recall(ctx, c.Dir, *c.First, merge.NewDealer(os.Stdout, c.Shares))
}

type relayCommand struct{}

func (relayCommand) Run(ctx context.Context) error {
	return merge.Relay(ctx, os.Stdin, os.Stdout, os.TempDir())
}

type settleCommand struct {
	taskFlag
	sharesFlag
	Number *int `required:"" placeholder:"N" help:"Which share this is."`
}

func (c *settleCommand) Run(ctx context.Context, out *output) error {
	collectLessOften()
	summary, err := etl.SettleTweets(ctx, os.Stdin, os.Stdout, *c.Number, c.Shares, c.Dir)
	if err != nil {
		return err
	}
	return out.Beside(dataset.Pipe).Print(summary)
}

type storeCommand struct {
	taskFlag
	firstFlag
}

func (c *storeCommand) Run(ctx context.Context) error {
	collectLessOften()
	return job.StoreTask(ctx, os.Stdin, c.Dir, *c.First)
}

type rowsCommand struct{}

func (rowsCommand) Run(ctx context.Context) error {
	_, err := dataset.WriteStream(os.Stdout, merge.AddedRows(ctx, os.Stdin))
	return err
}
