package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/training/classifiers"
)

type trainClassifierCommand struct {
	labelFiles
	Out string `replace:"" required:"" placeholder:"MODEL" help:"The model's folder to write."`
	classifiers.Settings
}

func (trainClassifierCommand) Help() string {
	return `Learns to label texts. Probabilities are calibrated, and the threshold is chosen, on held-back examples.

Example:

  tweetloc train classifier --labels labels.csv --out classifier --expected-rate 0.01`
}

func (c trainClassifierCommand) Run(ctx context.Context, out *output) error {
	if err := cmp.Or(c.Check(), manifest.CheckOutput(c.Out, manifest.Classifier)); err != nil {
		return err
	}
	labelled, err := c.read(ctx, c.inputs()...)
	if err != nil {
		return err
	}
	model, summary, err := classifiers.Train(ctx, labelled, c.Settings)
	if err != nil {
		return fmt.Errorf("%s: %w", strings.Join(c.inputs(), ", "), err)
	}
	if err := model.Save(c.Out); err != nil {
		return err
	}
	return out.Print(summary)
}
