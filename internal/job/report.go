package job

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"time"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/export/report"
	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/internal/job/pages"
	"github.com/tweetloc/tweetloc/models/manifest"
)

const (
	// reportedRuns is how many of the latest records a report reads.
	reportedRuns = 90
	// sameNight is for how long a rerun that changes nothing leaves the report, and so the night's warnings, as they are.
	sameNight = 6 * time.Hour
)

// report makes the last stage, which reads what all the others wrote.
func (j *job) report(others []stage) stage {
	s := stage{name: "report", run: func(ctx context.Context) (fmt.Stringer, error) {
		tonight, err := j.runSoFar()
		if err != nil {
			return nil, err
		}
		page, err := j.overview(ctx, 0, append(j.readRuns(j.record.Number-1), tonight))
		if err != nil {
			return nil, err
		}
		return page.Save(j.config.Path(report.FileName))
	}}
	for _, other := range others {
		s.after = append(s.after, other.name)
	}
	s = j.whenChanged(s, "a table, a model or an unreadable input changed", func(ctx context.Context) (string, error) {
		done := maps.Clone(j.state.Done)
		delete(done, s.name)
		located, locatedErr := j.parts(ctx, j.reportedTable())
		crashes, crashesErr := j.parts(ctx, dataset.Crashes)
		return digest(done, contentOf(located), contentOf(crashes), j.config.Timezone, j.config.Title, fmt.Sprint(j.faults)), errors.Join(locatedErr, crashesErr)
	}, report.FileName)
	changed := s.plan
	s.plan = func(ctx context.Context) (string, error) {
		reason, err := changed(ctx)
		if page, statErr := os.Stat(j.config.Path(report.FileName)); reason == "" && statErr == nil && time.Since(page.ModTime()) > sameNight {
			reason = "it is from an earlier night"
		}
		return reason, err
	}
	return s
}

// runSoFar returns this run as its record will have it, with the warnings that closing the night will add.
func (j *job) runSoFar() (run pages.Run, err error) {
	state, record := *j.state, *j.record
	record.Status, record.Seconds, record.Warnings = Succeeded, time.Since(record.Started).Seconds(), slices.Clone(record.Warnings)
	if len(j.faults) > 0 {
		record.Status = Failed
	}
	(&job{state: &state, record: &record}).closeNight()
	content, err := json.Marshal(record)
	if err != nil {
		return run, err
	}
	return run, json.Unmarshal(content, &run)
}

// readRuns returns the latest records up to a number, oldest first. One that was removed or damaged is passed over.
func (j *job) readRuns(last int) (runs []pages.Run) {
	for number := max(1, last-reportedRuns+1); number <= last; number++ {
		var run pages.Run
		if readJSON(j.recordPath(number), &run) == nil && run.Number == number {
			runs = append(runs, run)
		}
	}
	return runs
}

// Overview draws the report of the job's folder as it stands, for the given number of days or, with 0, the usual. It writes nothing.
func Overview(ctx context.Context, config *Config, days int) (report.Page, error) {
	j := &job{config: config}
	if !durable.Exists(config.Path(j.reportedTable())) {
		return report.Page{}, fmt.Errorf("%s has no located tweets yet: `tweetloc run` makes them", config.Path())
	}
	last, err := j.lastRun()
	if err != nil {
		return report.Page{}, err
	}
	return j.overview(ctx, days, j.readRuns(last))
}

func (j *job) overview(ctx context.Context, days int, runs []pages.Run) (report.Page, error) {
	sources := pages.Sources{Tweets: j.config.Path(j.reportedTable()), Timezone: j.config.Timezone, Selection: j.config.Link.Selection}
	for name, source := range map[string]*string{dataset.Crashes: &sources.Crashes, dataset.Incidents: &sources.Events, reportsTable: &sources.IncidentTweets} {
		if durable.Exists(j.config.Path(name)) {
			*source = j.config.Path(name)
		}
	}
	for kind, source := range map[string]*string{manifest.Locator: &sources.Model, manifest.Classifier: &sources.Classifier} {
		if durable.Exists(j.config.Path(modelsDir, kind, manifest.FileName)) {
			*source = j.config.Path(modelsDir, kind)
		}
	}
	page, err := pages.Overview(ctx, sources, days, runs)
	page.Title = cmp.Or(j.config.Title, page.Title)
	return page, err
}
