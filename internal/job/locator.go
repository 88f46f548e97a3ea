package job

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/training/locators"
)

func (j *job) trainLocator() stage {
	return j.training(manifest.Locator, []string{"select geotagged"}, func(ctx context.Context) (string, error) {
		start, parts, err := j.history(ctx)
		return digest(contentOf(parts), start, j.config.Locator.Settings), err
	}, func(ctx context.Context, verdict *Verdict) error {
		start, parts, err := j.history(ctx)
		if err != nil {
			return err
		}
		tweets, err := readHistory(ctx, parts)
		if err != nil {
			return err
		}
		if live := j.live(manifest.Locator); live != nil && !j.usable(live) && !j.options.Promote {
			if err := j.rebuildLocator(ctx, live, tweets); err != nil {
				return err
			}
			verdict.Rebuilt = true
		}
		window := j.trusted(tweets, start)
		if err := j.survive(ctx, manifest.Locator, verdict, j.proposeLocator(ctx, window, verdict)); err != nil {
			return err
		}
		rebuilt, err := j.honourDeletes(ctx, j.live(manifest.Locator), tweets)
		verdict.Rebuilt = rebuilt || verdict.Rebuilt && !verdict.Promoted
		return err
	})
}

// proposeLocator trains a candidate without the newest tweets, judges it on them, and indexes them too if it passes.
func (j *job) proposeLocator(ctx context.Context, window []table.Tweet, verdict *Verdict) error {
	settings, err := json.Marshal(j.config.Locator.Settings)
	if err != nil {
		return err
	}
	live, seen := j.live(manifest.Locator), time.Time{}
	exemption, err := exempt(j, live, j.otherLocatorTask)
	if err != nil {
		return err
	}
	gated := exemption == ""
	if gated {
		seen = live.Through
	}
	older, newer := holdBack(window, seen)
	if gated && len(newer) < leastJudged {
		verdict.Reason = fmt.Sprintf("judging a candidate takes %d geotagged tweets newer than %s; --promote does without", 2*leastJudged, seen.Format(time.DateTime))
		if !sameJSON(live.Settings, settings) {
			j.warn(Waiting, "the locator's new settings are not in use yet: %s", verdict.Reason)
		} else if unused := len(window) - live.Examples; unused >= 2*leastJudged {
			j.warn(Waiting, "%d more geotagged tweets are not in use yet, as they are older or undated: %s", unused, verdict.Reason)
		}
		return nil
	}
	model, summary, err := locators.Train(ctx, older, j.config.Locator.Settings)
	if errors.Is(err, locators.ErrTooFew) && !gated { // there may be just enough with the newest
		newer = nil
		model, summary, err = locators.Train(ctx, window, j.config.Locator.Settings)
	}
	if err != nil {
		return untrainable{err}
	}
	novel := locators.Novel(older, newer)
	figures := locators.Judge(model, novel).All
	verdict.Candidate, verdict.Judged = figures.Right, figures.Tweets
	if err := j.gate(verdict, live, exemption, func(saved *manifest.Model) (float64, error) {
		rival, err := locator.Load(saved, locator.Options{})
		if err != nil {
			return 0, err
		}
		return locators.Judge(rival, novel).All.Right, nil
	}); err != nil {
		return err
	}
	if verdict.Suspect {
		j.state.Quarantine = append(j.state.Quarantine, span{seen, window[len(window)-1].CreatedAt})
	}
	if !verdict.Promoted {
		return nil
	}
	if len(newer) > 0 {
		if model, summary, err = locators.Reindex(ctx, model, window); err != nil {
			return untrainable{err}
		}
	}
	verdict.Training = summary
	version := &Version{Kind: manifest.Locator, Score: verdict.Candidate, Settings: settings, Through: window[len(window)-1].CreatedAt}
	if first := slices.IndexFunc(window, func(t table.Tweet) bool { return !t.CreatedAt.IsZero() }); first >= 0 {
		version.From = window[first].CreatedAt
	}
	return j.promote(version, model.Manifest, examplesOf(window, tweetHash))
}

// otherLocatorTask says why the live locator, whatever its score, is not what the config asks for.
func (j *job) otherLocatorTask(live locators.Settings) string {
	switch wanted := j.config.Locator.Settings; {
	case wanted.NoAuthor && !live.NoAuthor:
		return "no_author is now set"
	case wanted.Radius() != live.Radius():
		return fmt.Sprintf("the radius is now %g km, so the scores cannot be compared", wanted.Radius())
	}
	return ""
}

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
