// Package place proposes candidate places for a tweet, and gathers the evidence for each as features.
//
// Evidence is kept by spot: one of the rounded points that answers are made of. All lists run in
// order of time, so one index serves a query of any date, and each query reads a bounded part of them.
package place

import (
	"sync"
	"time"

	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
)

// Index is a corpus arranged for proposing places. It is safe for many goroutines.
type Index struct {
	corpus *corpus.Corpus
	zone   *time.Location
	spots  spots

	postings  index.Lists // term → documents
	sightings index.Lists // the same, but once for each voice and cell, which tames bots
	nearby    index.Lists // spot → documents within 1 km
	visitors  index.Lists // the same, but once for each voice
	there     index.Lists // spot → its own documents
	arrivals  index.Lists // the same, but once for each voice

	byAuthor   index.Lists // author → documents
	visits     []visit     // beside byAuthor's items
	termVisits index.Lists // term → places in visits

	areas areaCache
}

// visit is a document as its author's history needs it.
type visit struct {
	clock
	spot    int32
	style   corpus.Style
	arrival bool // the author's last tweet was elsewhere, or hours before
}

// clock is a local time. Its zero value is undated.
type clock struct {
	seconds int64
	day     int32
	hour    uint8
	weekday uint8
}

func clockAt(seconds int64, zone *time.Location) clock {
	if seconds == 0 {
		return clock{}
	}
	local := time.Unix(seconds, 0).In(zone)
	_, offset := local.Zone()
	return clock{seconds, int32((seconds + int64(offset)) / secondsADay), uint8(local.Hour()), uint8(local.Weekday())}
}

const secondsADay = 24 * 60 * 60

func (c clock) weekend() bool {
	return c.weekday == uint8(time.Saturday) || c.weekday == uint8(time.Sunday)
}

// NewIndex arranges a corpus made with text.Phrases. Hours and weekdays are those of the zone.
func NewIndex(history *corpus.Corpus, zone *time.Location) *Index {
	ix := &Index{corpus: history, zone: zone}
	voices, voiceCount := voicesOf(history.Documents)
	var both sync.WaitGroup
	both.Go(func() { ix.indexTerms(voices) })
	ix.spots = newSpots(history.Documents)
	ix.indexSpots(voices, voiceCount)
	ix.indexAuthors()
	both.Wait()
	return ix
}

// Corpus returns the corpus that the index arranges.
func (ix *Index) Corpus() *corpus.Corpus { return ix.corpus }

// Zone returns the zone of its hours and weekdays.
func (ix *Index) Zone() *time.Location { return ix.zone }

// voicesOf numbers the independent witnesses: a document's author or, failing that, its day.
func voicesOf(documents []corpus.Document) (voices []int32, count int) {
	type voice struct{ author, day int64 }
	return number(len(documents), func(i int) voice {
		switch document := &documents[i]; {
		case document.Author != index.Unknown:
			return voice{author: int64(document.Author)}
		case document.Time != 0:
			return voice{index.Unknown, document.Time / secondsADay}
		}
		return voice{index.Unknown, -int64(i)}
	})
}

// number gives equal keys equal numbers, from 0 up.
func number[Key comparable](length int, keyOf func(i int) Key) (numbers []int32, count int) {
	seen := map[Key]int32{}
	numbers = make([]int32, length)
	for i := range numbers {
		key := keyOf(i)
		n, known := seen[key]
		if !known {
			n = int32(len(seen))
			seen[key] = n
		}
		numbers[i] = n
	}
	return numbers, len(seen)
}

// firstOfEach keeps, in each list of documents, the first of each group.
func firstOfEach(lists *index.Lists, groups []int32, groupCount int) index.Lists {
	seenIn := make([]int32, groupCount)
	return lists.Filter(func(list, document int32) bool {
		first := seenIn[groups[document]] != list+1
		seenIn[groups[document]] = list + 1
		return first
	})
}

func (ix *Index) indexTerms(voices []int32) {
	type witness struct {
		voice int64
		cell  cell.ID
	}
	witnesses, count := number(len(voices), func(i int) witness { return witness{int64(voices[i]), ix.corpus.Documents[i].Cell} })
	ix.postings = ix.corpus.Postings()
	ix.sightings = firstOfEach(&ix.postings, witnesses, count)
}

func (ix *Index) indexSpots(voices []int32, voiceCount int) {
	of, count := ix.spots.of, len(ix.spots.points)
	ix.nearby = index.Invert(len(of), count, func(document int32) []int32 { return ix.spots.withinKm(of[document]) })
	ix.visitors = firstOfEach(&ix.nearby, voices, voiceCount)
	ix.there = index.Invert(len(of), count, func(document int32) []int32 { return of[document : document+1] })
	ix.arrivals = firstOfEach(&ix.there, voices, voiceCount)
}

func (ix *Index) indexAuthors() {
	documents, author := ix.corpus.Documents, make([]int32, 1)
	ix.byAuthor = index.Invert(len(documents), ix.corpus.Authors.Len(), func(document int32) []int32 {
		if author[0] = documents[document].Author; author[0] == index.Unknown {
			return nil
		}
		return author
	})
	order := make([]int32, 0, ix.byAuthor.Items())
	ix.visits = make([]visit, 0, ix.byAuthor.Items())
	for author := range int32(ix.byAuthor.Len()) {
		var last visit
		for _, document := range ix.byAuthor.At(author) {
			order = append(order, document)
			next := visit{clock: clockAt(documents[document].Time, ix.zone), spot: ix.spots.of[document], style: documents[document].Style}
			pause := next.seconds - last.seconds
			next.arrival = pause > 2*3600 || ix.spots.vectors[next.spot].Km(ix.spots.vectors[last.spot]) > 1
			ix.visits, last = append(ix.visits, next), next
		}
	}
	ix.termVisits = index.Invert(len(order), ix.corpus.Vocabulary.Len(), func(at int32) []int32 { return ix.corpus.Terms.At(order[at]) })
}
