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
		start, tweets, err := j.readHistory(ctx)
		if err != nil {
			return err
		}
		window := j.trusted(tweets, start)
		err = j.renewLocator(ctx, tweets, window, verdict)
		if live := j.live(manifest.Locator); errors.Is(err, locators.ErrTooFew) && live != nil && live.Retired {
			j.warn(Rejected, "too few tweets of %s remain, so the next locator goes live unjudged", live.name())
			j.lineage(manifest.Locator).Live, *verdict = 0, Verdict{}
			err = j.renewLocator(ctx, tweets, window, verdict)
		}
		if errors.Is(err, locators.ErrTooFew) && len(tweets) == 0 {
			if parts, _ := j.parts(ctx, geotaggedTable); len(parts) > 0 {
				return fmt.Errorf("%w: all are dated in the future, from %s on", locators.ErrTooFew, parts[0].Day.Format(time.DateOnly))
			}
		}
		return err
	})
}

// renewLocator leaves a locator live that holds no deleted tweet: a candidate trained on the window, or else the live one.
func (j *job) renewLocator(ctx context.Context, tweets, window []table.Tweet, verdict *Verdict) error {
	if live := j.live(manifest.Locator); live != nil && !j.usable(live) && !j.options.Promote {
		if _, err := j.honourDeletes(ctx, live, tweets); err != nil {
			return err
		}
		verdict.Rebuilt = true
	}
	if err := j.survive(ctx, manifest.Locator, verdict, j.proposeLocator(ctx, window, verdict)); err != nil {
		return err
	}
	rebuilt, err := j.honourDeletes(ctx, j.live(manifest.Locator), tweets)
	verdict.Rebuilt = rebuilt || verdict.Rebuilt && !verdict.Promoted
	return err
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
	if left := j.rolledBackFrom(window, settings); gated && left != nil {
		verdict.Reason = fmt.Sprintf("after the rollback, a candidate takes %d geotagged tweets that %s did not have; --promote does without", 2*leastJudged, left.name())
		return nil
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
	if err := j.promote(version, model.Manifest, examplesOf(window, tweetHash)); err != nil || !j.config.Locator.NoAuthor {
		return err
	}
	l := j.lineage(manifest.Locator)
	l.Versions = slices.DeleteFunc(l.Versions, knowsAuthors)
	return nil
}

// rolledBackFrom returns the newest version if it is not live and a candidate would be little else than it again.
func (j *job) rolledBackFrom(window []table.Tweet, settings json.RawMessage) *Version {
	l := j.lineage(manifest.Locator)
	if l.Live == 0 {
		return nil
	}
	newest := l.Versions[len(l.Versions)-1]
	if newest.Number == l.Live || !sameJSON(newest.Settings, settings) {
		return nil
	}
	trainedOn, err := j.readExamples(newest)
	if err != nil || len(slices.DeleteFunc(examplesOf(window, tweetHash), trainedOn.has)) >= 2*leastJudged {
		return nil
	}
	return newest
}

func knowsAuthors(v *Version) bool {
	var settings locators.Settings
	return json.Unmarshal(v.Settings, &settings) != nil || !settings.NoAuthor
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
