// Package locators trains, calibrates and judges the models of package locator.
package locators

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/progress"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/models/manifest"
)

// Train fits a locator to the geotagged ones among the tweets. It tunes, calibrates and judges it on the
// newest, and then indexes them all. The model is sealed: Manifest.Save stores it.
func Train(ctx context.Context, tweets []table.Tweet, settings Settings) (*locator.Model, Summary, error) {
	if err := settings.Check(); err != nil {
		return nil, Summary{}, err
	}
	settings.Method, settings.RadiusKm = settings.method(), settings.Radius()
	history, rules, err := prepare(tweets, settings)
	if err != nil {
		return nil, Summary{}, err
	}
	past, validation, test := split(history.Tweets, settings.Seed)

	defer progress.Start(ctx, "training the "+settings.Method+" locator", 0).Done()
	task := newFitting(settings, History{Tweets: past, Centres: history.Centres}, validation)
	task.trial = true
	method, err := trainers[settings.Method].fit(ctx, task)
	if err != nil {
		return nil, Summary{}, err
	}
	model := locator.New(method, rules, past)
	halves := [2]outcomes{rehearse(model, validation, settings.Seed), rehearse(model, test, settings.Seed+1)}
	model.Calibration = halves[0].calibration()
	heldBack := Judge(model, test)
	model.Calibration = halves[0].and(halves[1]).calibration()
	if err := ctx.Err(); err != nil {
		return nil, Summary{}, err
	}
	if method, err = extend(ctx, newFitting(settings, history, nil), model, true); err != nil {
		return nil, Summary{}, err
	}
	doubtFewAuthors(model.Calibration, history.Tweets)
	return seal(method, model.Calibration, history, rules, settings, heldBack)
}

// Reindex returns a trained model, tuned and calibrated as it is, over other tweets. Nothing of the old ones stays in its index.
func Reindex(ctx context.Context, model *locator.Model, tweets []table.Tweet) (*locator.Model, Summary, error) {
	settings, summary, err := describe(model)
	if err != nil {
		return nil, Summary{}, err
	}
	history, rules, err := prepare(tweets, settings)
	if err != nil {
		return nil, Summary{}, err
	}
	method, err := extend(ctx, newFitting(settings, history, nil), model, false)
	if err != nil {
		return nil, Summary{}, err
	}
	return seal(method, model.Calibration, history, rules, settings, summary.HeldBack)
}

// describe reads back how a sealed model was trained.
func describe(model *locator.Model) (settings Settings, summary Summary, err error) {
	if err := cmp.Or(json.Unmarshal(model.Manifest.Settings, &settings), json.Unmarshal(model.Manifest.Metrics, &summary)); err != nil {
		return settings, summary, fmt.Errorf("the model's settings and metrics: %w", err)
	}
	return settings, summary, nil
}

func prepare(tweets []table.Tweet, settings Settings) (History, locator.Rules, error) {
	history, err := NewHistory(tweets, settings)
	if err != nil {
		return History{}, locator.Rules{}, err
	}
	rules := rulesFor(history, settings)
	if rules.NoAuthor {
		forgetAuthors(history.Tweets)
	}
	return history, rules, nil
}

func rulesFor(history History, settings Settings) locator.Rules {
	how := trainers[settings.method()]
	return locator.Rules{
		Timezone: settings.Timezone, NoAuthor: settings.NoAuthor || how.needsAuthor == nil || !how.needsAuthor(settings),
		RadiusKm: settings.Radius(), BoxTrust: boxTrust(history), Centres: history.Centres,
	}
}

func forgetAuthors(tweets []table.Tweet) []table.Tweet {
	for i := range tweets {
		tweets[i].UserID = ""
	}
	return tweets
}

func seal(method locator.Method, calibration locator.Calibration, history History, rules locator.Rules, settings Settings, heldBack Verdict) (*locator.Model, Summary, error) {
	model := locator.New(method, rules, history.Tweets)
	model.Calibration = calibration
	model.Calibration.Newest, model.Calibration.ShelfLifeHours = shelfLife(history.Tweets)
	summary := Summary{Method: settings.Method, Tweets: len(history.Tweets), Newest: history.newest, HeldBack: heldBack}
	undated, err := undatedFiles(history.Tweets)
	if err != nil {
		return nil, Summary{}, err
	}
	description := manifest.Description{Method: settings.Method, Settings: settings, Metrics: summary, Fingerprint: fingerprint(history.Tweets)}
	if err := model.Seal(description, undated...); err != nil {
		return nil, Summary{}, err
	}
	summary.ModelID, summary.Centres = model.Manifest.ID, slices.Clone(history.Centres)
	return model, summary, nil
}
