package report

import (
	"math"
	"strconv"
	"time"

	"gonum.org/v1/plot"
)

// Unit says what kind of number a chart shows.
type Unit int

// The units.
const (
	Number   Unit = iota // from 0 up
	Whole                // a count, from 0 up
	Share                // from 0 to 1, shown as a percentage
	Serial               // a whole number, on an axis that need not start at 0
	Day                  // as DayNumber gives it
	Distance             // in km, on a logarithmic axis
)

const secondsADay = 24 * 60 * 60

// DayNumber returns the value of a time's UTC day on an axis of days.
func DayNumber(t time.Time) float64 { return math.Floor(float64(t.Unix()) / secondsADay) }

// DayStart returns the midnight, UTC, that begins a DayNumber.
func DayStart(day float64) time.Time { return time.Unix(int64(day)*secondsADay, 0).UTC() }

// Count writes a number that is not negative with commas between its thousands.
func Count[N ~int | ~int64](n N) string {
	digits := strconv.FormatInt(int64(n), 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Percent writes a share to a tenth of a per cent, or a dash for NaN.
func Percent(share float64) string {
	if math.IsNaN(share) {
		return Decimal(share, 0)
	}
	return Decimal(100*share, 1) + "%"
}

// Decimal writes a number to some decimal places, or a dash for NaN.
func Decimal(value float64, places int) string {
	if math.IsNaN(value) {
		return "–"
	}
	return strconv.FormatFloat(value, 'f', places, 64)
}

// brief writes a round number in few letters.
func brief(value float64) string {
	switch {
	case value >= 1e6:
		return brief(value/1e6) + "M"
	case value >= 1e3:
		return brief(value/1e3) + "k"
	}
	return strconv.FormatFloat(math.Round(value*1e6)/1e6, 'f', -1, 64)
}

// roundStep returns the least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is at least the given size.
func roundStep(least float64) float64 {
	power := math.Pow(10, math.Floor(math.Log10(least)))
	for _, times := range []float64{1, 2, 5} {
		if times*power >= least*(1-1e-9) {
			return times * power
		}
	}
	return 10 * power
}

// multiples returns those of step from low to high.
func multiples(step, low, high float64) (values []float64) {
	for n := int64(math.Ceil(low/step - 1e-9)); float64(n) <= high/step+1e-9; n++ {
		values = append(values, float64(n)*step)
	}
	return values
}

// fit widens an axis from the range of its data to one that suits the unit, and gives it its ticks.
func (u Unit) fit(axis *plot.Axis) {
	const steps = 5
	var ticks plot.ConstantTicks
	if u == Distance {
		axis.Scale, axis.Max = plot.LogScale{}, max(axis.Max, 10*axis.Min)
		for _, power := range multiples(1, math.Log10(axis.Min), math.Log10(axis.Max)) {
			ticks = append(ticks, plot.Tick{Value: math.Pow(10, power), Label: brief(math.Pow(10, power))})
		}
		axis.Tick.Marker = ticks
		return
	}
	fromZero := u != Serial && u != Day
	if fromZero {
		axis.Min = 0
	} else if axis.Min == axis.Max {
		axis.Min--
	}
	if axis.Max <= axis.Min {
		axis.Max = axis.Min + 1
	}
	step := roundStep((axis.Max - axis.Min) / steps)
	if u != Number && u != Share {
		step = max(step, 1)
	}
	if fromZero {
		axis.Max = step * math.Ceil(axis.Max/step-1e-9)
	}
	for _, value := range multiples(step, axis.Min, axis.Max) {
		label := brief(value)
		switch {
		case u == Share:
			label = brief(100*value) + "%"
		case u == Day && axis.Max-axis.Min > 300:
			label = DayStart(value).Format("Jan 2006")
		case u == Day:
			label = DayStart(value).Format("2 Jan")
		}
		ticks = append(ticks, plot.Tick{Value: value, Label: label})
	}
	axis.Tick.Marker = ticks
}
