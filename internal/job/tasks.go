package job

import (
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/etl/merge"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/models/locator"
)

// earlierTable holds, in a task's folder, the parts on record that the task makes new versions of.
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

// StoreTask writes settled parcels as parts of the tweets and geotagged tables in dir, as merge.Store describes.
func StoreTask(ctx context.Context, parcels io.Reader, dir string, first int) error {
	if err := merge.Store(ctx, parcels, filepath.Join(dir, earlierTable), first, filepath.Join(dir, dataset.Tweets)); err != nil {
		return err
	}
	return GeotaggedTask(ctx, dir)
}

// GeotaggedTask makes the geotagged tweets in dir from the tweets there, part for part.
func GeotaggedTask(ctx context.Context, dir string) error {
	j, err := newTask(Config{}, dir)
	if err != nil {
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

// PruneTask is pruneLocated, part for part. It makes the located and incident tweets in dir from the earlier located parts there.
func PruneTask(ctx context.Context, config *Config, dir string) (err error) {
	j, err := newTask(*config, dir)
	if err != nil {
		return err
	}
	earlier, earlierErr := dataset.Parts(j.config.Path(earlierTable))
	tweets, tweetsErr := dataset.Parts(j.config.Path(dataset.Tweets))
	schema, err := dataset.Schema(j.config.Path(earlierTable))
	if err = errors.Join(earlierErr, tweetsErr, err); err != nil {
		return err
	}
	editor, err := dataset.Edit(j.config.Path(dataset.Located), dataset.Located, schema)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, editor.Close()) }()
	for _, part := range earlier {
		current, err := questionsOf(ctx, slices.DeleteFunc(slices.Clone(tweets), func(p dataset.Part) bool { return p.Name != part.Name }))
		if err != nil {
			return err
		}
		if _, err := editor.Replace(part.Name, dataset.Map(ctx, part.Records(ctx), answering(current))); err != nil {
			return err
		}
	}
	if err := editor.Commit(); err != nil {
		return err
	}
	return j.runStage(ctx, j.selectReports())
}
