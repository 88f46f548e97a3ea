package main

import "github.com/alecthomas/kong"

// cli lists the commands. Each is a struct with Run(context.Context, *output) error, in a file of its own.
type cli struct {
	JSON    bool             `help:"Print the summary as JSON."`
	Quiet   bool             `help:"Show no progress, and no summary unless --json is given." short:"q"`
	Threads int              `help:"Use at most this many cores (default: all)." placeholder:"N"`
	Version kong.VersionFlag `help:"Print the version."`

	Demo   demoCommand `cmd:"" group:"job" help:"Write a synthetic city's dumps and a config, and run the job on them."`
	Run    runCommand  `cmd:"" group:"job" help:"Run the nightly job, skipping what is up to date."`
	Models struct {
		List     modelsListCommand     `cmd:"" help:"List the job's model versions."`
		Rollback modelsRollbackCommand `cmd:"" help:"Make an earlier version live."`
	} `cmd:"" group:"job" help:"List or roll back the job's models."`

	Ingest struct {
		Tweets  ingestTweetsCommand  `cmd:"" help:"Add raw dumps to a table of tweets."`
		Crashes ingestCrashesCommand `cmd:"" help:"Add police exports to a table of crashes."`
	} `cmd:"" group:"stages" help:"Turn raw files into a table."`
	Features featuresCommand `cmd:"" group:"stages" help:"Write the pair features of geotagged tweets as a ranking file."`
	Train    struct {
		Locator    trainLocatorCommand    `cmd:"" help:"Train a model that locates tweets."`
		Classifier trainClassifierCommand `cmd:"" help:"Train a model that labels tweets."`
		Ranker     trainRankerCommand     `cmd:"" help:"Train a ranker on a LETOR or Parquet ranking file."`
	} `cmd:"" group:"stages" help:"Train a model."`
	Locate   locateCommand   `cmd:"" group:"stages" help:"Say where each tweet was posted."`
	Classify classifyCommand `cmd:"" group:"stages" help:"Label tweets with a classifier."`
	Link     linkCommand     `cmd:"" group:"stages" help:"Link incident tweets to crash reports, and group them into events."`
	Score    scoreCommand    `cmd:"" group:"stages" help:"Score rows of features with a ranker or any LightGBM model."`

	Evaluate struct {
		Locator    evaluateLocatorCommand    `cmd:"" help:"Compare locators, rerun a paper's study, or judge a saved locator."`
		Classifier evaluateClassifierCommand `cmd:"" help:"Compare classifier methods, or judge a classifier."`
		Links      evaluateLinksCommand      `cmd:"" help:"Measure how well incident tweets detect crashes, beside chance."`
		Ranker     evaluateRankerCommand     `cmd:"" help:"Compare rankers on a ranking file, or judge a saved one."`
	} `cmd:"" group:"results" help:"Compare methods, or judge a model."`
	Export exportCommand `cmd:"" group:"results" help:"Write a model as a bundle that LightGBM and leaves can serve."`
	Report reportCommand `cmd:"" group:"results" help:"Draw a map and charts of tweets, crashes and models as one HTML file."`

	Completion completionCommand `cmd:"" group:"shell" help:"Print a script that completes commands and flags in a shell."`

	Cluster clusterCommands `cmd:"" hidden:"" help:"The steps that the Spark job calls."`
}

func newParser(flags *cli) (*kong.Kong, error) {
	return kong.New(flags,
		kong.Name("tweetloc"),
		kong.Description("Locates tweets, finds those about traffic incidents and links them to crash reports."),
		kong.Vars{"version": version()},
		kong.Groups{"job": "The whole job:", "stages": "One stage at a time:", "results": "Results:", "shell": "Set-up:"},
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}))
}
