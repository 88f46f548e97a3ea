package job

import (
	"context"
	"fmt"
	"io"
	"path/filepath"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/etl"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/models/locator"
)

// earlierTable holds, in a task's folder, the located parts whose rows keep their answers.
const earlierTable = "earlier"

// newTask returns a job for one of a cluster's tasks, whose scratch folder is laid out like a run's but holds only some parts.
func newTask(config Config, dir string) (_ *job, err error) {
	if config.Out, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	j := &job{config: &config, record: newRecord(&config)}
	j.state, err = loadState(j.config)
	return j, err
}

// StoreTask writes a stream of settled tweets as the tweets and geotagged tables in dir.
func StoreTask(ctx context.Context, stream io.Reader, dir string) error {
	j, err := newTask(Config{}, dir)
	if err != nil {
		return err
	}
	if _, err := etl.StoreTweets(ctx, stream, j.config.Path(dataset.Tweets)); err != nil {
		return err
	}
	return j.runStage(ctx, j.selectGeotagged())
}

// LocateTask makes the located and incident tweets in dir from the tweets there, part for part, with the models in the given folders.
func LocateTask(ctx context.Context, config *Config, dir, locatorDir, classifierDir string) (fmt.Stringer, error) {
	j, err := newTask(*config, dir)
	if err != nil {
		return nil, err
	}
	a := &answerer{job: j}
	if a.locator, err = locator.Open(locatorDir, config.Locator.Options); err == nil && j.classifies() {
		a.classifier, err = classifier.Open(classifierDir, config.Classifier.Options)
	}
	if err != nil {
		return nil, err
	}
	m := &mirror{job: j, from: dataset.Tweets, to: dataset.Located}
	if _, err := m.plan(ctx); err != nil {
		return nil, err
	}
	earlier, err := dataset.Parts(j.config.Path(earlierTable))
	if err != nil {
		return nil, err
	}
	for _, part := range earlier {
		m.present[part.Name] = part // with no ledger, their settings count as the same
	}
	summary, err := a.fill(ctx, m)
	if err != nil {
		return nil, err
	}
	return summary, j.runStage(ctx, j.selectReports())
}
