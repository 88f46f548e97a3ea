package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/etl/jsonscan"
	"github.com/tweetloc/tweetloc/etl/source"
	"github.com/tweetloc/tweetloc/internal/job"
)

// clusterCommands are the steps that the PySpark module calls. docs/spark.md says how they fit together.
type clusterCommands struct {
	Drive      driveCommand      `cmd:"" help:"Run the nightly job, asking on stdout for the stages that a cluster does."`
	Select     selectCommand     `cmd:"" help:"Print those of the files named on stdin that a glob stands for, both as JSON."`
	Splittable splittableCommand `cmd:"" help:"Say whether the file whose start is on stdin can be cut between lines."`
	Geotagged  geotaggedCommand  `cmd:"" help:"Select the geotagged tweets from some parts of the tweets table."`
	Answer     answerCommand     `cmd:"" help:"Classify and locate some parts of the tweets table, as the nightly job does."`
	Prune      pruneCommand      `cmd:"" help:"Remove from some located parts the rows whose tweet is gone or has changed."`
	parcelCommands
}

type driveCommand struct {
	configFlag `embed:""`
	Redo       string `placeholder:"DAY" help:"As for run."`
	Promote    bool   `help:"As for run."`
}

func (c *driveCommand) Run(ctx context.Context, out *output) error {
	config, err := job.Load(c.Config)
	if err != nil {
		return err
	}
	record, err := job.Drive(ctx, config, job.Options{Redo: c.Redo, Promote: c.Promote}, job.Cluster{Requests: os.Stdout, Replies: os.Stdin})
	return printRecord(out, record, err)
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

type selectCommand struct {
	Glob string `placeholder:"GLOB" help:"The glob (default: the whole folder)."`
}

func (c *selectCommand) Run() (err error) {
	var names []string
	if err := json.NewDecoder(os.Stdin).Decode(&names); err != nil {
		return err
	}
	if names, err = source.Select(c.Glob, names); err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(names)
}

type taskFlag struct {
	Dir string `required:"" placeholder:"DIR" help:"The task's scratch folder."`
}

type geotaggedCommand struct{ taskFlag }

func (c *geotaggedCommand) Run(ctx context.Context) error { return job.GeotaggedTask(ctx, c.Dir) }

type pruneCommand struct {
	configFlag `embed:""`
	taskFlag   `embed:""`
}

func (c *pruneCommand) Run(ctx context.Context) error {
	config, err := job.Load(c.Config)
	if err != nil {
		return err
	}
	return job.PruneTask(ctx, config, c.Dir)
}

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
	return out.Beside(dataset.Pipe).Print(summary)
}
