// Package dates reads dates and times as APIs, portals and spreadsheets write them.
// It never guesses a time zone, nor the order of day and month.
package dates

import (
	"strings"
	"time"
)

// Order says how a date such as 01/02/2024 is read.
type Order string

// The orders. A date that starts with a four-digit year, or names its month, needs none.
const (
	Unknown    Order = ""
	DayFirst   Order = "dmy"
	MonthFirst Order = "mdy"
	YearFirst  Order = "ymd"
)

const day = 24 * time.Hour

// Stamp is a date, perhaps with a time of day and a zone, as it was written.
type Stamp struct {
	Wall         time.Time // what the calendar and the clock showed, held as if in UTC
	HasClock     bool
	Zoned        bool
	Offset       time.Duration // ahead of UTC, if Zoned
	Abbreviation string        // of a zone that it does not identify, such as CST
	Serial       bool          // a spreadsheet's count of days
}

// Date returns the calendar day, as midnight UTC.
func (s Stamp) Date() time.Time { return s.Wall.Truncate(day) }

// Midnight reports whether the clock shows 00:00:00, or is missing.
func (s Stamp) Midnight() bool { return s.Wall.Equal(s.Date()) }

// In returns the instant. A stamp with no zone of its own is taken to be in zone, which must then not be nil.
// When a clock change makes that time happen twice it is the first, and when it makes it never happen
// the clock is taken not to have been put forward yet; doubtful reports both cases.
func (s Stamp) In(zone *time.Location) (instant time.Time, doubtful bool) {
	if s.Zoned {
		return s.Wall.Add(-s.Offset), false
	}
	offsetAt := func(t time.Time) time.Duration {
		_, seconds := t.In(zone).Zone()
		return time.Duration(seconds) * time.Second
	}
	before, after := offsetAt(s.Wall.Add(-day)), offsetAt(s.Wall.Add(day))
	early, late := s.Wall.Add(-before), s.Wall.Add(-after)
	if before == after {
		return early, false
	}
	fitsBefore, fitsAfter := offsetAt(early) == before, offsetAt(late) == after
	if name, _ := late.In(zone).Zone(); fitsAfter && (!fitsBefore || name == s.Abbreviation) {
		return late, false
	}
	return early, fitsBefore == fitsAfter
}

// Local returns the stamp as the clocks of zone showed it. One with no zone, or a nil zone, changes nothing.
func (s Stamp) Local(zone *time.Location) Stamp {
	if s.Zoned && zone != nil {
		instant := s.Wall.Add(-s.Offset)
		_, seconds := instant.In(zone).Zone()
		s.Offset = time.Duration(seconds) * time.Second
		s.Wall = instant.Add(s.Offset)
	}
	return s
}

// WithClock returns the stamp's date at the time of day in text, which is a column of its own:
// 15:30, 3:30 PM, 1530, a spreadsheet's fraction of a day, or a time on a dummy date.
// An empty text, or a code for "unknown", leaves the date with no time of day, unless it had one other than midnight.
func (s Stamp) WithClock(text string) (Stamp, error) {
	switch strings.ToLower(text) {
	case "", "9999", "99:99", "-1", "-", "unk", "unknown":
		s.HasClock = !s.Midnight()
		return s, nil
	}
	f, err := scanClock(text)
	if err != nil {
		return s, err
	}
	if dummy := f.numbers[0]; dummy.digits == 4 && dummy.value <= 1970 { // R marks a spreadsheet's bare time with a Z
		f.zoned, f.offset = false, 0
	}
	return f.stamp(s.Date()), nil
}
