package tweets

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// entities are the few that Twitter and scrapers write. A full HTML decoder would also change "?a=1&copy=2".
var entities = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">", "&quot;", `"`, "&#39;", "'")

// Unescape returns a tweet's text as its author wrote it.
func Unescape(text string) string {
	if strings.IndexByte(text, '&') < 0 {
		return text
	}
	return entities.Replace(text)
}

// wholeRetweet puts the original's text in place of the copy that a retweet cuts short.
func wholeRetweet(own, original string) string {
	if credit, _, found := strings.Cut(own, ": "); found && strings.HasPrefix(credit, "RT @") && !strings.Contains(credit[3:], " ") {
		return credit + ": " + original
	}
	return original
}

// appName takes the name out of a link such as <a href="…">Instagram</a>.
func appName(source string) string {
	if source = Unescape(source); strings.HasPrefix(source, "<a ") {
		_, source, _ = strings.Cut(source, ">")
		return strings.TrimSuffix(source, "</a>")
	}
	return source
}

var fullName = regexp.MustCompile(`full_?[nN]ame["']?\s*[:=]\s*u?(?:"([^"]*)"|'([^']*)')`)

// placeName takes the name out of a whole place that Python has printed into a cell.
func placeName(cell string) string {
	if !strings.HasPrefix(cell, "Place(") {
		return cell
	}
	if match := fullName.FindStringSubmatch(cell); match != nil {
		return match[1] + match[2]
	}
	return ""
}

func inWord(r rune) bool {
	if r < utf8.RuneSelf {
		return inName(r)
	}
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)
}

func inName(r rune) bool { return r == '_' || '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z' }

// appendTagged appends the words of text that follow a sign, "#" or "@", as Twitter would link them.
func appendTagged(words []string, text string, sign byte) []string {
	within := inWord
	if sign == '@' {
		within = inName
	}
	for at := 0; ; {
		i := strings.IndexByte(text[at:], sign)
		if i < 0 {
			return words
		}
		before, _ := utf8.DecodeLastRuneInString(text[:at+i])
		at += i + 1
		if within(before) || before == '&' || before == '/' && sign == '#' {
			continue
		}
		rest := strings.TrimLeftFunc(text[at:], within)
		if word := text[at : len(text)-len(rest)]; word != "" && (sign == '@' || strings.Trim(word, "0123456789_") != "") {
			words = append(words, word)
		}
	}
}

// appendWords appends the names in a cell, be it a list of JSON, Python or R, or names with spaces between.
func appendWords(words []string, cell string) []string {
	for word := range strings.FieldsFuncSeq(strings.TrimPrefix(cell, "c("), func(r rune) bool { return !inWord(r) }) {
		words = append(words, word)
	}
	return words
}
