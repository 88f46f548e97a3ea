package link

import (
	"slices"
	"time"
)

const day = 24 * time.Hour

// Coverage knows which times a police feed speaks for, judging by the times of its reports.
type Coverage struct {
	times []time.Time // ascending
	// longestQuiet is the longest time without a crash that is not taken for a hole in the feed.
	longestQuiet time.Duration
}

// NewCoverage takes a feed's crashes in order of time.
func NewCoverage(crashes []Crash) Coverage {
	times := make([]time.Time, len(crashes))
	for i, crash := range crashes {
		times[i] = crash.Time
	}
	times = slices.CompactFunc(times, time.Time.Equal)
	coverage := Coverage{times: times, longestQuiet: 3 * day}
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
