package dates

import (
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

var (
	// ErrAmbiguous means that a date reads as two different days, and no order was given.
	ErrAmbiguous = errors.New("could be day first or month first: give --date-order dmy or mdy")
	errDate      = errors.New("is not a date")
	errClock     = errors.New("is not a time of day")
)

// A year outside these is a slip, or a way of saying "unknown".
const firstYear, lastYear = 1900, 2200

// serialEpoch is day 0 of spreadsheets, for all dates from March 1900.
var serialEpoch = time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)

// Parse reads a date, with or without a time of day and a zone. Its errors read well after the text.
func Parse(text string, order Order) (Stamp, error) {
	if wall, ok := parseCommon(text); ok {
		return Stamp{Wall: wall, HasClock: true, Zoned: true}, nil
	}
	if whole, number, ok := decimal(text); ok {
		return fromNumber(whole, number)
	}
	f, ok := scan(text)
	if !ok {
		return Stamp{}, errDate
	}
	date, err := f.date(order)
	return f.stamp(date), err
}

// Evidence returns the only order in which text is a date, or Unknown.
// needed reports whether text is of a form that has an order, even if both give the same day.
func Evidence(text string) (order Order, needed bool) {
	f, ok := scan(text)
	if !ok {
		return Unknown, false
	}
	_, errDayFirst := f.date(DayFirst)
	_, errMonthFirst := f.date(MonthFirst)
	switch {
	case errDayFirst == nil && errMonthFirst != nil:
		return DayFirst, true
	case errDayFirst != nil && errMonthFirst == nil:
		return MonthFirst, true
	}
	return Unknown, errDayFirst == nil && f.count == 3 && f.numbers[0].digits <= 2
}

// decimal reads digits with at most one decimal point or comma, and returns those before it too.
func decimal(text string) (whole string, number float64, ok bool) {
	whole = text
	for i := range len(text) {
		if c := text[i]; (c == '.' || c == ',') && len(whole) == len(text) {
			whole = text[:i]
		} else if !isDigit(c) {
			return "", 0, false
		}
	}
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return whole, number, err == nil
}

// fromNumber tells by the count of digits what a number counts.
func fromNumber(whole string, number float64) (Stamp, error) {
	const compact = "20060102150405"
	digits := len(whole)
	if digits == 5 {
		wall := time.Unix(serialEpoch.Unix()+int64(math.Round(number*day.Seconds())), 0).UTC()
		return Stamp{Wall: wall, HasClock: true, Serial: true}, nil
	}
	if (digits == 8 || digits == 12 || digits == 14) && (whole[:2] == "19" || whole[:2] == "20") {
		if wall, err := time.Parse(compact[:digits], whole); err == nil {
			return Stamp{Wall: wall, HasClock: digits > 8}, nil
		}
	}
	count, err := strconv.ParseInt(whole, 10, 64)
	var instant time.Time
	switch {
	case err != nil:
		return Stamp{}, errDate
	case digits == 9 || digits == 10:
		instant = time.UnixMicro(int64(math.Round(number * 1e6)))
	case digits == 12 || digits == 13:
		instant = time.UnixMilli(count)
	case digits == 15 || digits == 16:
		instant = time.UnixMicro(count)
	case digits >= 18:
		instant = time.Unix(0, count)
	default:
		return Stamp{}, errDate
	}
	return Stamp{Wall: instant.UTC(), HasClock: true, Zoned: true}, nil
}

// date puts the scanned numbers in order.
func (f *fields) date(order Order) (time.Time, error) {
	a, b, c := f.numbers[0], f.numbers[1], f.numbers[2]
	switch {
	case f.month > 0 && f.count == 2 && (a.digits == 4 || order == YearFirst && b.digits < 4):
		return calendar(a, f.month, b.value)
	case f.month > 0 && f.count == 2:
		return calendar(b, f.month, a.value)
	case f.month == 0 && f.count == 1 && a.digits == 8:
		return calendar(number{a.value / 10000, 4}, a.value/100%100, a.value%100)
	case f.month > 0 || f.count != 3:
		return time.Time{}, errDate
	case a.digits == 4 || order == YearFirst:
		return calendar(a, b.value, c.value)
	case order == DayFirst || order == Unknown && a.value > 12:
		return calendar(c, b.value, a.value)
	case order == MonthFirst || b.value > 12 || a.value == b.value:
		return calendar(c, a.value, b.value)
	}
	if _, err := calendar(c, a.value, b.value); err != nil {
		return time.Time{}, err
	}
	return time.Time{}, ErrAmbiguous
}

func calendar(year number, month, dayOfMonth int) (time.Time, error) {
	const firstTwoDigitYear = 1969 // as POSIX has it
	if year.digits == 2 {
		if year.value += 1900; year.value < firstTwoDigitYear {
			year.value += 100
		}
	}
	date := time.Date(year.value, time.Month(month), dayOfMonth, 0, 0, 0, 0, time.UTC)
	if year.value < firstYear || year.value > lastYear || month < 1 || month > 12 || date.Day() != dayOfMonth {
		return time.Time{}, errDate
	}
	return date, nil
}

func scanClock(text string) (fields, error) {
	whole, number, ok := decimal(text)
	if !ok {
		if f, ok := scan(text); ok && f.hasClock {
			return f, nil
		}
		var err error
		if number, err = strconv.ParseFloat(text, 64); err != nil || !(number >= 0 && number < 1) { // 6.9E-4 is 00:01
			return fields{}, errClock
		}
	}
	hours, minutes, seconds := int(number)/100, int(number)%100, 0
	switch _, fraction := math.Modf(number); {
	case number < 1 || len(whole) == 5 && fraction > 0:
		seconds, hours, minutes = int(math.Round(fraction*day.Seconds())), 0, 0
	case len(whole) <= 2 && len(text) == len(whole)+3: // 15.30
		hours, minutes = int(number), int(math.Round(fraction*100))
	case len(whole) == 6:
		hours, minutes, seconds = hours/100, hours%100, minutes
	case fraction > 0 || len(whole) > 4:
		return fields{}, errClock
	}
	clock := time.Duration(hours*3600+minutes*60+seconds) * time.Second
	if minutes > 59 || clock > day {
		return fields{}, errClock
	}
	return fields{clock: clock, hasClock: true}, nil
}
