package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/internal/progress"
	"github.com/tweetloc/tweetloc/internal/usage"
)

// Paths name the tables that Tables reads and writes.
type Paths struct {
	Tweets  string // classified, and perhaps located
	Crashes string // with none, every event is pending
	Links   string // not written if empty
	Events  string // not written if empty
	// InPlace rewrites only the days that differ, instead of replacing each table in one step.
	InPlace bool
}

// Summary counts what Tables read and wrote.
type Summary struct {
	IncidentTweets Counts         `json:"incident_tweets"`
	Crashes        Counts         `json:"crashes"`
	Links          int            `json:"links"`
	LinkedTweets   int            `json:"linked_tweets"`
	LinkedCrashes  int            `json:"linked_crashes"`
	Events         map[Status]int `json:"events,omitempty"`
	Warnings       []string       `json:"warnings,omitempty"`
}

// Tables replaces the links and events tables. It starts afresh each time, so a late police report finds its tweets.
func Tables(ctx context.Context, paths Paths, settings Settings) (Summary, error) {
	if err := cmp.Or(settings.Check(), paths.check()); err != nil {
		return Summary{}, err
	}
	defer progress.Start(ctx, "link", 0).Done()
	var feed Feed
	var feedErr error
	var reading sync.WaitGroup
	if paths.Crashes != "" {
		reading.Go(func() { feed, feedErr = ReadFeed(ctx, paths.Crashes) })
	}
	reports, err := readReports(ctx, paths.Tweets, settings.Selection, paths.Events != "")
	reading.Wait()
	if err := cmp.Or(err, feedErr); err != nil {
		return Summary{}, err
	}
	links, err := Join(ctx, reports.Rows, feed.Crashes, settings)
	if err != nil {
		return Summary{}, err
	}
	summary, rows := summarise(reports, feed, links), rowMaker{reports.Rows, feed.Crashes}
	write := dataset.WriteTable
	if paths.InPlace {
		write = dataset.Update
	}
	if paths.Links != "" {
		if _, err := write(ctx, paths.Links, dataset.Links, inBatches(links, rows.links)); err != nil {
			return summary, err
		}
	}
	if paths.Events == "" {
		return summary, nil
	}
	events := Group(reports.Rows, links, feed.Coverage, settings)
	summary.Events = map[Status]int{Matched: 0, Unmatched: 0, Pending: 0}
	for _, event := range events {
		summary.Events[event.Status]++
	}
	_, err = write(ctx, paths.Events, dataset.Incidents, inBatches(events, rows.events))
	return summary, err
}

// check refuses, before either table is replaced, what would stop the second.
func (p Paths) check() error {
	if p.Tweets == dataset.Pipe && p.Crashes == dataset.Pipe {
		return usage.Errorf("--tweets and --crashes cannot both be read from stdin")
	}
	if p.Events == "" {
		return nil
	}
	links, linksErr := filepath.Abs(p.Links)
	events, eventsErr := filepath.Abs(p.Events)
	if err := cmp.Or(linksErr, eventsErr); err != nil {
		return err
	}
	within := func(inner, outer string) bool {
		return strings.HasPrefix(inner+string(filepath.Separator), outer+string(filepath.Separator))
	}
	if p.Links != "" && (within(links, events) || within(events, links)) {
		return usage.Errorf("--out and --events are separate tables: neither can be in the other's place")
	}
	if p.Events == dataset.Pipe {
		return nil
	}
	if err := durable.CheckOwner(p.Events, dataset.Incidents); err != nil {
		return errors.New(strings.TrimSuffix(err.Error(), " (--out)") + " (--events)")
	}
	return nil
}

func summarise(reports Reports, feed Feed, links []Link) Summary {
	summary := Summary{IncidentTweets: reports.Counts, Crashes: feed.Counts, Links: len(links)}
	linked := make([]bool, len(feed.Crashes))
	for i, link := range links {
		if i == 0 || links[i-1].Report != link.Report {
			summary.LinkedTweets++
		}
		if !linked[link.Crash] {
			linked[link.Crash] = true
			summary.LinkedCrashes++
		}
	}
	if reports.Warning != "" {
		summary.Warnings = append(summary.Warnings, reports.Warning)
	}
	if len(feed.Crashes) > 0 && len(reports.Rows) > 0 && len(links) == 0 &&
		!slices.ContainsFunc(reports.Rows, func(r Report) bool { return feed.Coverage.Covers(r.Time) && feed.Coverage.reaches(r.Point) }) {
		summary.Warnings = append(summary.Warnings, "the crashes cover the time and place of no incident tweet")
	}
	return summary
}

func (s Summary) String() string {
	text := fmt.Sprintf("Incident tweets: %s\nCrashes: %s\n%d links join %d tweets to %d crashes\n",
		s.IncidentTweets, s.Crashes, s.Links, s.LinkedTweets, s.LinkedCrashes)
	if s.Events != nil {
		text += fmt.Sprintf("Events: %d matched, %d unmatched, %d pending\n", s.Events[Matched], s.Events[Unmatched], s.Events[Pending])
	}
	for _, warning := range s.Warnings {
		text += "Warning: " + warning + "\n"
	}
	return text
}
