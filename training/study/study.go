// Package study compares locators on held-back tweets, and reruns the studies of
// Gonzalez Paule (2019) and Ajao et al. (2018) on any geotagged tweets.
package study

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/progress"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/training/locators"
)

// fewTweets is the size of a group below which its shares may be off by ten points.
const fewTweets = 100

// Run fits each method that the settings name to some of the geotagged tweets, and tests them all on others.
func Run(ctx context.Context, tweets []table.Tweet, settings Settings) (*Results, error) {
	p, err := settings.plan()
	if err != nil {
		return nil, err
	}
	history, err := locators.NewHistory(tweets, p.candidates[0].Settings)
	if err != nil {
		return nil, err
	}
	positions, err := p.positions(history.Tweets)
	if err != nil {
		return nil, err
	}
	folds := max(1, p.Folds)
	task := progress.Start(ctx, fmt.Sprintf("comparing %d locators", len(p.candidates)), int64(folds*len(p.candidates)))
	defer task.Done()
	ctx = progress.Hidden(ctx)

	r := &Results{Settings: p.Settings, Baseline: p.candidates[p.baseline].Name, Tweets: len(history.Tweets), Notes: p.notes(history.Tweets)}
	for _, c := range p.candidates {
		r.Methods = append(r.Methods, Result{Name: c.Name, Flags: c.Flags})
	}
	for number := range folds {
		f, err := p.fold(history.Tweets, positions, number)
		if err != nil {
			return nil, err
		}
		if len(f.test) == 0 {
			task.Add(int64(len(p.candidates)))
			continue
		}
		r.Repeats += f.repeats
		r.addSubjects(f.test, number, authorsOf(f.past))
		bench := locators.NewBench(locators.History{Tweets: f.past, Centres: history.Centres}, f.validation)
		for i, c := range p.candidates {
			started := time.Now()
			model, err := bench.Fit(ctx, c.Settings)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", c.Name, err)
			}
			r.Methods[i].TrainSeconds += time.Since(started).Seconds()
			r.Methods[i].test(model, f.test)
			task.Add(1)
		}
	}
	r.measure(p.baseline)
	if first := r.Methods[0].Figures[0]; p.Split == byTime && (first.Group == KnownAuthors || first.Group == NewAuthors && first.Tweets < fewTweets) {
		r.Notes = append(r.Notes, "Few of these tweets are by new authors, unlike most tweets to locate: --split author tests on those alone.")
	}
	return r, context.Cause(ctx)
}

// Judge tests a saved model, beside the constant guess, on the tweets that are newer than its own.
// Of the settings it uses KeepRepeats and Seed.
func Judge(name string, model *locator.Model, tweets []table.Tweet, settings Settings) (*Results, error) {
	older, fresh, err := locators.Fresh(model, tweets)
	if err != nil {
		return nil, err
	}
	r := &Results{
		Settings: Settings{Split: byTime, KeepRepeats: settings.KeepRepeats, RadiusKm: model.Rules.RadiusKm, Seed: settings.Seed},
		Baseline: constantGuess, Tweets: len(older) + len(fresh),
		Methods: []Result{{Name: constantGuess, Flags: constantGuess}, {Name: name, Flags: model.Manifest.Method}},
	}
	if all := len(fresh); !settings.KeepRepeats {
		fresh = locators.Novel(older, fresh)
		r.Repeats = all - len(fresh)
	}
	if len(fresh) < 2 {
		return nil, fmt.Errorf("%d of the tweets are newer than the model and have a new text, which is too few: add tweets, or give --keep-repeats", len(fresh))
	}
	if slices.ContainsFunc(fresh, func(tweet table.Tweet) bool { return tweet.CreatedAt.IsZero() }) {
		r.Notes = append(r.Notes, "Some tweets have no time. The model did not learn from them, but it may have learnt from later ones.")
	}
	known := authorsOf(older)
	for i, guess := range model.Guess(locators.Queries(model, fresh)) {
		if guess.KnownAuthor {
			known[fresh[i].UserID] = true
		}
	}
	if len(known) == 0 && model.Rules.NoAuthor {
		known, r.Notes = nil, append(r.Notes, "The model keeps no authors. To tell new ones from known ones, include its own tweets in the table.")
	}
	r.addSubjects(fresh, 0, known)
	r.Methods[1].test(model, fresh)

	// A model keeps no constant guess, so each half of the tweets gets that of all the others.
	halves := [2][]table.Tweet{fresh[:len(fresh)/2], fresh[len(fresh)/2:]}
	for i, half := range halves {
		constant := locator.NewConstant(slices.Concat(older, halves[1-i]), model.Rules.RadiusKm)
		for j, guess := range (&locator.Model{Method: constant}).Guess(locators.Queries(model, half)) {
			r.Methods[0].Answers = append(r.Methods[0].Answers, Answer{ErrorKm: geo.Km(guess.Point, half[j].Point), Confidence: math.NaN()})
		}
	}
	r.measure(0)
	return r, nil
}

func authorsOf(tweets []table.Tweet) map[string]bool {
	authors := map[string]bool{}
	for i := range tweets {
		authors[tweets[i].UserID] = true
	}
	return authors
}

// addSubjects notes the tweets about to be tested. Without the known authors, it says nothing of theirs.
func (r *Results) addSubjects(test []table.Tweet, fold int, known map[string]bool) {
	for i := range test {
		subject := Subject{ID: test[i].ID, Fold: fold, point: test[i].Point}
		if author := test[i].UserID; author != "" && known != nil {
			if subject.Group = NewAuthors; known[author] {
				subject.Group = KnownAuthors
			}
		}
		r.Subjects = append(r.Subjects, subject)
	}
	r.Tested = len(r.Subjects)
}

// test adds a model's answers to some tweets, however unsure they are.
func (r *Result) test(model *locator.Model, tweets []table.Tweet) {
	started, queries := time.Now(), locators.Queries(model, tweets)
	blind := make([]table.Tweet, len(queries))
	for i := range queries {
		blind[i] = queries[i].Tweet
	}
	for i, answer := range model.Rehearse(blind, false) {
		errorKm := math.NaN()
		if answer.Point.Valid() {
			errorKm = geo.Km(answer.Point, tweets[i].Point)
		}
		r.Answers = append(r.Answers, Answer{ErrorKm: errorKm, Confidence: answer.Confidence})
	}
	r.LocateSeconds += time.Since(started).Seconds()
	r.addRankings(model.Method, queries, tweets)
}

// notes say what a reader must know of a split to trust its figures.
func (s Settings) notes(tweets []table.Tweet) (notes []string) {
	dated := !tweets[len(tweets)-1].CreatedAt.IsZero()
	if s.Split == byTime && !dated {
		notes = append(notes, "The tweets have no times, so they were held back in the order of their ids.")
	}
	if s.Split == byFolds {
		notes = append(notes, "Random folds reward recognising the author: --split author shows how a method does on strangers.")
	}
	if s.Split != byTime && dated {
		notes = append(notes, "Under this split the classifiers also learn from later tweets, while the methods that search a history look only at earlier ones.")
	}
	return notes
}
