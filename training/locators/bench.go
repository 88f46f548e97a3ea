package locators

import (
	"context"
	"errors"
	"slices"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/training/calibrate"
)

// Bench fits one method after another to the same tweets, so that they can be compared. They share what they can.
type Bench struct {
	past       History
	validation []table.Tweet
	tasks      map[bool]*Task // by Settings.NoAuthor
}

// NewBench takes the tweets to index and learn from, and others to tune and calibrate on. Both are oldest first.
func NewBench(past History, validation []table.Tweet) *Bench {
	return &Bench{past, validation, map[bool]*Task{}}
}

// Fit returns a model that is calibrated for queries without a box. It is not sealed, and has not indexed the validation tweets.
func (b *Bench) Fit(ctx context.Context, settings Settings) (*locator.Model, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	settings.Method, settings.RadiusKm = settings.method(), settings.Radius()
	task := b.task(settings)
	method, err := trainers[settings.Method].fit(ctx, &task)
	if err != nil {
		return nil, err
	}
	model := locator.New(method, rulesFor(b.past, settings), task.Past)
	queries, found := Queries(model, task.Validation), outcomes{}
	for i, guess := range model.Guess(queries) {
		if guess.Point.Valid() {
			outcome := calibrate.Outcome{Score: guess.Score, True: geo.Km(guess.Point.Rounded(), task.Validation[i].Point) <= settings.RadiusKm}
			found[locator.NoAuthor] = append(found[locator.NoAuthor], outcome) // the curve for all that have none
			if situation := locator.SituationOf(&queries[i], guess); situation != locator.NoAuthor {
				found[situation] = append(found[situation], outcome)
			}
		}
	}
	model.Calibration = found.calibration()
	return model, context.Cause(ctx)
}

func (b *Bench) task(settings Settings) Task {
	if b.tasks[settings.NoAuthor] == nil {
		first := &Task{Centres: locator.NewCentreSet(b.past.Centres), Past: b.past.Tweets, Validation: b.validation, Shared: &Shared{KeepRankings: true}}
		if settings.NoAuthor {
			first.Past, first.Validation = forgetAuthors(slices.Clone(first.Past)), forgetAuthors(slices.Clone(first.Validation))
		}
		b.tasks[settings.NoAuthor] = first
	}
	task := *b.tasks[settings.NoAuthor]
	task.Settings = settings
	task.Zone, _ = settings.zone() // checked by Fit
	return task
}

// Queries returns geotagged tweets as a model may see them in a test: without the point, and without the place, which was looked up from it.
func Queries(model *locator.Model, tweets []table.Tweet) []corpus.Query {
	queries := make([]corpus.Query, len(tweets))
	for i, tweet := range tweets {
		tweet.Place = table.Place{}
		queries[i] = model.Query(&tweet)
	}
	return queries
}

// ErrNotFresh means that a model may have learnt from all the tweets that were to judge it.
var ErrNotFresh = errors.New("no tweet with a point is newer than the model's own, so none can judge it")

// Fresh parts the usable tweets into those that a sealed model may have learnt from, and those that are newer.
// Undated tweets count as newer, unless the tweets are the model's whole history.
func Fresh(model *locator.Model, tweets []table.Tweet) (older, fresh []table.Tweet, err error) {
	settings, summary, err := describe(model)
	if err != nil {
		return nil, nil, err
	}
	centres := locator.CentreSet{}
	if history, _, err := prepare(tweets, settings); err == nil {
		if fingerprint(history.Tweets) == model.Manifest.Fingerprint {
			return nil, nil, ErrNotFresh
		}
		centres = locator.NewCentreSet(history.Centres)
	}
	for _, tweet := range tweets {
		switch {
		case !model.HasOwnPoint(&tweet) || centres.Has(tweet.Point):
		case tweet.CreatedAt.IsZero() || tweet.CreatedAt.After(summary.Newest):
			fresh = append(fresh, tweet)
		default:
			older = append(older, tweet)
		}
	}
	if len(fresh) == 0 {
		return nil, nil, ErrNotFresh
	}
	return older, fresh, nil
}
