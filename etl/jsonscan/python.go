package jsonscan

import (
	"regexp"
	"strings"
)

// stringOrNaN matches strings too, so that their content is passed over.
var stringOrNaN = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|NaN|-?Infinity`)

// ParseRecord is Parse, but takes NaN and Infinity, which Python writes for a missing number, as null.
func (p *Parser) ParseRecord(text string) (Value, error) {
	values, err := p.Parse(text)
	if err == nil || !strings.Contains(text, "NaN") && !strings.Contains(text, "Infinity") {
		return values, err
	}
	values, stillWrong := p.Parse(stringOrNaN.ReplaceAllStringFunc(text, func(match string) string {
		if match[0] == '"' {
			return match
		}
		return "null"
	}))
	if stillWrong != nil {
		return values, err // whose offset is in the text as it was written
	}
	return values, nil
}
