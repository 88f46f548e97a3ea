// Package link joins incident tweets to crash reports by distance and delay, and groups the tweets into events.
package link

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

// Report is an incident tweet with a point and a time.
type Report struct {
	TweetID     string
	Time        time.Time
	Point       geo.Point
	Inferred    bool    // the point is a locator's answer
	Confidence  float64 // that the point is right; 1 for the tweet's own
	Probability float64 // that the tweet is about an incident
	Text        string
}

func (r Report) source() string {
	if r.Inferred {
		return table.SourceInferred
	}
	return table.SourceGPS
}

// Crash is a police report with a point and a time.
type Crash struct {
	ID    string
	Time  time.Time
	Point geo.Point
}

// Link pairs a report with a crash, each by its position in the slices given to Join.
type Link struct {
	Report, Crash int
	Km            float64
	Delay         time.Duration // from the crash to the tweet
}

// MostLinks keeps memory within a gigabyte or two, and time within seconds.
const MostLinks = 20_000_000

// ErrTooManyLinks is the refusal to go past MostLinks.
var ErrTooManyLinks = fmt.Errorf("there are over %d links, as when many rows share one place and time: lower --radius", MostLinks)

// Join returns every pair of a report and a crash within the settings' radius and delays,
// in order of report and then of crash. The settings must pass Check.
func Join(ctx context.Context, reports []Report, crashes []Crash, settings Settings) ([]Link, error) {
	const batch = 4096
	index := newIndex(settings.Radius(), len(crashes), func(i int) (geo.Point, time.Time) { return crashes[i].Point, crashes[i].Time })
	before, after := settings.window()
	near := func(report int, found func(crash int, km float64)) {
		index.Near(reports[report].Point, reports[report].Time.Add(-after), reports[report].Time.Add(before), found)
	}
	eachReport := func(work func(report int) error) error {
		return parallel.Try(ctx, len(reports)/batch+1, func(_, b int) (err error) {
			for i := b * batch; err == nil && i < min(len(reports), (b+1)*batch); i++ {
				err = work(i)
			}
			return err
		})
	}

	// Counting first lets a refusal take no memory, and the links no more than they need.
	starts := make([]int, len(reports)+1)
	var total atomic.Int64
	if err := eachReport(func(i int) error {
		near(i, func(int, float64) { starts[i+1]++ })
		if starts[i+1] > 0 && total.Add(int64(starts[i+1])) > MostLinks {
			return ErrTooManyLinks
		}
		return nil
	}); err != nil {
		return nil, err
	}
	for i := range reports {
		starts[i+1] += starts[i]
	}
	links := make([]Link, total.Load())
	return links, eachReport(func(i int) error {
		if own := links[starts[i]:starts[i]]; starts[i+1] > starts[i] {
			near(i, func(crash int, km float64) {
				own = append(own, Link{Report: i, Crash: crash, Km: km, Delay: reports[i].Time.Sub(crashes[crash].Time)})
			})
			slices.SortFunc(own, func(a, b Link) int { return cmp.Compare(a.Crash, b.Crash) })
		}
		return nil
	})
}

// IndexReports indexes reports by their positions in the slice.
func IndexReports(reports []Report, radiusKm float64) *Index {
	return newIndex(radiusKm, len(reports), func(i int) (geo.Point, time.Time) { return reports[i].Point, reports[i].Time })
}
