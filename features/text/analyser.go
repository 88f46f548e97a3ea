// Package text splits tweets into tokens and terms.
package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/porter"
	"github.com/zeebo/xxh3"
)

// Kind says what a token is.
type Kind uint8

// The kinds of token. Punctuation makes none.
const (
	Word Kind = iota
	Hashtag
	Mention
	Link
	Symbol // an emoji or the like
)

// These bound an Analyser's memory. A longer word is neither stemmed nor remembered.
const (
	maxCachedForms = 1 << 17
	longestWord    = 64 // bytes
)

// Form is what all equal tokens share.
type Form struct {
	Text string // in lower case, without apostrophes, "#" or "@"
	Stem string // Porter's stem of Text
	Stop bool   // an English stop word

	stemHash uint64
}

// Token is one word, hashtag, mention, link or symbol, found at text[Start:End].
type Token struct {
	*Form      // nil for a link
	Kind       Kind
	Start, End int
}

// Analyser splits texts, and remembers stems. The zero value is ready; it serves one goroutine.
type Analyser struct {
	forms  map[string]*Form
	tokens []Token
	terms  []Term
	buffer []byte
}

// Tokens returns the tokens of a text, valid until the next call. Scripts that
// put no spaces between words give overlapping pairs of characters.
func (a *Analyser) Tokens(text string) []Token {
	a.tokens = a.tokens[:0]
	for at := 0; at < len(text); {
		r, size := utf8.DecodeRuneInString(text[at:])
		switch class := classOf(r); {
		case class == letter && startsLink(text[at:]):
			at = a.link(text, at)
		case class == letter:
			at = a.word(text, at, at, Word)
		case class == unspaced:
			at = a.characterPairs(text, at)
		case class == symbol:
			a.add(append(a.buffer[:0], text[at:at+size]...), Symbol, at, at+size)
			at += size
		case r == '#' && opensTag(text, at):
			at = a.word(text, at, at+1, Hashtag)
		case r == '@' && opensTag(text, at):
			at = a.word(text, at, at+1, Mention)
		default:
			at += size
		}
	}
	return a.tokens
}

// word adds the token that starts at start and has its letters from at on, and returns its end.
func (a *Analyser) word(text string, start, at int, kind Kind) int {
	lower, end := a.buffer[:0], at
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		class := classOf(r)
		if class == letter || class == mark || class == unspaced && kind == Hashtag {
			lower, end = utf8.AppendRune(lower, unicode.ToLower(r)), at+size
		} else if class != apostrophe || kind != Word || at > end {
			break
		}
		at += size
	}
	if len(lower) > 0 {
		a.add(lower, kind, start, end)
	}
	return end
}

func (a *Analyser) link(text string, start int) int {
	end := len(text)
	if length := strings.IndexFunc(text[start:], func(r rune) bool { return r <= ' ' || r >= utf8.RuneSelf }); length >= 0 {
		end = start + length
	}
	a.tokens = append(a.tokens, Token{Kind: Link, Start: start, End: end})
	return end
}

func (a *Analyser) characterPairs(text string, start int) int {
	previous, at := start, start
	for at < len(text) {
		r, size := utf8.DecodeRuneInString(text[at:])
		if classOf(r) != unspaced {
			break
		}
		if at > start {
			a.add(append(a.buffer[:0], text[previous:at+size]...), Word, previous, at+size)
		}
		previous, at = at, at+size
	}
	if previous == start {
		a.add(append(a.buffer[:0], text[start:at]...), Word, start, at)
	}
	return at
}

func (a *Analyser) add(lower []byte, kind Kind, start, end int) {
	a.buffer = lower
	form, known := a.forms[string(lower)]
	if !known {
		if a.forms == nil || len(a.forms) >= maxCachedForms {
			a.forms = make(map[string]*Form)
		}
		form = &Form{Text: string(lower)}
		form.Stem, form.Stop = Stem(form.Text), stopWords[form.Text]
		form.stemHash = xxh3.HashString(form.Stem)
		if len(lower) <= longestWord {
			a.forms[form.Text] = form
		}
	}
	a.tokens = append(a.tokens, Token{form, kind, start, end})
}

// Stem returns Porter's stem of a lower-case word.
func Stem(word string) string {
	if len(word) > longestWord { // the stemmer copies the word at each edit
		return word
	}
	env := snowballstem.NewEnv(word)
	porter.Stem(env)
	return env.Current()
}

func startsLink(text string) bool {
	switch text[0] {
	case 'h':
		return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
	case 'w':
		return strings.HasPrefix(text, "www.")
	case 'p':
		return strings.HasPrefix(text, "pic.twitter.com/")
	}
	return false
}

// opensTag tells "@name" from the "@" of a mail address or of "@ Pike Place".
func opensTag(text string, at int) bool {
	before, _ := utf8.DecodeLastRuneInString(text[:at])
	after, _ := utf8.DecodeRuneInString(text[at+1:])
	return (classOf(after) == letter || classOf(after) == unspaced) && (text[at] == '#' || classOf(before) != letter)
}
