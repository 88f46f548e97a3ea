package pair

import (
	"math"
	"strings"
	"sync"
	"time"

	"github.com/jdkato/prose/v3/ner"
	"github.com/jdkato/prose/v3/tag"
	"github.com/jdkato/prose/v3/tokenize"
	"github.com/zeebo/xxh3"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/text"
)

// What is counted in a text. Those from entities to adjectives take a Tagger.
const (
	hashtags = iota
	mentions
	urls
	entities
	verbs
	adverbs
	adjectives
	checkIn
)

var countNames = [...]string{"hashtags", "mentions", "urls", "entities", "verbs", "adverbs", "adjectives", "checkin"}

const undated = -1

// profile is what the features need of one tweet on its own.
type profile struct {
	counts        [len(countNames)]uint8
	hour, weekday int8 // local; Monday is 0
}

func (p *profile) setTime(seconds int64, zone *time.Location) {
	if p.hour, p.weekday = undated, undated; seconds != 0 {
		local := time.Unix(seconds, 0).In(zone)
		p.hour, p.weekday = int8(local.Hour()), int8(local.Weekday()+6)%7
	}
}

// count fills in the counts of a tweet, whose tokens are given. Without a tagger, those of grammar stay 0.
func (p *profile) count(tweet *table.Tweet, tokens []text.Token, tagger *Tagger) {
	for _, token := range tokens {
		switch token.Kind {
		case text.Hashtag:
			increment(&p.counts[hashtags])
		case text.Mention:
			increment(&p.counts[mentions])
		case text.Link:
			increment(&p.counts[urls])
		}
	}
	if text.FindVenue(tweet.Text).CheckIn || strings.Contains(tweet.App, "Foursquare") {
		p.counts[checkIn] = 1
	}
	if tagger != nil {
		*(*grammar)(p.counts[entities:]) = tagger.grammarOf(tweet.Text, tokens)
	}
}

func increment(count *uint8) {
	if *count < math.MaxUint8 {
		*count++
	}
}

// grammar holds the counts from entities to adjectives.
type grammar [checkIn - entities]uint8

const (
	maxRemembered  = 1 << 20 // texts; about 30 MB
	maxTaggedBytes = 2048
)

// Tagger counts entities and parts of speech with prose's English models, and remembers the counts of
// each text. It is safe for many goroutines.
type Tagger struct {
	tokeniser *tokenize.Tokenizer
	speech    *tag.Tagger
	names     *ner.Extracter

	mu    sync.Mutex
	known map[uint64]grammar
}

// NewTagger loads the models, which are part of the binary.
func NewTagger() (*Tagger, error) {
	speech, err := tag.New()
	if err != nil {
		return nil, err
	}
	names, err := ner.New()
	return &Tagger{tokeniser: tokenize.New(), speech: speech, names: names, known: map[uint64]grammar{}}, err
}

func (t *Tagger) grammarOf(whole string, tokens []text.Token) grammar {
	// Links are no part of a sentence, and they alone tell many tweets apart.
	var sentence []byte
	from := 0
	for _, token := range tokens {
		if token.Kind == text.Link {
			sentence, from = append(sentence, whole[from:token.Start]...), token.End
		}
	}
	sentence = append(sentence, whole[from:]...)
	sentence = sentence[:min(len(sentence), maxTaggedBytes)]
	key := xxh3.Hash(sentence)
	t.mu.Lock()
	counts, found := t.known[key]
	t.mu.Unlock()
	if found {
		return counts
	}
	counts = t.tag(strings.ToValidUTF8(string(sentence), " "))
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.known) < maxRemembered {
		t.known[key] = counts
	}
	return counts
}

func (t *Tagger) tag(sentence string) (counts grammar) {
	words := t.tokeniser.Tokenize(sentence)
	t.speech.TagTokens(words)
	t.names.Label(words)
	for range t.names.Chunk(sentence, words) {
		increment(&counts[0])
	}
	for _, word := range words {
		switch word.Tag[:min(2, len(word.Tag))] { // Penn Treebank tags
		case "VB":
			increment(&counts[verbs-entities])
		case "RB":
			increment(&counts[adverbs-entities])
		case "JJ":
			increment(&counts[adjectives-entities])
		}
	}
	return counts
}
