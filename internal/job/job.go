// Package job is the nightly job: it runs each stage whose inputs or settings have changed, keeps versions
// of the models, and leaves a record of what it did. A run may be killed at any moment; the next finishes its work.
package job

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/manifest"
)

// The job's own tables and folders. The others are named after their kind.
const (
	geotaggedTable = "geotagged"       // the tweets with a point, so that training need not read the rest
	reportsTable   = "incident_tweets" // the located rows with the incident label, so that linking need not read the rest
	modelsDir      = "models"
	exportDir      = "export"
	runsDir        = "runs"
)

var tables = []string{dataset.Tweets, dataset.Crashes, geotaggedTable, dataset.Located, reportsTable, dataset.Links, dataset.Incidents}

// Options are what one run is asked for beyond its config.
type Options struct {
	DryRun  bool   `help:"Say what would run and why, and change nothing."`
	Redo    string `help:"Locate and classify again with the live models, from this UTC day (2024-05-06) on, or \"all\"." placeholder:"DAY"`
	Promote bool   `help:"Make tonight's candidate models live, whatever the promotion gate finds."`

	cluster *Cluster
}

type job struct {
	config  *Config
	options Options
	state   *state
	record  *Record
	faults  []error // that the run has gone on in spite of
}

// stages lists the stages that the config calls for, in order. It fails if an input that is needed is missing.
func (j *job) stages() ([]stage, error) {
	patterns, _ := j.dumpPatterns()
	tweets, tweetsErr := j.findInputs(dataset.Tweets, patterns)
	crashes, crashesErr := j.findInputs(dataset.Crashes, j.config.Inputs.Crashes)
	labels, labelsErr := j.findInputs("labels", j.config.Inputs.Labels)
	trainClassifier := j.trainClassifier(labels)
	if failure := labelsErr; failure != nil && trainClassifier.dispensable {
		trainClassifier.plan, labelsErr = func(context.Context) (string, error) { return "", failure }, nil
	}
	if err := errors.Join(tweetsErr, crashesErr, labelsErr); err != nil {
		return nil, err
	}
	stages := []stage{j.ingestTweets(tweets)}
	if len(j.config.Inputs.Crashes) > 0 {
		stages = append(stages, j.ingestCrashes(crashes))
	}
	stages = append(stages, j.selectGeotagged())
	if j.classifies() {
		stages = append(stages, trainClassifier, j.publish(manifest.Classifier))
	}
	stages = append(stages, j.trainLocator(), j.publish(manifest.Locator), j.locate())
	if j.classifies() || j.config.Link.AllTweets || durable.Exists(j.config.Path(reportsTable)) {
		stages = append(stages, j.selectReports(), j.link())
	} else if len(j.config.Inputs.Crashes) > 0 {
		j.warn(Unlinked, "no tweet is linked to the crashes, since finding incident tweets takes inputs.labels")
	}
	return j.delegate(append(stages, j.report(stages)), tweets), nil
}

func (j *job) classifies() bool { return len(j.config.Inputs.Labels) > 0 }

// Run runs the job. Once it has the output folder's lock it returns a record, and saves it, even if it fails.
func Run(ctx context.Context, config *Config, options Options) (*Record, error) {
	j := &job{config: config, options: options, record: newRecord(config)}
	if err := j.checkRedo(); err != nil {
		return nil, err
	}
	release, err := j.open()
	if err != nil {
		return nil, err
	}
	defer release()
	if options.DryRun {
		err := j.runStages(ctx)
		return j.record, errors.Join(append(j.faults, err)...)
	}
	if err := j.beginRecord(); err != nil {
		return nil, err
	}
	return j.record, j.endRecord(j.runStages(ctx))
}

// open takes the output folder, unless this is a dry run, and finishes or clears what a killed run left.
func (j *job) open() (release func(), err error) {
	if j.options.DryRun {
		j.state, err = loadState(j.config)
		return func() {}, errors.Join(err, inSection("", durable.CheckOwner(j.config.Path(), durable.RunKind)))
	}
	if release, err = durable.Claim(j.config.Path(), durable.RunKind); err != nil {
		return nil, inSection("", err)
	}
	if j.state, err = loadState(j.config); err == nil {
		err = j.recover()
	}
	if err != nil {
		release()
	}
	return release, err
}

func (j *job) recover() error {
	for _, dir := range append([]string{"", modelsDir, versionsDir, exportDir, runsDir}, tables...) {
		if err := durable.ClearLeftovers(j.config.Path(dir)); err != nil {
			return err
		}
	}
	for _, name := range tables {
		if err := dataset.Recover(j.config.Path(name), name); err != nil {
			return err
		}
	}
	return j.sweepVersions()
}

func (j *job) runStages(ctx context.Context) error {
	stages, err := j.stages()
	if err != nil {
		return err
	}
	if from, _ := j.options.redoFrom(); j.options.Redo != "" && !j.options.DryRun {
		if err := (&mirror{job: j, to: dataset.Located}).forget(from); err != nil {
			return err
		}
	}
	for _, s := range stages {
		switch err := j.runStage(ctx, s); {
		case err == nil:
		case ctx.Err() != nil:
			return err
		case s.dispensable:
			j.doWithout("the input of "+strconv.Quote(s.name), err)
		default:
			return errors.Join(err, j.stillHonourDeletes(ctx, err))
		}
	}
	return nil
}

func (o Options) redoFrom() (time.Time, error) {
	if o.Redo == "" || o.Redo == "all" {
		return time.Time{}, nil
	}
	day, err := time.Parse(time.DateOnly, o.Redo)
	if err != nil {
		return day, usage.Errorf(`--redo is %q: it must be a day such as 2024-05-06, or "all"`, o.Redo)
	}
	return day, nil
}

// checkRedo refuses a day that lies after all the located ones, since nothing would be redone.
func (j *job) checkRedo() error {
	from, err := j.options.redoFrom()
	if err != nil || from.IsZero() {
		return err
	}
	parts, err := dataset.Parts(j.config.Path(dataset.Located))
	if err != nil || len(parts) == 0 { // a first run locates every day
		return err
	}
	switch newest := parts[len(parts)-1].Day; {
	case newest.IsZero():
		return usage.Errorf(`--redo is %s, but no located tweet has a date: give "all"`, j.options.Redo)
	case newest.Before(from):
		return usage.Errorf("--redo is %s, but the newest located day is %s: there is nothing to redo", j.options.Redo, newest.Format(time.DateOnly))
	}
	return nil
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
