package intake

import (
	"cmp"
	"math/bits"
	"strconv"
	"strings"
	"time"

	"github.com/tweetloc/tweetloc/etl/dates"
)

const (
	// tooManyForChance is how many dates must agree to show a habit of their file.
	tooManyForChance = 3
	// allText is how many dates, with no serial number among them, show that a file has none.
	allText = 10_000
	// surveyedClocks is how many times of day show how their column writes them.
	surveyedClocks = 1000
)

// survey learns from a column's dates how to read them.
type survey struct {
	Calendar
	open      bool // some date is written with the day or the month first
	count     int
	timed     bool // some date has a time other than midnight
	bare      bool // some date has no time
	firstHour time.Duration
	varied    bool // the times are not all about firstHour
	done      bool

	clocks, bareHours int // times of day, and those that are a whole number up to 24

	// A spreadsheet turns the dates that it can read into serial numbers and leaves the rest as text.
	// If it expects the other order, those are the ones with a day up to 12, and it gets them wrong.
	serials                              int
	serialDays, serialMonths, textMonths uint32 // sets of bits
	sound                                bool   // some date shows that this has not happened
}

func (s *survey) add(text string) {
	order, needed := dates.Evidence(text)
	s.Order, s.open = cmp.Or(s.Order, order), s.open || needed
	stamp, err := dates.Parse(text, cmp.Or(order, s.Order, dates.DayFirst))
	if err != nil {
		return
	}
	stamp = s.fromSerial(stamp)
	clock := stamp.Wall.Sub(stamp.Date())
	if s.count++; s.count == 1 {
		s.firstHour = clock
	}
	s.timed, s.bare = s.timed || !stamp.Midnight() && !stamp.Local(s.zone).Midnight(), s.bare || !stamp.HasClock
	s.varied = s.varied || !stamp.Zoned || stamp.Offset != 0 || clock%time.Hour != 0 || (clock-s.firstHour).Abs() > time.Hour
	switch _, month, day := stamp.Wall.Date(); {
	case stamp.Serial && day <= 12:
		s.serialDays, s.serialMonths = s.serialDays|1<<day, s.serialMonths|1<<month
	case !stamp.Serial && order != dates.Unknown:
		s.textMonths |= 1 << month
	default:
		s.sound = true
	}
	if stamp.Serial {
		s.serials++
	}
	s.sound = s.sound || s.serials == 0 && s.count == allText
	// Serial numbers tell nothing of the order of any dates that are text.
	s.done = (s.timed || s.bare) && s.varied && s.sound && (s.Order != dates.Unknown || !s.open && s.serials == 0)
}

func (s *survey) addClock(text string) {
	if text == "" {
		return
	}
	s.clocks++
	if hour, err := strconv.Atoi(text); err == nil && len(text) <= 2 && (hour <= 24 || hour == 99) { // 99 and -1 mean unknown
		s.bareHours++
	}
	s.dotted = s.dotted || dottedClock.MatchString(text) && !strings.HasPrefix(text, "0")
}

func (s *survey) calendar() Calendar {
	c := s.Calendar
	c.datesOnly = !s.timed && (s.serials > 0 || s.count >= tooManyForChance)
	c.hoursOnly = s.clocks >= tooManyForChance && s.bareHours == s.clocks
	c.oneHour = !s.varied && s.count >= tooManyForChance
	strays := func(months uint32) int { return bits.OnesCount32(months &^ s.textMonths) }
	c.swapped = !s.sound && s.textMonths != 0 && s.serials >= tooManyForChance && strays(s.serialDays) <= strays(s.serialMonths)
	return c
}
