package main

import (
	"context"
	"io"
	"os"
	"runtime/debug"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/etl"
	"github.com/tweetloc/tweetloc/etl/intake"
)

type ingestFlags struct {
	Files []string `arg:"" name:"file" help:"Files, folders or globs, or - for stdin."`
	Out   string   `required:"" stream:"" placeholder:"DIR" help:"The table to add to, or - for an Arrow stream of the rows as they are read."`
	intake.Settings
}

func (f *ingestFlags) run(ctx context.Context, out *output,
	ingest func(context.Context, []string, string, intake.Settings) (*etl.Summary, error),
	stream func(context.Context, []string, io.Writer, intake.Settings) (*etl.StreamSummary, error),
) error {
	collectLessOften()
	if f.Out == dataset.Pipe {
		summary, err := stream(ctx, f.Files, os.Stdout, f.Settings)
		if err != nil {
			return err
		}
		return out.Beside(f.Out).Print(summary)
	}
	summary, err := ingest(ctx, f.Files, f.Out, f.Settings)
	if err != nil {
		return err
	}
	return out.Print(summary)
}

// collectLessOften trades memory for time, which is safe here because what an ingest holds is bounded.
func collectLessOften() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(800)
		debug.SetMemoryLimit(384 << 20)
	}
}

type ingestTweetsCommand struct{ ingestFlags }

func (*ingestTweetsCommand) Help() string {
	return `Reads the JSON of Twitter's APIs and of collectors, CSV, xlsx and Parquet, also compressed or in archives.
Each id is kept once, and delete and scrub_geo notices are applied. The main roles for --column are id, time, clock, user, text, lat, lon and point.

Example:

  tweetloc ingest tweets 'dumps/*.jsonl.gz' --out tweets`
}

func (c *ingestTweetsCommand) Run(ctx context.Context, out *output) error {
	return c.run(ctx, out, etl.IngestTweets, etl.StreamTweets)
}

type ingestCrashesCommand struct{ ingestFlags }

func (*ingestCrashesCommand) Help() string {
	return `Reads CSV, xlsx, JSON, GeoJSON and Parquet. The exports of Chicago, New York, STATS19 and US-Accidents need no flags.
The roles for --column are id, time, clock, timezone, lat, lon, point, street, severity and source.

Example:

  tweetloc ingest crashes reports.xlsx --out crashes --timezone Africa/Nairobi`
}

func (c *ingestCrashesCommand) Run(ctx context.Context, out *output) error {
	return c.run(ctx, out, etl.IngestCrashes, etl.StreamCrashes)
}
