package dates

import (
	"strings"
	"time"
)

type number struct{ value, digits int }

// nanoseconds reads the number as the digits after a second's decimal point.
func (n number) nanoseconds() int {
	for range 9 - n.digits {
		n.value *= 10
	}
	return n.value
}

// fields are the parts of a written date, before its numbers are put in order.
type fields struct {
	numbers      [3]number
	count        int
	month        int // if it is named
	clock        time.Duration
	hasClock     bool
	offset       time.Duration
	zoned        bool
	abbreviation string
}

func (f *fields) stamp(date time.Time) Stamp {
	return Stamp{Wall: date.Add(f.clock), HasClock: f.hasClock, Zoned: f.zoned && f.hasClock, Offset: f.offset, Abbreviation: f.abbreviation}
}

// scan takes a date apart from left to right.
func scan(text string) (f fields, ok bool) {
	for ok = true; ok && text != ""; {
		switch c := text[0]; {
		case isDigit(c):
			text, ok = f.scanNumber(text)
		case isLetter(c):
			text, ok = f.scanWord(text)
		case (c == '+' || c == '-') && f.hasClock && (f.count > 0 || len(text) <= len("+00:00")):
			text, ok = f.scanOffset(text)
		case (c == '(' || c == '[') && f.zoned: // JavaScript and Java name the zone after its offset
			text = ""
		default:
			ok = c == ' ' || c == '-' || c == '/' || c == '.' || c == ',' || c >= 0x80 // or a no-break space
			text = text[1:]
		}
	}
	return f, ok
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return c|0x20-'a' < 26 }

// cutNumber reads up to nine leading digits, and skips any more.
func cutNumber(text string) (n number, rest string) {
	i := 0
	for ; i < len(text) && isDigit(text[i]); i++ {
		if i < 9 {
			n = number{n.value*10 + int(text[i]-'0'), i + 1}
		}
	}
	return n, text[i:]
}

func (f *fields) scanNumber(text string) (rest string, ok bool) {
	n, rest := cutNumber(text)
	dated := f.count == 3 || f.count == 2 && f.month > 0 || f.numbers[0].digits == 8
	switch {
	case f.hasClock && dated:
		return rest, false
	case !f.hasClock && n.digits <= 2 && (dated || strings.HasPrefix(rest, ":")):
		return f.scanTime(n.value, rest)
	case dated && n.digits == 4:
		return rest, f.setClock(n.value/100, n.value%100, 0)
	case dated && n.digits == 6:
		return rest, f.setClock(n.value/10000, n.value/100%100, n.value%100)
	case dated:
		return rest, false
	}
	f.numbers[f.count] = n
	f.count++
	return rest, true
}

// scanTime reads what follows the hour.
func (f *fields) scanTime(hours int, text string) (rest string, ok bool) {
	var parts [3]number // minutes, seconds and their fraction
	for i := range parts {
		if len(text) < 2 || !isDigit(text[1]) || text[0] != ':' && text[0] != '.' && text[0] != ',' {
			break
		}
		parts[i], text = cutNumber(text[1:])
	}
	if parts[0].digits == 0 && !strings.HasSuffix(strings.ToLower(strings.TrimSuffix(text, ".")), "m") { // only "3 PM" needs no minutes
		return text, false
	}
	ok = f.setClock(hours, parts[0].value, parts[1].value)
	f.clock += time.Duration(parts[2].nanoseconds())
	return text, ok
}

func (f *fields) setClock(hours, minutes, seconds int) bool {
	f.clock, f.hasClock = time.Duration(hours*3600+minutes*60+seconds)*time.Second, true
	return minutes < 60 && seconds <= 60 && f.clock <= day
}

func (f *fields) scanOffset(text string) (rest string, ok bool) {
	hours, rest := cutNumber(text[1:])
	var minutes number
	if hours.digits > 2 {
		hours.value, minutes.value = hours.value/100, hours.value%100
	} else if strings.HasPrefix(rest, ":") {
		minutes, rest = cutNumber(rest[1:])
	}
	f.offset, f.zoned = time.Duration(hours.value*60+minutes.value)*time.Minute, true
	if text[0] == '-' {
		f.offset = -f.offset
	}
	return rest, hours.digits > 0 && hours.value <= 14 && minutes.value < 60
}

func (f *fields) scanWord(text string) (rest string, ok bool) {
	if f.hasClock && f.count == 3 && strings.HasSuffix(text, " Time") && !strings.HasPrefix(text[1:], "M ") { // Windows names zones in full
		f.abbreviation = text
		return "", true
	}
	end := 1
	for end < len(text) && isLetter(text[end]) {
		end++
	}
	var buffer [16]byte
	lower := buffer[:min(end, len(buffer))]
	for i := range lower {
		lower[i] = text[i] | 0x20
	}
	switch string(lower) {
	case "t", "at", "st", "nd", "rd", "th", "m", "mon", "tue", "wed", "thu", "fri", "sat", "sun",
		"monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday":
		return text[end:], true
	case "am", "a", "pm", "p":
		afternoon := lower[0] == 'p'
		if !f.hasClock || f.clock >= 13*time.Hour {
			return text[end:], f.hasClock && afternoon
		}
		if f.clock %= 12 * time.Hour; afternoon {
			f.clock += 12 * time.Hour
		}
		return text[end:], true
	}
	if month, known := months[string(lower)]; known {
		ok, f.month = f.month == 0, month
		return text[end:], ok
	}
	if hours, known := zoneHours[string(lower)]; known {
		if !f.zoned {
			f.offset, f.zoned = time.Duration(hours)*time.Hour, true
		}
		return text[end:], true
	}
	f.abbreviation = text[:end]
	return text[end:], f.hasClock && end >= 3 && end <= 5 && f.abbreviation == strings.ToUpper(f.abbreviation)
}

var months = func() map[string]int {
	byName := map[string]int{"sept": 9}
	for month := time.January; month <= time.December; month++ {
		name := strings.ToLower(month.String())
		byName[name], byName[name[:3]] = int(month), int(month)
	}
	return byName
}()

// zoneHours leaves out abbreviations with rival meanings, such as CST, BST and IST.
var zoneHours = map[string]int{
	"z": 0, "utc": 0, "gmt": 0, "ut": 0, "est": -5, "edt": -4, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7,
	"cet": 1, "cest": 2, "eet": 2, "eest": 3, "eat": 3, "jst": 9, "aest": 10, "aedt": 11,
}
