package text

import "github.com/zeebo/xxh3"

// Term is a unit of matching, made from text[Start:End]. Models keep only its hash.
type Term struct {
	Hash       uint64
	Start, End int
	Phrase     bool  // made of several tokens
	InVenue    bool  // from the venue's name
	VenueWords uint8 // for a beginning of that name, its length
}

// Scheme is a way of making terms.
type Scheme string

const (
	// Stems are Porter stems without stop words, and hashtags and mentions as they stand.
	Stems Scheme = "stems"
	// Phrases are stems, mentions, symbols, pairs of neighbouring words, the beginnings of the venue's name and the layout.
	// A hashtag counts as a word, and "#spaceneedle" is the same term as "Space Needle".
	Phrases Scheme = "phrases"
)

// Summary holds what is counted in a text besides its terms.
type Summary struct {
	Words, Hashtags, Mentions, Links int
	Reply                            bool // starts with a mention
	Venue                            Venue
}

// maxTokens is more than a tweet of 280 characters has. A far longer text would match every query, and slow each one down.
const maxTokens = 300

// Terms returns the terms of a text's first 300 tokens, with any repeats, valid until the next call.
// Under Phrases, the beginnings of the venue's name and the layout come last.
func (a *Analyser) Terms(text string, scheme Scheme) ([]Term, Summary) {
	tokens := a.Tokens(text)
	summary := summarise(text, tokens)
	tokens, a.terms = tokens[:min(len(tokens), maxTokens)], a.terms[:0]
	if scheme == Phrases {
		a.addPhrases(tokens, summary.Venue)
		if len(tokens) > 0 {
			a.terms = append(a.terms, Term{Hash: shape(text, tokens, summary), Phrase: true})
		}
	} else {
		a.addStems(tokens)
	}
	return a.terms, summary
}

// TagHash returns the term of a hashtag or mention under the Stems scheme.
func TagHash(token Token) uint64 {
	return xxh3.HashStringSeed(token.Text, uint64(token.Kind))
}

func (a *Analyser) addStems(tokens []Token) {
	for _, token := range tokens {
		switch {
		case token.Kind == Hashtag || token.Kind == Mention:
			a.terms = append(a.terms, Term{Hash: TagHash(token), Start: token.Start, End: token.End})
		case token.Kind == Word && !token.Stop:
			a.terms = append(a.terms, Term{Hash: token.stemHash, Start: token.Start, End: token.End})
		}
	}
}

func (a *Analyser) addPhrases(tokens []Token, venue Venue) {
	var previous Token
	for _, token := range tokens {
		if token.Kind == Link || token.Kind == Word && token.Stop {
			continue
		}
		term := Term{Hash: token.stemHash, Start: token.Start, End: token.End, InVenue: venue.holds(token)}
		if token.Kind == Mention {
			term.Hash = TagHash(token)
		}
		a.terms = append(a.terms, term)
		if previous.Form != nil && previous.Kind == Word && token.Kind == Word && venue.holds(previous) == term.InVenue {
			a.buffer = append(append(a.buffer[:0], previous.Text...), token.Stem...)
			a.terms = append(a.terms, Term{Hash: xxh3.Hash(a.buffer), Start: previous.Start, End: token.End, Phrase: true, InVenue: term.InVenue})
		}
		previous = token
	}
	if venue.Found() {
		a.addVenue(tokens, venue)
	}
}

// addVenue adds each beginning of the venue's name, since apps cut long names short.
func (a *Analyser) addVenue(tokens []Token, venue Venue) {
	const longestName = 6
	a.buffer = append(a.buffer[:0], '@')
	words := 0
	for _, token := range tokens {
		if venue.holds(token) && token.Kind != Link && words < longestName {
			words++
			a.buffer = append(a.buffer, token.Text...)
			a.terms = append(a.terms, Term{Hash: xxh3.Hash(a.buffer), Start: venue.Start, End: token.End, Phrase: true, InVenue: true, VenueWords: uint8(words)})
		}
	}
}

// Fingerprint is equal for texts that differ only in links, letter case and punctuation.
func (a *Analyser) Fingerprint(text string) uint64 {
	var hash uint64
	for _, token := range a.Tokens(text) {
		if token.Kind != Link {
			hash = xxh3.HashStringSeed(token.Text, hash)
		}
	}
	return hash
}

func summarise(text string, tokens []Token) Summary {
	var counts [Symbol + 1]int
	for _, token := range tokens {
		counts[token.Kind]++
	}
	return Summary{
		Words: counts[Word], Hashtags: counts[Hashtag], Mentions: counts[Mention], Links: counts[Link],
		Reply: len(tokens) > 0 && tokens[0].Kind == Mention, Venue: FindVenue(text),
	}
}

// shape hashes how a text is laid out, whatever its words. Feeds and bots keep to one layout.
func shape(text string, tokens []Token, summary Summary) uint64 {
	capitals, lastWord := 0, 0
	for _, token := range tokens {
		if token.Kind == Word {
			lastWord = token.End
			if first := text[token.Start]; 'A' <= first && first <= 'Z' {
				capitals++
			}
		}
	}
	layout := [...]byte{
		byte(tokens[0].Kind), byte(tokens[len(tokens)-1].Kind), byte(min(summary.Links, 2)), byte(min(summary.Hashtags, 3)),
		byte(3 * capitals / (summary.Words + 1)), byte(min(capitals, 1)), 0,
	}
	if lastWord < len(text) {
		layout[len(layout)-1] = text[lastWord]
	}
	return xxh3.Hash(layout[:])
}
