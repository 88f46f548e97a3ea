package link

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
)

// Counts say what became of a table's incident tweets or crashes.
type Counts struct {
	Used    int `json:"used"`
	NoPoint int `json:"no_point"`
	NoTime  int `json:"no_time"` // of those with a point
}

// admit counts a row, and reports whether it can be linked.
func (c *Counts) admit(hasPoint bool, when time.Time) bool {
	switch {
	case !hasPoint:
		c.NoPoint++
	case when.IsZero():
		c.NoTime++
	default:
		c.Used++
		return true
	}
	return false
}

func (c Counts) String() string {
	return fmt.Sprintf("%d (left out: %d with no point, %d with no time of day)", c.Used, c.NoPoint, c.NoTime)
}

// Reports are the incident tweets of a table.
type Reports struct {
	Rows   []Report // in order of time
	Counts Counts
	Period Period // of all the table's tweets, whatever their label
	// Warning is set if no tweet has the incident label.
	Warning string
}

// Reports tells which rows of a classified record are incident reports. A retweet is none.
func (s Selection) Reports(record arrow.Record) (isReport func(row int) bool, err error) {
	if !s.AllTweets && table.Find(record, table.Label) == nil {
		return nil, fmt.Errorf("there is no %s column: run tweetloc classify first, or give --all-tweets", table.Label)
	}
	r := table.NewReader(record)
	label, retweet := r.Strings(table.Label), r.Bools(table.IsRetweet)
	return func(row int) bool { return (s.AllTweets || label(row) == s.IncidentLabel()) && !retweet(row) }, r.Err()
}

// ReadReports reads the incident tweets of a classified table, which may be located too.
func ReadReports(ctx context.Context, path string, selection Selection) (reports Reports, err error) {
	var otherLabels []string
	convert := func(record arrow.Record) (rows []Report, err error) {
		isReport, err := selection.Reports(record)
		if err != nil {
			return nil, err
		}
		r := table.NewReader(record, table.TweetID, table.CreatedAt, table.Lat, table.Lon)
		id, posted, point, text := r.Strings(table.TweetID), r.Times(table.CreatedAt), r.Points(), r.Strings(table.Text)
		label, probability := r.Strings(table.Label), r.Floats(table.LabelProbability)
		source, confidence := r.Strings(table.LocationSource), r.Floats(table.Confidence)
		if r.Err() != nil {
			return nil, r.Err()
		}
		for i := range int(record.NumRows()) {
			reports.Period.Add(posted(i))
			if !isReport(i) {
				if len(otherLabels) < 10 && label(i) != "" && label(i) != selection.IncidentLabel() && !slices.Contains(otherLabels, label(i)) {
					otherLabels = append(otherLabels, strings.Clone(label(i)))
				}
			} else if reports.Counts.admit(point(i).Valid(), posted(i)) {
				report := Report{TweetID: strings.Clone(id(i)), Time: posted(i), Point: point(i), Text: strings.Clone(text(i)), Confidence: 1, Probability: 1}
				if report.Inferred = source(i) == table.SourceInferred; report.Inferred {
					report.Confidence = confidence(i)
				}
				if !selection.AllTweets && !math.IsNaN(probability(i)) {
					report.Probability = probability(i)
				}
				rows = append(rows, report)
			}
		}
		return rows, nil
	}
	reports.Rows, err = dataset.ReadRows(ctx, path, convert, table.TweetID, table.CreatedAt, table.Lat, table.Lon, table.Text,
		table.Label, table.LabelProbability, table.IsRetweet, table.LocationSource, table.Confidence)
	slices.SortFunc(reports.Rows, func(a, b Report) int { return byTimeAndID(a.Time, b.Time, a.TweetID, b.TweetID) })
	if reports.Counts == (Counts{}) && len(otherLabels) > 0 {
		reports.Warning = fmt.Sprintf("no tweet has the label %q, only %q: --label names another", selection.IncidentLabel(), otherLabels)
	}
	return reports, err
}

// Period says when tweets were being collected.
type Period struct {
	First, Last time.Time
	// Quarters holds the start of each quarter of an hour that has a tweet. Each lies within one day in every zone.
	Quarters map[time.Time]bool
}

// Add takes in the time of one tweet, if it has any.
func (p *Period) Add(posted time.Time) {
	switch {
	case posted.IsZero():
		return
	case p.Quarters == nil:
		*p = Period{First: posted, Last: posted, Quarters: map[time.Time]bool{}}
	case posted.Before(p.First):
		p.First = posted
	case posted.After(p.Last):
		p.Last = posted
	}
	p.Quarters[posted.UTC().Truncate(15*time.Minute)] = true
}

// Feed is a table of police reports.
type Feed struct {
	Crashes  []Crash // in order of time
	Counts   Counts
	Coverage Coverage
}

// ReadFeed reads a crashes table.
func ReadFeed(ctx context.Context, path string) (feed Feed, err error) {
	convert := func(record arrow.Record) (rows []Crash, err error) {
		r := table.NewReader(record, table.CrashID, table.OccurredAt, table.Lat, table.Lon)
		id, occurred, point := r.Strings(table.CrashID), r.Times(table.OccurredAt), r.Points()
		if r.Err() != nil {
			return nil, r.Err()
		}
		for i := range int(record.NumRows()) {
			if feed.Counts.admit(point(i).Valid(), occurred(i)) {
				rows = append(rows, Crash{ID: id(i), Time: occurred(i), Point: point(i)})
			}
		}
		return rows, nil
	}
	feed.Crashes, err = dataset.ReadRows(ctx, path, convert, table.CrashID, table.OccurredAt, table.Lat, table.Lon)
	slices.SortFunc(feed.Crashes, func(a, b Crash) int { return byTimeAndID(a.Time, b.Time, a.ID, b.ID) })
	feed.Coverage = NewCoverage(feed.Crashes)
	return feed, err
}

func byTimeAndID(a, b time.Time, aID, bID string) int {
	if order := a.Compare(b); order != 0 {
		return order
	}
	return cmp.Compare(aID, bID)
}
