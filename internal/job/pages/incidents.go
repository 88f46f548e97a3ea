package pages

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/export/report"
	"github.com/tweetloc/tweetloc/models/link"
	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/training/classifiers"
	"github.com/tweetloc/tweetloc/training/links"
)

// readLayers returns the crashes and events of the tweets' days.
func readLayers(ctx context.Context, sources Sources, tweets *census) ([]report.Layer, error) {
	const status, dateColumn = "status", "local_date"
	read := func(path, timeColumn string) (points map[link.Status][]geo.Point, err error) {
		if points = map[link.Status][]geo.Point{}; path == "" {
			return points, nil
		}
		_, err = dataset.ReadRows(ctx, path, func(record arrow.RecordBatch) ([]struct{}, error) {
			r := table.NewReader(record, timeColumn, table.Lat, table.Lon)
			when, localDate, point, statusOf := r.Times(timeColumn), r.Times(dateColumn), r.Points(), r.Strings(status)
			for i := 0; r.Err() == nil && i < int(record.NumRows()); i++ {
				if kind := link.Status(statusOf(i)); point(i).Valid() && tweets.covers(cmp.Or(when(i), localDate(i))) {
					points[kind] = append(points[kind], point(i))
				}
			}
			return nil, r.Err()
		}, timeColumn, dateColumn, table.Lat, table.Lon, status)
		return points, err
	}
	crashes, crashesErr := read(sources.Crashes, table.OccurredAt)
	events, eventsErr := read(sources.Events, "first_report_at")
	return []report.Layer{
		{Name: "Police crash reports", Mark: report.Crash, Points: crashes[""]},
		{Name: "Events that match a report", Mark: report.MatchedEvent, Points: events[link.Matched]},
		{Name: "Events that match none", Mark: report.UnmatchedEvent, Points: events[link.Unmatched]},
		{Name: "Events that await the police feed", Mark: report.PendingEvent, Points: events[link.Pending]},
	}, cmp.Or(crashesErr, eventsErr)
}

// addIncidents adds the detection rate against chance and the classifier's figures, as far as the sources allow.
func addIncidents(ctx context.Context, page *report.Page, sources Sources, tweets *census) error {
	section := report.Section{Title: "Incidents"}
	if sources.Crashes != "" && sources.IncidentTweets == "" {
		section.Lead = "The detection rate is unknown, since the tweets are not classified."
	} else if sources.Crashes != "" {
		result, unknown, err := detect(ctx, sources, tweets)
		if err != nil {
			return err
		}
		if section.Lead = unknown; unknown == "" {
			section = detection(section.Title, result, sources.Radius())
			rate := lastPoint(result.Samples[len(result.Samples)-1]).Detection
			meaning := "of crashes have a tweet nearby"
			if rate.Chance != nil {
				meaning += "; chance gives " + report.Percent(rate.Chance.Mean)
			}
			if result.Crashes > 0 {
				page.Headlines = append(page.Headlines, report.Headline{Value: report.Percent(rate.Observed), Meaning: meaning})
			}
		}
	}
	if sources.Classifier != "" {
		model, err := manifest.Describe(sources.Classifier)
		if err != nil {
			return err
		}
		var metrics classifiers.Metrics
		if err := json.Unmarshal(model.Metrics, &metrics); err != nil {
			return fmt.Errorf("the metrics of %s: %w", sources.Classifier, err)
		}
		section.Panels = append(section.Panels, labelsPanel(fmt.Sprintf("The %s classifier %s, cross-validated", model.Method, model.ID), metrics))
	}
	if section.Lead != "" || len(section.Panels) > 0 {
		page.Sections = append(page.Sections, section)
	}
	return nil
}

// detect measures the detection rate on the tweets' days, or says why it is unknown.
func detect(ctx context.Context, sources Sources, tweets *census) (_ links.Result, unknown string, err error) {
	reports, err := link.ReadReports(ctx, sources.IncidentTweets, sources.Selection)
	if err != nil {
		return links.Result{}, "", err
	}
	reports.Period = tweets.period
	result, err := links.Measure(ctx, reports, sources.Crashes, links.Settings{Selection: sources.Selection, Timezone: sources.Timezone})
	if errors.Is(err, links.ErrNoSharedDay) {
		return result, "The detection rate is unknown, since the crashes cover none of the tweets' days.", nil
	}
	return result, "", err
}
