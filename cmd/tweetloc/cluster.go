package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/tweetloc/tweetloc/etl"
	"github.com/tweetloc/tweetloc/etl/jsonscan"
	"github.com/tweetloc/tweetloc/internal/job"
)

// clusterCommands are the steps that the PySpark module calls. docs/spark.md says how they fit together.
type clusterCommands struct {
	Drive      driveCommand      `cmd:"" help:"Run the nightly job, asking on stdout for the stages that a cluster does."`
	Splittable splittableCommand `cmd:"" help:"Say whether the file whose start is on stdin can be cut between lines."`
	Settle     settleCommand     `cmd:"" help:"Remove the repeats from a stream of tweets, and apply its notices."`
	Store      storeCommand      `cmd:"" help:"Write a settled stream as parts of the tweets and geotagged tables."`
	Answer     answerCommand     `cmd:"" help:"Classify and locate some parts of the tweets table, as the nightly job does."`
}

type driveCommand struct {
	configFlag `embed:""`
	Tables     string `placeholder:"URI" help:"Where the cluster keeps its tables, if not in the job's folder."`
	Redo       string `placeholder:"DAY" help:"As for run."`
	Promote    bool   `help:"As for run."`
}

func (c *driveCommand) Run(ctx context.Context, out *output) error {
	config, err := job.Load(c.Config)
	if err != nil {
		return err
	}
	record, err := job.Drive(ctx, config, job.Options{Redo: c.Redo, Promote: c.Promote}, job.Cluster{Requests: os.Stdout, Replies: os.Stdin, Tables: c.Tables})
	if err != nil {
		return err
	}
	return out.Print(record)
}

type splittableCommand struct{}

func (splittableCommand) Run() error {
	head, err := io.ReadAll(io.LimitReader(os.Stdin, jsonscan.MaxRecordBytes))
	if err != nil {
		return err
	}
	_, err = fmt.Println(jsonscan.IsLines(string(head)))
	return err
}

type settleCommand struct{}

func (settleCommand) Run(ctx context.Context) error {
	outcome, err := etl.SettleTweets(ctx, os.Stdin, os.Stdout)
	if err != nil {
		return err
	}
	return json.NewEncoder(os.Stderr).Encode(outcome)
}

type taskFlag struct {
	Dir string `required:"" placeholder:"DIR" help:"The task's scratch folder."`
}

type storeCommand struct{ taskFlag }

func (c *storeCommand) Run(ctx context.Context) error { return job.StoreTask(ctx, os.Stdin, c.Dir) }

type answerCommand struct {
	configFlag `embed:""`
	taskFlag   `embed:""`
	Locator    string `required:"" placeholder:"MODEL" help:"The locator's folder."`
	Classifier string `placeholder:"MODEL" help:"The classifier's folder, if the config has labels."`
}

func (c *answerCommand) Run(ctx context.Context, out *output) error {
	config, err := job.Load(c.Config)
	if err != nil {
		return err
	}
	summary, err := job.LocateTask(ctx, config, c.Dir, c.Locator, c.Classifier)
	if err != nil {
		return err
	}
	return out.Beside("-").Print(summary)
}
