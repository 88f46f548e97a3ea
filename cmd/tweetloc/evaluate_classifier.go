package main

import (
	"context"

	"github.com/tweetloc/tweetloc/internal/job/pages"
	"github.com/tweetloc/tweetloc/training/classifiers"
	"github.com/tweetloc/tweetloc/training/results"
)

type evaluateClassifierCommand struct {
	labelFiles
	Out string `replace:"" placeholder:"DIR" help:"Also write the figures and each answer here, as Parquet and JSON, with charts in report.html."`
	classifiers.Study
}

func (evaluateClassifierCommand) Help() string {
	return `Trains and tests each method on the same splits, which never part the copies of a text. With --model, judges a saved classifier instead.

Example:

  tweetloc evaluate classifier --labels cities/*.csv --split files --methods forest,stacked`
}

func (c evaluateClassifierCommand) Run(ctx context.Context, out *output) error {
	folder := results.Folder{Dir: c.Out, Kind: "classifier evaluation"}
	if err := folder.Check(); err != nil {
		return err
	}
	files, err := c.readEach(ctx)
	if err != nil {
		return err
	}
	comparison, err := classifiers.Compare(ctx, files, c.Study)
	if err != nil {
		return err
	}
	if err := folder.Write(comparison, comparison.Tables(), pages.Classifiers(comparison).HTML); err != nil {
		return err
	}
	return out.Print(comparison)
}
