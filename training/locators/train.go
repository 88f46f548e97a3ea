// Package locators trains, calibrates and judges the models of package locator.
package locators

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/progress"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/models/manifest"
)

// Task is what a method is fitted to.
type Task struct {
	Settings
	Zone    *time.Location
	Centres locator.CentreSet
	// Past is the history to index and to learn from, oldest first.
	Past []table.Tweet
	// Validation is later than all of Past, for tuning and stopping early.
	Validation []table.Tweet
	// Trial says that the fit only calibrates and judges a later one, which may take more time.
	Trial bool
	// Shared, which may be nil, saves work between fits to the same Past and Validation.
	Shared *Shared
}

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
	zone, _ := settings.zone() // checked above
	centres := locator.NewCentreSet(rules.Centres)
	past, validation, test := split(history.Tweets, settings.Seed)

	task := progress.Start(ctx, "training the "+settings.Method+" locator", 0)
	defer task.Done()
	method, err := trainers[settings.Method].fit(ctx, &Task{Settings: settings, Zone: zone, Centres: centres, Past: past, Validation: validation, Trial: true})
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
	if settings.Method == DefaultMethod {
		// It tunes nothing, and learns most from the newest tweets, so it is fitted again with them.
		method, err = fitPlaces(ctx, &Task{Settings: settings, Zone: zone, Centres: centres, Past: history.Tweets})
		if settings.RadiusKm == trainers[DefaultMethod].radiusKm { // for any other, its odds answer another question
			temper(model.Calibration)
		}
	} else {
		method, err = reindexed(ctx, method, history.Tweets, settings)
	}
	if err != nil {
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
	method, err := reindexed(ctx, model.Method, history.Tweets, settings)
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

func reindexed(ctx context.Context, tuned locator.Method, history []table.Tweet, settings Settings) (locator.Method, error) {
	if quadtree, is := tuned.(*locator.Quadtree); is {
		return refitQuadtree(ctx, quadtree, history, settings)
	}
	return tuned.(locator.Reindexer).Reindexed(history) // as all other methods are
}

func seal(method locator.Method, calibration locator.Calibration, history History, rules locator.Rules, settings Settings, heldBack Verdict) (*locator.Model, Summary, error) {
	model := locator.New(method, rules, history.Tweets)
	model.Calibration = calibration
	model.Calibration.Newest, model.Calibration.ShelfLifeHours = shelfLife(history.Tweets)
	summary := Summary{Method: settings.Method, Tweets: len(history.Tweets), Newest: history.Tweets[len(history.Tweets)-1].CreatedAt, HeldBack: heldBack}
	err := model.Seal(manifest.Description{Method: settings.Method, Settings: settings, Metrics: summary, Fingerprint: fingerprint(history.Tweets)})
	if err != nil {
		return nil, Summary{}, err
	}
	summary.ModelID, summary.Centres = model.Manifest.ID, slices.Clone(history.Centres)
	return model, summary, nil
}

// boxTrust measures how often a place box holds its tweet's point. Few boxes leave it near the prior.
func boxTrust(history History) float64 {
	const prior, priorWeight, slackKm = 0.95, 50, 0.25
	inside, boxed := prior*priorWeight, float64(priorWeight)
	tweets, centres := history.Tweets, locator.NewCentreSet(history.Centres)
	for i := range tweets {
		if box := centres.TrueBox(tweets[i].Place); box.Valid() {
			boxed++
			if box.Widened(slackKm).Contains(tweets[i].Point) {
				inside++
			}
		}
	}
	return min(prior, inside/boxed) // a place attached to a point is looked up from it; one that an author picks is less sure
}
