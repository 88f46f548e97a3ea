package pages

import (
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/export/report"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/models/link"
)

// tally counts tweets by where their point came from.
type tally struct{ own, inferred, retweets, unlocated int64 }

func (t tally) all() int64 { return t.own + t.inferred + t.retweets + t.unlocated }

func (t tally) plus(more tally) tally {
	return tally{t.own + more.own, t.inferred + more.inferred, t.retweets + more.retweets, t.unlocated + more.unlocated}
}

// census is all that a report keeps of a table of tweets. Its size does not follow their number.
type census struct {
	tally
	days        map[float64]tally // by report.DayNumber, without the undated
	undated     int64
	earlierDays int // that were not read
	density     report.Density
	period      link.Period
}

// takeCensus reads the parts of the newest days that have tweets, and the undated. A table that is not stored by day is read whole.
func takeCensus(ctx context.Context, path string, days int) (*census, error) {
	t, err := dataset.Open(path)
	if err != nil {
		return nil, err
	}
	whole := &census{days: map[float64]tally{}}
	dated := slices.DeleteFunc(slices.Clone(t.Parts), func(p dataset.Part) bool { return p.Day.IsZero() })
	dated = slices.CompactFunc(dated, func(a, b dataset.Part) bool { return a.Day.Equal(b.Day) })
	whole.earlierDays = max(0, len(dated)-days)
	parts := func(yield func(dataset.Part, error) bool) {
		for _, part := range t.Parts {
			if (part.Day.IsZero() || !part.Day.Before(dated[whole.earlierDays].Day)) && !yield(part, nil) {
				return
			}
		}
	}
	for counted, err := range parallel.Ordered(ctx, parts, func(part dataset.Part) (*census, error) { return countPart(ctx, part) }) {
		if err != nil {
			return nil, err
		}
		whole.merge(counted)
	}
	return whole, nil
}

func countPart(ctx context.Context, part dataset.Part) (*census, error) {
	c := &census{days: map[float64]tally{}}
	for record, err := range part.Records(ctx, table.CreatedAt, table.Lat, table.Lon, table.LocationSource, table.IsRetweet) {
		if err != nil {
			return nil, err
		}
		if err := c.count(record); err != nil {
			return nil, fmt.Errorf("%s: %w", part.Path, err)
		}
	}
	return c, nil
}

func (c *census) count(record arrow.RecordBatch) error {
	r := table.NewReader(record, table.Lat, table.Lon)
	posted, point, source, retweet := r.Times(table.CreatedAt), r.Points(), r.Strings(table.LocationSource), r.Bools(table.IsRetweet)
	if r.Err() != nil {
		return r.Err()
	}
	for i := range int(record.NumRows()) {
		var one tally
		switch p := point(i); {
		case p.Valid() && source(i) == table.SourceInferred:
			one.inferred = 1
		case p.Valid():
			one.own = 1
		case retweet(i):
			one.retweets = 1
		default:
			one.unlocated = 1
		}
		c.density.Add(point(i))
		c.tally = c.plus(one)
		if at := posted(i); at.IsZero() {
			c.undated++
		} else {
			day := report.DayNumber(at)
			c.days[day] = c.days[day].plus(one)
			c.period.Add(at)
		}
	}
	return nil
}

func (c *census) merge(more *census) {
	c.tally, c.undated = c.plus(more.tally), c.undated+more.undated
	c.density.Merge(more.density)
	for day, counts := range more.days {
		c.days[day] = c.days[day].plus(counts)
	}
	c.period.Add(more.period.First)
	c.period.Add(more.period.Last)
	maps.Copy(c.period.Quarters, more.period.Quarters)
}

// covers reports whether a time lies on a day that has tweets. Any does if no tweet is dated.
func (c *census) covers(t time.Time) bool {
	_, known := c.days[report.DayNumber(t)]
	return known || len(c.days) == 0
}

// mainDays returns the days in order, and how many tweets it left out: the few at either end that lie
// over a month from the rest. One wrong date would otherwise squeeze every chart of days into a corner.
func (c *census) mainDays() (days []float64, strays int64) {
	const longestGap, strayShare = 31, 0.01
	days = slices.Sorted(maps.Keys(c.days))
	for range 2 {
		slices.Reverse(days)
		cut, passed := 0, strays
		for i := 1; i < len(days); i++ {
			if passed += c.days[days[i-1]].all(); float64(passed) > strayShare*float64(c.all()) {
				break
			}
			if math.Abs(days[i]-days[i-1]) > longestGap {
				cut, strays = i, passed
			}
		}
		days = days[cut:]
	}
	return days, strays
}

func (c *census) describe() string {
	if len(c.days) == 0 {
		return "No tweet has a date."
	}
	days, strays := c.mainDays()
	text := fmt.Sprintf("Tweets from %s to %s", date(report.DayStart(days[0])), date(report.DayStart(days[len(days)-1])))
	if c.earlierDays > 0 {
		text += fmt.Sprintf(", the newest %d of %d days", len(c.days), len(c.days)+c.earlierDays)
	}
	if strays > 0 {
		text += fmt.Sprintf(", and %s dated far from the rest", report.Count(strays))
	}
	return text + "."
}
