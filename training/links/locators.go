package links

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/link"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/training/locators"
	"github.com/tweetloc/tweetloc/training/study"
)

// trainingShare of the geotagged tweets, the earliest, are the locators' history: the thesis has three weeks of four.
const trainingShare = 0.75

// CompareLocators trains each candidate on the earlier geotagged tweets of a classified table, and measures it on the
// incident tweets that follow. As in the thesis, every answer counts, however unsure. Inferred points in the table are ignored.
func CompareLocators(ctx context.Context, tweets, crashes string, candidates []study.Candidate, settings Settings) (Evaluation, error) {
	e, err := newEvaluator(ctx, crashes, settings)
	if err != nil {
		return Evaluation{}, err
	}
	history, err := locators.ReadGeotagged(ctx, tweets)
	if err != nil {
		return Evaluation{}, err
	}
	history = slices.DeleteFunc(history, func(t table.Tweet) bool { return t.CreatedAt.IsZero() })
	if len(history) == 0 {
		return Evaluation{}, fmt.Errorf("%s: %w: none has both a point and a time", tweets, locators.ErrTooFew)
	}
	slices.SortStableFunc(history, func(a, b table.Tweet) int { return a.CreatedAt.Compare(b.CreatedAt) })
	history = history[:int(trainingShare*float64(len(history)-1))+1]
	incidents, period, err := readIncidents(ctx, tweets, history[len(history)-1].CreatedAt, settings.Selection)
	if err != nil {
		return Evaluation{}, err
	}
	for _, candidate := range candidates {
		candidate.Settings.Timezone, candidate.Settings.Seed = settings.Timezone, settings.Seed
		rows, err := locate(ctx, history, incidents, candidate.Settings)
		if err != nil {
			return Evaluation{}, fmt.Errorf("%s on %s: %w", candidate.Name, tweets, err)
		}
		if err := e.add(ctx, candidate.Name, link.Reports{Rows: rows, Period: period}); err != nil {
			return Evaluation{}, err
		}
	}
	return e.Evaluation, nil
}

// readIncidents returns the incident tweets posted after a time, and the period of all tweets after it.
// They lose their authors, whose history would put a crash at their home.
func readIncidents(ctx context.Context, path string, after time.Time, selection link.Selection) (incidents []table.Tweet, period link.Period, err error) {
	incidents, err = dataset.ReadRows(ctx, path, func(record arrow.RecordBatch) (rows []table.Tweet, err error) {
		isReport, err := selection.Reports(record)
		if err != nil {
			return nil, err
		}
		tweets, err := table.Tweets(record)
		for i, tweet := range tweets {
			if !tweet.CreatedAt.After(after) {
				continue
			}
			if period.Add(tweet.CreatedAt); isReport(i) {
				rows = append(rows, table.Tweet{CreatedAt: tweet.CreatedAt, Text: strings.Clone(tweet.Text), Point: tweet.Point, Place: tweet.Place, App: tweet.App})
			}
		}
		return rows, err
	})
	if err == nil && len(incidents) == 0 {
		err = fmt.Errorf("%s has no tweet with the label %q after %s, where the locators' history ends", path, selection.IncidentLabel(), after.Format(time.RFC3339))
	}
	return incidents, period, err
}

func locate(ctx context.Context, history, incidents []table.Tweet, settings locators.Settings) (reports []link.Report, err error) {
	model, _, err := locators.Train(ctx, history, settings)
	if err != nil {
		return nil, err
	}
	if model, err = model.With(locator.Options{MinConfidence: new(0.0)}); err != nil {
		return nil, err
	}
	for i, answer := range model.Locate(incidents) {
		if answer.Point.Valid() {
			reports = append(reports, link.Report{Time: incidents[i].CreatedAt, Point: answer.Point, Inferred: answer.Source == table.SourceInferred})
		}
	}
	return reports, nil
}
