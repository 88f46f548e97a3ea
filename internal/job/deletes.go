package job

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/training/locators"
)

// honourDeletes retires each locator that drew on a tweet which is gone, and trains the wanted one again if it is among them.
func (j *job) honourDeletes(ctx context.Context, wanted *Version, tweets []table.Tweet) (rebuilt bool, err error) {
	remaining := examplesOf(tweets, tweetHash)
	for _, v := range j.lineage(manifest.Locator).Versions {
		trainedOn, err := j.readExamples(v)
		v.Retired = v.Retired || err != nil || len(trainedOn) != v.Examples || !trainedOn.within(remaining)
	}
	if err := j.commitVersions(); err != nil || j.usable(wanted) {
		return false, err
	}
	return true, j.rebuildLocator(ctx, wanted, tweets)
}

// rebuildLocator trains a version again, with its own settings, from those of its tweets that remain.
func (j *job) rebuildLocator(ctx context.Context, v *Version, tweets []table.Tweet) error {
	var settings locators.Settings
	trainedOn, err := j.readExamples(v)
	if err == nil {
		err = json.Unmarshal(v.Settings, &settings)
	}
	var model *locator.Model
	if err == nil {
		tweets = slices.DeleteFunc(slices.Clone(tweets), func(t table.Tweet) bool { return !trainedOn.has(tweetHash(t)) })
		model, _, err = locators.Train(ctx, tweets, settings)
	}
	if err == nil {
		return j.store(v, model.Manifest, examplesOf(tweets, tweetHash))
	}
	err = fmt.Errorf("%s cannot be trained again from its tweets that remain: %w; `run --promote` starts afresh", v.name(), err)
	if v.Retired && v == j.live(v.Kind) && ctx.Err() == nil {
		return errors.Join(err, j.unpublish(v.Kind))
	}
	return err
}

// refresh applies to the locators every delete that has been ingested, even by a run that got no further.
func (j *job) refresh(ctx context.Context, wanted *Version) error {
	keptByCluster := durable.Exists(j.config.Path(geotaggedTable)) && !durable.Exists(j.config.Path(geotaggedTable, ledgerName))
	if !keptByCluster {
		if err := j.runStage(ctx, j.selectGeotagged()); err != nil {
			return err
		}
	}
	_, tweets, err := j.readHistory(ctx)
	if err == nil {
		_, err = j.honourDeletes(ctx, wanted, tweets)
	}
	return err
}

// stillHonourDeletes carries deletes to the tables and models after a failure, which may come again every night.
// If the disk was at fault, it leaves the live locator to the next run.
func (j *job) stillHonourDeletes(ctx context.Context, failure error) (err error) {
	if j.options.DryRun {
		return nil
	}
	j = &job{config: j.config, options: j.options, state: j.state, record: newRecord(j.config)}
	if j.options.cluster != nil {
		err = j.pruneOnCluster(ctx)
	} else if durable.Exists(j.config.Path(dataset.Located, ledgerName)) {
		err = errors.Join(j.runStage(ctx, j.selectGeotagged()), j.pruneLocated(ctx))
		if durable.Exists(j.config.Path(reportsTable)) {
			err = errors.Join(err, j.runStage(ctx, j.selectReports()), j.runStage(ctx, j.link()))
		}
	}
	if live := j.live(manifest.Locator); live != nil && !errors.As(failure, new(*fs.PathError)) {
		modelErr := j.refresh(ctx, live)
		if modelErr == nil {
			modelErr = errors.Join(j.save(), j.runStage(ctx, j.publish(manifest.Locator)))
		}
		if !live.Retired { // else it is withdrawn
			err = errors.Join(err, modelErr)
		}
	}
	if err != nil {
		return errors.New("any tweets that were deleted since the last whole run may remain in the outputs until the next")
	}
	return nil
}
