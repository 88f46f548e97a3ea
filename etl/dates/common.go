package dates

import (
	"strings"
	"time"
)

// parseCommon is a quick way for the two forms that nearly all tweets have:
// Twitter's "Wed Mar 22 07:41:49 +0000 2017", and ISO 8601 in UTC. It declines all else, errors included.
func parseCommon(text string) (wall time.Time, ok bool) {
	const monthNames = "JanFebMarAprMayJunJulAugSepOctNovDec"
	if len(text) < len("2006-01-02T15:04:05Z") || text[13] != ':' || text[16] != ':' {
		return wall, false
	}
	ok = true
	pair := func(at int) int {
		ok = ok && isDigit(text[at]) && isDigit(text[at+1])
		return int(text[at]-'0')*10 + int(text[at+1]-'0')
	}
	var year, month, dayOfMonth, nanoseconds int
	switch rest := text[19:]; {
	case len(text) == len(time.RubyDate) && rest[:7] == " +0000 " && text[3] == ' ' && text[7] == ' ' && text[10] == ' ':
		at := strings.Index(monthNames, text[4:7])
		year, month, dayOfMonth = pair(26)*100+pair(28), at/3+1, pair(8)
		ok = ok && at%3 == 0
	case text[4] == '-' && text[7] == '-' && (text[10] == 'T' || text[10] == ' '):
		year, month, dayOfMonth = pair(0)*100+pair(2), pair(5), pair(8)
		if rest[0] == '.' {
			var fraction number
			fraction, rest = cutNumber(rest[1:])
			nanoseconds = fraction.nanoseconds()
		}
		ok = ok && (rest == "Z" || rest == "+00:00")
	default:
		return wall, false
	}
	hours, minutes, seconds := pair(11), pair(14), pair(17)
	if !ok || year < firstYear || year > lastYear || month < 1 || month > 12 || hours > 23 || minutes > 59 || seconds > 59 {
		return wall, false
	}
	wall = time.Date(year, time.Month(month), dayOfMonth, hours, minutes, seconds, nanoseconds, time.UTC)
	return wall, dayOfMonth >= 1 && dayOfMonth <= 28 || wall.Day() == dayOfMonth
}
