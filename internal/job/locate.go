package job

import (
	"context"
	"fmt"
	"math"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/models/manifest"
)

// LocateSummary counts the tweets that a run located and classified. Those that kept an earlier answer are not among them.
type LocateSummary struct {
	locator.Summary
	Incidents int64         `json:"incident_tweets"`
	Table     MirrorSummary `json:"table"`
}

func (s LocateSummary) String() string {
	return fmt.Sprintf("%s\n%d are about incidents", s.Summary, s.Incidents)
}

// locateSettings is a digest of what decides the meaning of a located row.
func (j *job) locateSettings() string {
	// The models are left out of the settings: a newer one does not redo the days already located.
	options := j.config.Locator.Options
	options.Scorer = "" // nor does another scorer, which gives the same answers
	return digest(options, j.classifies(), j.config.Link.Label, j.config.Link.AllTweets)
}

func (j *job) locate() stage {
	m := &mirror{job: j, from: dataset.Tweets, to: dataset.Located, settings: j.locateSettings()}
	plan := func(ctx context.Context) (string, error) {
		if reason, err := m.plan(ctx); reason != "" || j.options.Redo == "" || !j.options.DryRun {
			return reason, err
		}
		return "--redo was given", nil
	}
	return stage{name: "locate", after: []string{"ingest tweets"}, plan: plan, run: func(ctx context.Context) (fmt.Stringer, error) {
		a, err := j.newAnswerer()
		if err != nil {
			return nil, err
		}
		return a.fill(ctx, m)
	}}
}

// fill brings the located table up to date, keeping the earlier answers that still hold.
func (a *answerer) fill(ctx context.Context, m *mirror) (fmt.Stringer, error) {
	blank, err := a.answer(table.Empty(table.TweetSchema))
	if err != nil {
		return nil, err
	}
	a.summary.Table, err = m.run(ctx, blank.Schema(), func(reusable []dataset.Part) (dataset.Change, error) {
		earlier, err := readAnswers(ctx, reusable)
		return earlier.keptOr(a.answer, a.locator.HasOwnPoint), err
	})
	return a.summary, err
}

// answerer classifies and locates tweets with the live models.
type answerer struct {
	job        *job
	locator    *locator.Model
	classifier *classifier.Model // nil without labels

	counting sync.Mutex
	summary  LocateSummary
}

func (j *job) newAnswerer() (*answerer, error) {
	a := &answerer{job: j}
	saved, err := j.openVersion(j.live(manifest.Locator))
	if err != nil {
		return nil, err
	}
	if a.locator, err = locator.Load(saved, j.config.Locator.Options); err != nil || !j.classifies() {
		return a, inSection("locator", err)
	}
	if saved, err = j.openVersion(j.live(manifest.Classifier)); err != nil {
		return nil, err
	}
	a.classifier, err = classifier.Load(saved, j.config.Classifier.Options)
	return a, inSection("classifier", err)
}

// answer classifies first, since an incident tweet is located without its author.
func (a *answerer) answer(tweets arrow.RecordBatch) (_ arrow.RecordBatch, err error) {
	if a.classifier == nil {
		tweets = table.WithLabels(tweets, "", func(int) (string, float64) { return "", math.NaN() })
	} else if tweets, err = a.classifier.ClassifyRecord(tweets); err != nil {
		return nil, err
	}
	rows, isIncident := int(tweets.NumRows()), a.job.incidentsOf(tweets)
	located, counts, err := a.locator.LocateRecord(locator.WithoutAuthors(tweets, isIncident))
	if err != nil {
		return nil, err
	}
	a.counting.Lock()
	defer a.counting.Unlock()
	a.summary.Add(counts)
	for i := range rows {
		if isIncident(i) {
			a.summary.Incidents++
		}
	}
	return located, nil
}
