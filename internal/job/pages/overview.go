// Package pages decides what each report shows. It turns tables, models, run records and evaluations into pages of package report.
package pages

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/export/report"
	"github.com/tweetloc/tweetloc/internal/progress"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/link"
)

// defaultDays is eight weeks, which lets chance be measured with crashes that keep their weekday.
const defaultDays = 56

// Sources are what an overview draws on. Only Tweets is needed.
type Sources struct {
	Tweets         string `placeholder:"DIR" help:"A located table, or any table of tweets."`
	Crashes        string `placeholder:"DIR" help:"A crashes table, for the map and, if the tweets have labels, the detection rate."`
	Events         string `placeholder:"DIR" help:"The table that link wrote to --events."`
	Model          string `placeholder:"MODEL" help:"A locator, for its accuracy and feature importance."`
	Timezone       string `placeholder:"ZONE" help:"The zone whose clock time crashes keep when chance is measured (default: UTC)."`
	link.Selection `embed:""`

	// The job gives these too.
	IncidentTweets string `kong:"-"` // a table that holds the rows of Tweets with the incident label
	Classifier     string `kong:"-"`
}

// Tables is Overview for tables that no job keeps, whose incident tweets lie among the rest.
func Tables(ctx context.Context, sources Sources, days int) (report.Page, error) {
	schema, err := dataset.Schema(sources.Tweets)
	if err != nil {
		return report.Page{}, err
	}
	if !schema.HasField(table.Text) && !schema.HasField(table.TweetID) {
		return report.Page{}, fmt.Errorf("%s is no table of tweets: it has neither a text nor a tweet_id column (--tweets)", sources.Tweets)
	}
	if schema.HasField(table.Label) || sources.AllTweets {
		sources.IncidentTweets = sources.Tweets
	}
	return Overview(ctx, sources, days, nil)
}

// Overview describes the newest days of some tweets (by default eight weeks), the models behind them, and the runs, oldest first.
func Overview(ctx context.Context, sources Sources, days int, runs []Run) (page report.Page, err error) {
	if days < 0 {
		return page, usage.Errorf("--days is %d: it must be 1 or more", days)
	}
	defer progress.Start(ctx, "drawing the report", 0).Done()
	tweets, err := takeCensus(ctx, sources.Tweets, cmp.Or(days, defaultDays))
	if err != nil {
		return page, err
	}
	page = report.Page{Title: "Located tweets and incidents", Subtitle: tweets.describe()}
	page.Headlines = []report.Headline{
		{Value: report.Count(tweets.all()), Meaning: "tweets"},
		{Value: report.Percent(share(tweets.own, tweets.all())), Meaning: "have a point of their own"},
		{Value: report.Percent(share(tweets.inferred, tweets.all())), Meaning: "more have an inferred point"},
	}
	layers, err := readLayers(ctx, sources, tweets)
	if err != nil {
		return page, err
	}
	page.Sections = append(page.Sections, report.Section{Title: "Map", Panels: []report.Panel{{
		Title: "Located tweets, crashes and events", Chart: report.Map{Tweets: tweets.density, Layers: layers},
		Note: "An event is a group of incident tweets that are close in space and time. Its point is rounded to about 500 m. " +
			"A larger mark stands for several. The scale bar is true at the middle latitude.",
	}}})
	if err := addLocator(&page, sources.Model); err != nil {
		return page, err
	}
	if err := addIncidents(ctx, &page, sources, tweets); err != nil {
		return page, err
	}
	page.Sections = append(page.Sections, quality(tweets, runs), trends(tweets, runs))
	if len(runs) > 0 {
		last := runs[len(runs)-1]
		page.Subtitle += fmt.Sprintf(" Run %d, %s UTC.", last.Number, last.Started.Format("2 Jan 2006 15:04"))
		for _, warning := range last.Warnings {
			page.Warnings = append(page.Warnings, warning.Message)
		}
		if last.Status == "failed" {
			page.Warnings = append(page.Warnings, fmt.Sprintf("run %d failed, and its record says why", last.Number))
		}
	}
	return page, nil
}

// share is NaN if there is no whole.
func share[N int | int64](part, whole N) float64 { return float64(part) / float64(whole) }

func date(t time.Time) string { return t.UTC().Format("2 Jan 2006") }
