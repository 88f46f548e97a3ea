package main

import "github.com/tweetloc/tweetloc/export/bundle"

type exportCommand struct {
	Model string `required:"" placeholder:"MODEL" help:"The folder of a locator, classifier or ranker."`
	Out   string `replace:"" required:"" placeholder:"DIR" help:"The bundle's folder to write."`
}

func (*exportCommand) Help() string {
	return `Writes model.txt, what else is needed to use it, and test vectors. Fails unless the leaves library reproduces their scores.

Example:

  tweetloc export --model ranker --out bundle`
}

func (c *exportCommand) Run(out *output) error {
	summary, err := bundle.Export(c.Model, c.Out)
	if err != nil {
		return err
	}
	return out.Print(summary)
}
