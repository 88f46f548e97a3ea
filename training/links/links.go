// Package links measures how well incident tweets detect crashes, beside what chance alone gives.
package links

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/internal/progress"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/link"
)

// Settings shape an evaluation. The zero value gives the defaults.
type Settings struct {
	link.Selection `embed:""`
	Shift          string `json:"shift,omitempty" help:"Shift the crashes by days or by weeks (default: weeks, if there are seven or more)." placeholder:"UNIT"`
	Timezone       string `json:"timezone,omitempty" help:"The zone whose clock time shifted crashes keep (default: UTC)." placeholder:"ZONE"`
	Seed           uint64 `json:"seed,omitempty" help:"Seed for training the locators of a study." placeholder:"N"`
}

// Evaluation holds a result for each located table or locator.
type Evaluation struct {
	Settings Settings    `json:"settings"`
	Crashes  link.Counts `json:"crashes"`
	Results  []Result    `json:"results"`
}

// Result is measured on the days that both the tweets and the crashes cover.
type Result struct {
	Name    string   `json:"name"`
	Days    int      `json:"days"`
	Crashes int      `json:"crashes"`
	Shift   string   `json:"shift"` // days or weeks
	Shifts  int      `json:"shifts"`
	Samples []Sample `json:"samples"` // geotagged, located and both
	Warning string   `json:"warning,omitempty"`
}

// Sample is a set of incident tweets, by the source of their points.
type Sample struct {
	Name   string  `json:"name"`
	Tweets int     `json:"tweets"`
	Curve  []Point `json:"curve"` // for 1 to 30 minutes
}

// Point holds the rates for tweets posted from 0 to Minutes after a crash.
type Point struct {
	Minutes   int  `json:"minutes"`
	Accuracy  Rate `json:"accuracy"`       // the share of the tweets that are linked
	Detection Rate `json:"detection_rate"` // the share of the crashes that are linked
}

// Evaluate measures each of the classified and located tables against a crashes table.
func Evaluate(ctx context.Context, tables []string, crashes string, settings Settings) (Evaluation, error) {
	e, err := newEvaluator(ctx, crashes, settings)
	if err != nil {
		return Evaluation{}, err
	}
	for _, path := range tables {
		reports, err := link.ReadReports(ctx, path, settings.Selection)
		if err != nil {
			return Evaluation{}, err
		}
		if err := e.add(ctx, path, reports); err != nil {
			return Evaluation{}, err
		}
	}
	return e.Evaluation, nil
}

// ErrNoSharedDay is why nothing can be measured when the tweets and the crashes are from different times.
var ErrNoSharedDay = errors.New("no tweet on any day that the crashes cover")

// Measure is Evaluate for one set of reports that are already in memory, on the days of their Period.
func Measure(ctx context.Context, reports link.Reports, crashes string, settings Settings) (Result, error) {
	e, err := newEvaluator(ctx, crashes, settings)
	if err != nil {
		return Result{}, err
	}
	if err := e.add(ctx, "the table", reports); err != nil {
		return Result{}, err
	}
	return e.Results[0], nil
}

type evaluator struct {
	Evaluation
	feed link.Feed
	zone *time.Location
}

func newEvaluator(ctx context.Context, crashes string, settings Settings) (*evaluator, error) {
	if err := settings.Check(); err != nil {
		return nil, err
	}
	if !slices.Contains([]string{"", "days", "weeks"}, settings.Shift) {
		return nil, usage.Errorf("--shift is %q: it must be days or weeks", settings.Shift)
	}
	zone, err := usage.Timezone(settings.Timezone)
	if err != nil {
		return nil, err
	}
	feed, err := link.ReadFeed(ctx, crashes)
	return &evaluator{Evaluation{Settings: settings, Crashes: feed.Counts}, feed, zone}, err
}

// add measures one set of reports.
func (e *evaluator) add(ctx context.Context, name string, all link.Reports) error {
	days := newCalendar(all.Period, e.feed, e.zone, e.Settings.Shift)
	if len(days.days) == 0 {
		return fmt.Errorf("%s has %w. Crashes: %s", name, ErrNoSharedDay, e.feed.Counts)
	}
	reports := slices.DeleteFunc(all.Rows, func(r link.Report) bool { return !days.holds(r.Time) })
	crashes := slices.DeleteFunc(slices.Clone(e.feed.Crashes), func(c link.Crash) bool { return !days.holds(c.Time) })
	index := link.IndexReports(reports, e.Settings.Radius())

	counts := make([]linked, 1+days.shifts()) // as observed, and then for each shift
	task := progress.Start(ctx, "shift crashes", int64(len(counts)))
	defer task.Done()
	if err := parallel.Try(ctx, len(counts), func(_, places int) (err error) {
		counts[places], err = countLinked(reports, index, crashes, func(t time.Time) time.Time {
			if places == 0 {
				return t
			}
			return days.shifted(t, places)
		})
		task.Add(1)
		return err
	}); err != nil {
		return err
	}

	result := Result{Name: name, Days: len(days.days), Crashes: len(crashes), Shift: "days", Shifts: days.shifts(), Warning: all.Warning}
	if days.step > 1 {
		result.Shift = "weeks"
	}
	if result.Shifts == 0 {
		result.Warning = fmt.Sprintf("chance is unknown: it takes at least %d %s of both tweets and crashes", leastShifts+2, result.Shift)
	}
	var sizes [len(sampleNames)]int
	for _, report := range reports {
		sizes[sampleOf(report)]++
		sizes[both]++
	}
	for sample, size := range sizes {
		result.Samples = append(result.Samples, Sample{sampleNames[sample], size, curve(counts, sample, size, len(crashes))})
	}
	e.Results = append(e.Results, result)
	return nil
}

func curve(counts []linked, sample, tweets, crashes int) (points []Point) {
	for minutes := 1; minutes <= longestDelay; minutes++ {
		var linkedTweets, linkedCrashes []float64
		for i := range counts {
			count := counts[i][sample][minutes]
			linkedTweets, linkedCrashes = append(linkedTweets, float64(count.tweets)), append(linkedCrashes, float64(count.crashes))
		}
		points = append(points, Point{minutes, newRate(linkedTweets, tweets), newRate(linkedCrashes, crashes)})
	}
	return points
}
