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

// mostLinks keeps memory within a few gigabytes.
const mostLinks = 20_000_000

// Join returns every pair of a report and a crash within the settings' radius and delays,
// in order of report and then of crash. The settings must pass Check.
func Join(ctx context.Context, reports []Report, crashes []Crash, settings Settings) ([]Link, error) {
	const batch = 4096
	index := newIndex(settings.Radius(), len(crashes), func(i int) (geo.Point, time.Time) { return crashes[i].Point, crashes[i].Time })
	before, after := settings.window()
	batches := make([][]Link, len(reports)/batch+1)
	var total atomic.Int64
	if err := parallel.Try(ctx, len(batches), func(_, b int) error {
		var links []Link
		for i := b * batch; i < min(len(reports), (b+1)*batch); i++ {
			posted, first := reports[i].Time, len(links)
			index.Near(reports[i].Point, posted.Add(-after), posted.Add(before), func(crash int, km float64) {
				links = append(links, Link{Report: i, Crash: crash, Km: km, Delay: posted.Sub(crashes[crash].Time)})
			})
			if len(links) > first && total.Add(int64(len(links)-first)) > mostLinks {
				return fmt.Errorf("there are over %d links, as when many rows share one place and time: lower --radius or --minutes-after", mostLinks)
			}
			slices.SortFunc(links[first:], func(a, b Link) int { return cmp.Compare(a.Crash, b.Crash) })
		}
		batches[b] = links
		return nil
	}); err != nil {
		return nil, err
	}
	return slices.Concat(batches...), nil
}

// IndexReports indexes reports by their positions in the slice.
func IndexReports(reports []Report, radiusKm float64) *Index {
	return newIndex(radiusKm, len(reports), func(i int) (geo.Point, time.Time) { return reports[i].Point, reports[i].Time })
}
