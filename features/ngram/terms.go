// Package ngram turns texts in any script into sparse vectors of words, word pairs and character n-grams.
package ngram

import (
	"strings"
	"unicode/utf8"

	"github.com/tweetloc/tweetloc/features/text"
)

// Scheme is a way of cutting a text into terms.
type Scheme string

const (
	// Grams are the words of WordPattern, each pair of neighbours joined by a space, and, after a "~", each four
	// characters running of a word of letters set between "<" and ">". A term counts once in a text.
	Grams Scheme = "grams"
	// Stems are hashtags and the Porter stems of all but stop words, as in Gonzalez Paule's thesis. Repeats count.
	// Here too all mentions are one term, so that a vocabulary names no account.
	Stems Scheme = "stems"
)

// gramLength did as well in unseen cities as all lengths from 2 to 5 together, with a quarter of the terms.
const gramLength = 4

// IsCharacterGram tells the character n-grams among Grams from words and pairs.
func IsCharacterGram(term string) bool {
	return strings.HasPrefix(term, "~")
}

// cutter cuts texts into terms. It keeps its buffers between texts, and serves one goroutine.
type cutter struct {
	analyser     text.Analyser
	folded, term []byte
}

// cut calls found with each term, which is valid only during the call.
func (c *cutter) cut(scheme Scheme, tweet string, found func(term []byte)) {
	if scheme == Stems {
		c.cutStems(tweet, found)
		return
	}
	c.folded = fold(c.folded[:0], tweet)
	var previous []byte
	for word, letters, rest := nextWord(c.folded); len(word) > 0; word, letters, rest = nextWord(rest) {
		found(word)
		if previous != nil {
			c.term = append(append(append(c.term[:0], previous...), ' '), word...)
			found(c.term)
		}
		if previous = word; letters {
			c.cutCharacters(word, found)
		}
	}
}

func (c *cutter) cutCharacters(word []byte, found func(term []byte)) {
	c.term = append(append(append(c.term[:0], "~<"...), word...), '>')
	start, length := 1, 0
	for end := 1; end < len(c.term); {
		_, size := utf8.DecodeRune(c.term[end:])
		if end, length = end+size, length+1; length >= gramLength {
			c.term[start-1] = '~' // over a character that no later gram needs
			found(c.term[start-1 : end])
			_, size = utf8.DecodeRune(c.term[start:])
			start += size
		}
	}
}

func (c *cutter) cutStems(tweet string, found func(term []byte)) {
	for _, token := range c.analyser.Tokens(tweet) {
		switch {
		case token.Kind == text.Hashtag:
			c.term = append(append(c.term[:0], '#'), token.Text...)
		case token.Kind == text.Mention:
			c.term = append(c.term[:0], mentionWord...)
		case token.Kind == text.Word && !token.Stop:
			c.term = append(c.term[:0], token.Stem...)
		default:
			continue
		}
		found(c.term)
	}
}
