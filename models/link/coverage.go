package link

import (
	"slices"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
)

const (
	day = 24 * time.Hour
	// A place farther than reachKm from every crash on record is taken to be in another force's area.
	reachKm = 25
	// areaDegrees is the side of the cells in which one crash stands for all, so that a search meets few.
	areaDegrees = 0.05
)

// Coverage knows which times and places a police feed speaks for, judging by those of its reports.
type Coverage struct {
	times []time.Time // ascending
	// longestQuiet is the longest time without a crash that is not taken for a hole in the feed.
	longestQuiet time.Duration
	area         *Index // without times
}

// NewCoverage takes a feed's crashes in order of time.
func NewCoverage(crashes []Crash) Coverage {
	times := make([]time.Time, len(crashes))
	area, seen := newIndex(reachKm, 0, nil), map[[2]int32]bool{}
	for i, crash := range crashes {
		times[i] = crash.Time
		if cell := [2]int32{int32(crash.Point.Lat / areaDegrees), int32(crash.Point.Lon / areaDegrees)}; !seen[cell] {
			seen[cell] = true
			area.add(i, crash.Point, time.Time{})
		}
	}
	times = slices.CompactFunc(times, time.Time.Equal)
	coverage := Coverage{times: times, longestQuiet: 3 * day, area: area}
	var gaps []time.Duration
	for i := 1; i < len(times); i++ {
		gaps = append(gaps, min(times[i].Sub(times[i-1]), 30*day))
	}
	if slices.Sort(gaps); len(gaps) > 0 {
		// Crashes that come at random leave a gap of twenty medians about once in a million.
		coverage.longestQuiet = max(coverage.longestQuiet, 20*gaps[(len(gaps)-1)/2])
	}
	return coverage
}

// Covers reports whether the feed has reached a time. It has not in a hole, such as a
// missing month or the years before a mistyped date, nor over a day before its first report.
func (c Coverage) Covers(when time.Time) bool {
	next, exact := slices.BinarySearchFunc(c.times, when, time.Time.Compare)
	switch {
	case next == len(c.times):
		return false
	case next == 0:
		return c.times[0].Sub(when) <= day
	}
	return exact || c.times[next].Sub(c.times[next-1]) <= c.longestQuiet
}

// reaches reports whether a point lies in the feed's area.
func (c Coverage) reaches(point geo.Point) (near bool) {
	if c.area != nil {
		c.area.Near(point, time.Time{}, time.Time{}, func(int, float64) { near = true })
	}
	return near
}
