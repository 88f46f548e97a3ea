package intake

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/zeebo/xxh3"
)

var (
	rounded = regexp.MustCompile(`^\d(?:[.,]\d+[eE]\+?|[eE]\+)\d+$`)
	grouped = regexp.MustCompile(`^[1-9]\d{0,2}(?:,\d{3})+$`)
)

// ExactID returns an id without what spreadsheets add to it, or "" if one has rounded it, as in 2.00512E+12.
func ExactID(id string) string {
	const exactDigits = 15 // of a float
	if IsDigits(id) {
		return id
	}
	if rounded.MatchString(id) {
		return ""
	}
	if grouped.MatchString(id) {
		return strings.ReplaceAll(id, ",", "")
	}
	if digits := strings.Trim(id, `'="`); IsDigits(digits) { // the ways to keep a spreadsheet from rounding
		return digits
	}
	if digits, found := strings.CutSuffix(strings.Replace(id, ",0", ".0", 1), ".0"); found && IsDigits(digits) {
		if len(digits) > exactDigits {
			return ""
		}
		return digits
	}
	return id
}

// IsDigits reports whether text is one or more decimal digits.
func IsDigits(text string) bool {
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return false
		}
	}
	return text != ""
}

// DeriveID makes an id for a row that has none, from what tells the row from others.
func DeriveID(content ...string) string {
	return fmt.Sprintf("h%x", xxh3.HashString128(strings.Join(content, "\x00")).Bytes())
}
