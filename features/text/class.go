package text

import (
	"unicode"
	"unicode/utf8"
)

// class is a character's part in a token.
type class uint8

const (
	separator  class = iota
	letter           // or a digit, or "_"
	mark             // continues a word, but starts none
	apostrophe       // is skipped inside a word
	unspaced         // of a script that puts no spaces between words
	symbol
)

var asciiClasses = func() (classes [utf8.RuneSelf]class) {
	for r := range classes {
		classes[r] = lookUpClass(rune(r))
	}
	return classes
}()

func classOf(r rune) class {
	if r < utf8.RuneSelf {
		return asciiClasses[r]
	}
	return lookUpClass(r)
}

func lookUpClass(r rune) class {
	switch {
	case r == '\'' || r == '’':
		return apostrophe
	case r == utf8.RuneError || unicode.Is(unicode.Variation_Selector, r):
		return separator
	case unicode.Is(unicode.So, r):
		return symbol
	case r == 'ー' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return unspaced
	case r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r):
		return letter
	case unicode.IsMark(r):
		return mark
	}
	return separator
}
