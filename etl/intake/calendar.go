package intake

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/tweetloc/tweetloc/etl/dates"
)

// Calendar says how to read a file's dates.
type Calendar struct {
	Order     dates.Order
	DatesOnly bool // every time is midnight, so none is a time of day
	Days1904  bool
}

// survey learns from a column's dates how to read them.
type survey struct {
	order     dates.Order
	zone      *time.Location
	open      bool // some date is written with the day or the month first
	midnights int
	serial    bool
	timed     bool // some date is not written with a midnight
	done      bool
}

func (s *survey) add(text string) {
	order, needed := dates.Evidence(text)
	s.order, s.open = cmp.Or(s.order, order), s.open || needed
	stamp, err := dates.Parse(text, cmp.Or(s.order, dates.DayFirst))
	if err != nil {
		return
	}
	if stamp.HasClock && (stamp.Midnight() || stamp.Local(s.zone).Midnight()) {
		s.midnights++
	} else {
		s.timed = true
	}
	s.serial = s.serial || stamp.Serial
	// A spreadsheet turns only the dates that it can read into serial numbers, so those tell nothing of the rest.
	s.done = s.timed && (s.order != dates.Unknown || !s.open && !s.serial)
}

func (s *survey) calendar(days1904 bool) Calendar {
	const tooManyForChance = 3
	return Calendar{Order: s.order, DatesOnly: !s.timed && (s.serial || s.midnights >= tooManyForChance), Days1904: days1904}
}

// Stamp reads a date, and the time of day from a column of its own if there is one. An ambiguous date is Fatal.
func (c Calendar) Stamp(date, clock string, clockColumn bool) (dates.Stamp, error) {
	const daysTo1904 = 1462
	stamp, err := dates.Parse(date, c.Order)
	if err != nil {
		if err = fmt.Errorf("%s %w", quote("the date", date), err); errors.Is(err, dates.ErrAmbiguous) {
			err = Fatal{err}
		}
		return stamp, err
	}
	if stamp.Serial && c.Days1904 {
		stamp.Wall = stamp.Wall.AddDate(0, 0, daysTo1904)
	}
	switch {
	case clockColumn && (stamp.Midnight() || c.DatesOnly):
		if stamp, err = stamp.WithClock(clock); err != nil {
			return stamp, fmt.Errorf("%s %w", quote("the time", clock), err)
		}
	case c.DatesOnly:
		stamp.HasClock = false
	}
	return stamp, nil
}

// NeedZone is the Fatal error for a time that has no zone.
func NeedZone(date string) error {
	return Fatal{fmt.Errorf("%s has no time zone: give --timezone, such as America/Chicago or UTC", quote("the time", date))}
}

// quote shows a value in a reason only if it is short and largely digits, since a shifted column may hold anybody's text.
func quote(what, value string) string {
	digits := len(value) - len(strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return -1
		}
		return r
	}, value))
	if len(value) > 40 || 3*digits < len(value) {
		return what
	}
	return fmt.Sprintf("%s %q", what, value)
}
