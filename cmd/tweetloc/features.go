package main

import (
	"context"

	"github.com/tweetloc/tweetloc/training/locators"
)

type featuresCommand struct {
	Tweets    string   `required:"" placeholder:"DIR" help:"A tweets table; those with a point are paired."`
	Out       string   `replace:"" required:"" stream:"" placeholder:"FILE" help:"The Parquet file to write, with query_id, label and the features, or - for an Arrow stream."`
	Features  string   `placeholder:"LIST" help:"Feature sets or single features, such as query_common or idf,same_user (default: all)."`
	Timezone  string   `placeholder:"ZONE" help:"The zone of hours and weekdays (default: UTC)."`
	NoAuthor  bool     `help:"Leave out the three features that depend on who posted."`
	Centre    []string `sep:"none" placeholder:"LAT,LON" help:"Treat this point as a town's centre. Repeatable."`
	NotCentre []string `sep:"none" placeholder:"LAT,LON" help:"Treat this point as a real one. Repeatable."`
}

func (*featuresCommand) Help() string {
	return `The newest fifth of the geotagged tweets are the queries. Each is paired with its 100 best matches by IDF among
the earlier tweets, and a pair's label is 1 when both share a cell.

Example:

  tweetloc features --tweets tweets --out pairs.parquet --timezone America/Chicago`
}

func (c *featuresCommand) Run(ctx context.Context, out *output) error {
	settings := locators.Settings{Timezone: c.Timezone, NoAuthor: c.NoAuthor, Centres: c.Centre, NotCentres: c.NotCentre,
		Features: c.Features}
	summary, err := locators.WritePairs(ctx, c.Tweets, c.Out, settings)
	if err != nil {
		return err
	}
	return out.Beside(c.Out).Print(summary)
}
