package ngram

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The words that stand for every link and every mention. No text can give them otherwise.
var linkWord, mentionWord = []byte("<link>"), []byte("<mention>")

// WordPattern matches the words of a folded text, in RE2's syntax. Its groups are a link, a mention and a run of letters.
// Punctuation makes no word: it marks the templates of local bots, and so misleads in other cities.
// Splitting does not run it, for speed, but gives the same words.
const WordPattern = `(https?://[!-~]*)|(@[a-z0_]+)|((?:0|` + letter + `)(?:[0\p{M}]|` + letter + `)*)|[\p{L}\p{So}]`

const letter = `[^\P{L}\p{Han}\p{Hiragana}\p{Katakana}]`

// fold appends text in lower case, with every digit as 0 and without apostrophes.
func fold(folded []byte, text string) []byte {
	for _, r := range text {
		switch {
		case r == '\'' || r == '’':
		case unicode.IsDigit(r):
			folded = append(folded, '0')
		default:
			folded = utf8.AppendRune(folded, unicode.ToLower(r))
		}
	}
	return folded
}

// nextWord returns the first word of a folded text, whether it is a run of letters, and what follows it.
// The word is empty when there is none.
func nextWord(folded []byte) (word []byte, letters bool, rest []byte) {
	for len(folded) > 0 {
		r, size := utf8.DecodeRune(folded)
		switch {
		case r == 'h' && (bytes.HasPrefix(folded, []byte("http://")) || bytes.HasPrefix(folded, []byte("https://"))):
			return linkWord, false, bytes.TrimLeftFunc(folded, func(r rune) bool { return '!' <= r && r <= '~' })
		case r == '@' && len(folded) > 1 && inName(rune(folded[1])):
			return mentionWord, false, bytes.TrimLeftFunc(folded[1:], inName)
		case joins(r):
			rest = bytes.TrimLeftFunc(folded, func(r rune) bool { return joins(r) || r >= utf8.RuneSelf && unicode.IsMark(r) })
			return folded[:len(folded)-len(rest)], true, rest
		case r >= utf8.RuneSelf && unicode.In(r, unicode.L, unicode.So):
			return folded[:size], false, folded[size:]
		}
		folded = folded[size:]
	}
	return nil, false, nil
}

func inName(r rune) bool { return 'a' <= r && r <= 'z' || r == '0' || r == '_' }

// joins reports whether r forms a word with its neighbours. A Chinese or Japanese character is a word by itself.
func joins(r rune) bool {
	if r < utf8.RuneSelf {
		return 'a' <= r && r <= 'z' || r == '0'
	}
	return unicode.IsLetter(r) && !unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// Gist returns what a text shares with its copies and retweets: its words, without
// a leading "RT", links, mentions and punctuation, and with all digits alike.
func Gist(text string) string {
	var gist strings.Builder
	for word, _, rest := nextWord(fold(nil, text)); len(word) > 0; word, _, rest = nextWord(rest) {
		if word[0] != '<' && (gist.Len() > 0 || string(word) != "rt") {
			gist.Write(word)
			gist.WriteByte(' ')
		}
	}
	return gist.String()
}
