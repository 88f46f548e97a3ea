package intake

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/tweetloc/tweetloc/etl/dates"
)

var dottedClock = regexp.MustCompile(`^(\d\d?)[.,](\d\d)$`)

// Calendar says how to read a file's dates.
type Calendar struct {
	Order     dates.Order
	zone      *time.Location
	datesOnly bool // the times seen are all midnight, which is then no time of day
	oneHour   bool // every time is about the same whole hour with a zone, as is midnight somewhere else
	hoursOnly bool // the column of times holds no minutes
	dotted    bool // it writes 15.30, so 0.30 is no fraction of a day
	days1904  bool
	swapped   bool // a spreadsheet has taken the day for the month wherever it could
}

// Stamp reads a date, and the time of day from a column of its own if there is one. An ambiguous date is Fatal.
func (c Calendar) Stamp(date, clock string, clockColumn bool) (dates.Stamp, error) {
	stamp, err := dates.Parse(date, c.Order)
	if err != nil {
		if err = fmt.Errorf("%s %w", quote("the date", date), err); errors.Is(err, dates.ErrAmbiguous) {
			err = Fatal{err}
		}
		return stamp, err
	}
	stamp = c.fromSerial(stamp)
	if local := stamp.Local(c.zone); c.datesOnly && local.Midnight() {
		stamp = local
	}
	switch {
	case clockColumn && stamp.Midnight() && c.hoursOnly && clock != "":
		return stamp, Fatalf("%s seems to be an hour without minutes: write it as 13:00, or leave the times out with --column clock=", quote("the time", clock))
	case clockColumn && stamp.Midnight():
		if c.dotted {
			clock = dottedClock.ReplaceAllString(clock, "$1:$2")
		}
		if stamp, err = stamp.WithClock(clock); err != nil {
			return stamp, fmt.Errorf("%s %w", quote("the time", clock), err)
		}
	case c.datesOnly && stamp.Midnight():
		stamp.HasClock = false
	case clockColumn && c.oneHour:
		return stamp, Fatalf("%s seems to be a local midnight: give --timezone, or --column clock= if it is the time itself", quote("the date", date))
	}
	return stamp, nil
}

// fromSerial mends the date of a spreadsheet's serial number.
func (c Calendar) fromSerial(stamp dates.Stamp) dates.Stamp {
	const daysTo1904 = 1462
	if stamp.Serial && c.days1904 {
		stamp.Wall = stamp.Wall.AddDate(0, 0, daysTo1904)
	}
	if stamp.Serial && c.swapped {
		if _, month, day := stamp.Wall.Date(); day <= 12 {
			stamp.Wall = stamp.Wall.AddDate(0, day-int(month), int(month)-day)
		}
	}
	return stamp
}

// NeedZone is the Fatal error for a time that has no zone.
func NeedZone(date string) error {
	return Fatalf("%s has no time zone: give --timezone, such as America/Chicago or UTC", quote("the time", date))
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
