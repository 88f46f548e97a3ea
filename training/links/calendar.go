package links

import (
	"maps"
	"slices"
	"time"

	"github.com/tweetloc/tweetloc/models/link"
)

const (
	// weeksToShiftBy is the least number of each weekday that makes shifting by weeks the default.
	weeksToShiftBy = 7
	mostShifts     = 60
	secondsADay    = 24 * 60 * 60
)

// day counts local calendar days from 1970.
type day int

// calendar holds the days that both tables speak for, and moves times among them.
type calendar struct {
	zone        *time.Location
	first, last time.Time // of the crashes that a tweet could follow: the first and last day are not whole
	days        []day
	step        int // days: 1, or 7 to keep the weekday
	rings       [7][]day
}

func newCalendar(tweets link.Period, feed link.Feed, zone *time.Location, shift string) calendar {
	c := calendar{zone: zone, first: tweets.First.Add(-longestDelay * time.Minute), last: tweets.Last}
	if n := len(feed.Crashes); n > 0 {
		// A police feed lags, and may stop at any hour. The tweets after that have had no chance to link.
		if end := feed.Crashes[n-1].Time.Add(longestDelay * time.Minute); end.Before(c.last) {
			c.last = end
		}
	}
	withCrashes, shared := map[day]bool{}, map[day]bool{}
	for _, crash := range feed.Crashes {
		withCrashes[c.dayOf(crash.Time)] = true
	}
	for quarter := range tweets.Quarters {
		// A small town has days without a crash, but a feed says nothing of the days before its first.
		if withCrashes[c.dayOf(quarter)] || feed.Coverage.Covers(quarter) && quarter.After(feed.Crashes[0].Time) {
			shared[c.dayOf(quarter)] = true
		}
	}
	c.days = slices.Sorted(maps.Keys(shared))
	if c.arrange(7); shift == "days" || shift == "" && c.smallestRing() < weeksToShiftBy {
		c.arrange(1)
	}
	return c
}

// arrange sorts the days into the rings round which crashes are moved.
func (c *calendar) arrange(step int) {
	c.step, c.rings = step, [7][]day{}
	for _, d := range c.days {
		c.rings[c.ringOf(d)] = append(c.rings[c.ringOf(d)], d)
	}
}

func (c calendar) ringOf(d day) int { return (int(d)%c.step + c.step) % c.step }

func (c calendar) smallestRing() int {
	smallest := len(c.days)
	for _, ring := range c.rings {
		if len(ring) > 0 {
			smallest = min(smallest, len(ring))
		}
	}
	return smallest
}

// shifts returns how many different shifts to try: none, if too few are possible.
// The first and last day may make only one whole day between them.
func (c calendar) shifts() int {
	if possible := c.smallestRing() - 2; possible >= leastShifts {
		return min(possible, mostShifts)
	}
	return 0
}

func (c calendar) dayOf(t time.Time) day {
	year, month, date := t.In(c.zone).Date()
	return day(time.Date(year, month, date, 0, 0, 0, 0, time.UTC).Unix() / secondsADay)
}

// holds reports whether a time lies on one of the days, and while both tweets and crashes were being collected.
func (c calendar) holds(t time.Time) bool {
	_, shared := slices.BinarySearch(c.days, c.dayOf(t))
	return shared && !t.Before(c.first) && !t.After(c.last)
}

// shifted moves a time that the calendar holds some places round its ring, keeping the time on the clock.
// It passes over a first or last day that lacks that time, so no crash is lost and none stays where it was.
func (c calendar) shifted(t time.Time, places int) time.Time {
	from, local := c.dayOf(t), t.In(c.zone)
	on := func(d day) time.Time { return local.AddDate(0, 0, int(d-from)) }
	ring := c.rings[c.ringOf(from)]
	if ring[0] != from && on(ring[0]).Before(c.first) {
		ring = ring[1:]
	}
	if end := len(ring) - 1; ring[end] != from && on(ring[end]).After(c.last) {
		ring = ring[:end]
	}
	place, _ := slices.BinarySearch(ring, from)
	return on(ring[(place+1+(places-1)%(len(ring)-1))%len(ring)])
}
