package link

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
)

// Counts say what became of a table's incident tweets or crashes.
type Counts struct {
	Used    int `json:"used"`
	NoPoint int `json:"no_point"`
	NoTime  int `json:"no_time"` // of those with a point
	// Repeated rows have the id, time and point of another, as in a table that another tool put together.
	Repeated int `json:"repeated,omitempty"`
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
	text := fmt.Sprintf("%d (left out: %d with no point, %d with no time of day", c.Used, c.NoPoint, c.NoTime)
	if c.Repeated > 0 {
		text += fmt.Sprintf(", %d repeated", c.Repeated)
	}
	return text + ")"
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
func (s Selection) Reports(record arrow.RecordBatch) (isReport func(row int) bool, err error) {
	if !s.AllTweets && table.Find(record, table.Label) == nil {
		return nil, fmt.Errorf("there is no %s column: run tweetloc classify first, or give --all-tweets", table.Label)
	}
	r := table.NewReader(record)
	label, retweet := r.Strings(table.Label), r.Bools(table.IsRetweet)
	return func(row int) bool { return (s.AllTweets || label(row) == s.IncidentLabel()) && !retweet(row) }, r.Err()
}

// ReadReports reads the incident tweets of a classified table, which may be located too. It leaves out their texts.
func ReadReports(ctx context.Context, path string, selection Selection) (Reports, error) {
	return readReports(ctx, path, selection, false)
}

// readReports reads the texts only if asked, since they are most of a table's bytes.
func readReports(ctx context.Context, path string, selection Selection, withText bool) (reports Reports, err error) {
	columns := []string{
		table.TweetID, table.CreatedAt, table.Lat, table.Lon, table.Label, table.LabelProbability, table.IsRetweet, table.LocationSource, table.Confidence,
	}
	if withText {
		columns = append(columns, table.Text)
	}
	var otherLabels []string
	convert := func(record arrow.RecordBatch) (rows []Report, err error) {
		r := table.NewReader(record, table.TweetID, table.CreatedAt, table.Lat, table.Lon)
		id, posted, point, text := r.Strings(table.TweetID), r.Times(table.CreatedAt), r.Points(), r.Strings(table.Text)
		label, probability := r.Strings(table.Label), r.Floats(table.LabelProbability)
		source, confidence := r.Strings(table.LocationSource), r.Floats(table.Confidence)
		isReport, err := selection.Reports(record)
		if err := cmp.Or(r.Err(), err); err != nil {
			return nil, err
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
				if err := report.check(); err != nil {
					return nil, err
				}
				rows = append(rows, report)
			}
		}
		return rows, nil
	}
	reports.Rows, err = dataset.ReadRows(ctx, path, convert, columns...)
	reports.Rows = inOrderOnce(reports.Rows, &reports.Counts, func(a, b Report) int {
		return compare(Crash{a.TweetID, a.Time, a.Point}, Crash{b.TweetID, b.Time, b.Point})
	})
	if reports.Counts == (Counts{}) && len(otherLabels) > 0 {
		reports.Warning = fmt.Sprintf("no tweet has the label %q, only %q: --label names another", selection.IncidentLabel(), otherLabels)
	}
	return reports, err
}

// Feed is a table of police reports.
type Feed struct {
	Crashes  []Crash // in order of time
	Counts   Counts
	Coverage Coverage
}

// ReadFeed reads a crashes table.
func ReadFeed(ctx context.Context, path string) (feed Feed, err error) {
	convert := func(record arrow.RecordBatch) (rows []Crash, err error) {
		r := table.NewReader(record, table.CrashID, table.OccurredAt, table.Lat, table.Lon)
		id, occurred, point := r.Strings(table.CrashID), r.Times(table.OccurredAt), r.Points()
		if r.Err() != nil {
			return nil, r.Err()
		}
		for i := range int(record.NumRows()) {
			if !feed.Counts.admit(point(i).Valid(), occurred(i)) {
				continue
			}
			if id(i) == "" {
				return nil, errNoID(table.CrashID, occurred(i))
			}
			rows = append(rows, Crash{ID: id(i), Time: occurred(i), Point: point(i)})
		}
		return rows, nil
	}
	feed.Crashes, err = dataset.ReadRows(ctx, path, convert, table.CrashID, table.OccurredAt, table.Lat, table.Lon)
	feed.Crashes = inOrderOnce(feed.Crashes, &feed.Counts, compare)
	feed.Coverage = NewCoverage(feed.Crashes)
	return feed, err
}

// inOrderOnce sorts rows, and drops and counts those that repeat another.
func inOrderOnce[T any](rows []T, counts *Counts, compare func(a, b T) int) []T {
	slices.SortFunc(rows, compare)
	once := slices.CompactFunc(rows, func(a, b T) bool { return compare(a, b) == 0 })
	counts.Used, counts.Repeated = len(once), len(rows)-len(once)
	return once
}

// compare orders by time, id and point. Two sources may give one id to different crashes.
func compare(a, b Crash) int {
	if order := a.Time.Compare(b.Time); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(a.Point.Lat, b.Point.Lat), cmp.Compare(a.Point.Lon, b.Point.Lon))
}

// check refuses what only another tool's table can hold.
func (r Report) check() error {
	switch {
	case r.TweetID == "":
		return errNoID(table.TweetID, r.Time)
	case r.Probability < 0 || r.Probability > 1:
		return fmt.Errorf("the %s of tweet %s is %v: it must be from 0 to 1", table.LabelProbability, r.TweetID, r.Probability)
	case r.Confidence < 0 || r.Confidence > 1:
		return fmt.Errorf("the %s of tweet %s is %v: it must be from 0 to 1", table.Confidence, r.TweetID, r.Confidence)
	}
	return nil
}

func errNoID(column string, when time.Time) error {
	return fmt.Errorf("the row of %s has no %s: `tweetloc ingest` gives every row one", when.Format(time.RFC3339), column)
}
