package place

import (
	"math/bits"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/text"
)

// MaxCandidates is the most places proposed for one tweet.
const MaxCandidates = 16

// Candidate is a place where a tweet may have been posted, with the evidence within 1 km of it.
type Candidate struct {
	Point geo.Point
	tweet *subject
	spot  int32

	blend, blendGap  float32
	visitors, tweets float32
	quietFor         float32 // hours without a tweet by anybody
	prior            float32 // its share of the area's crowd

	match    matchEvidence
	terms    termEvidence // from all voices
	ownTerms termEvidence // from the author's own tweets
	author   authorEvidence
}

// subject is what all candidates of a tweet share.
type subject struct {
	text.Summary
	clock
	style      corpus.Style
	boxKm      float32 // 0 without a box
	boxCrowd   float32
	staleness  float32 // hours since the newest visible document
	venueWords float32
	terms      int
	knownTerms int
	rarity     float32 // the sum of its terms' IDF
	bestMatch  float32
	author     authorSummary
}

// Proposer proposes places for one query after another. It serves one goroutine.
type Proposer struct {
	*Index
	analyser text.Analyser
	subjects []subject

	// The rest describes the current query.
	view    corpus.View
	area    *area
	tweet   *subject
	terms   []queryTerm
	hits    []int32 // the spots of the terms' sampled uses
	matches []match
	haunts  []haunt
	history []visit // the author's

	termSlots                          [termSlotCount]termSlot
	documentScores                     []float32
	matched                            []int32
	hauntAt                            []int32 // spot → place in haunts, plus one
	fromTerms, fromMatches, fromAuthor tally   // by spot
	blend                              tally
	covers                             []cover // by spot
	chosen                             []int32 // the candidates' spots
}

// cover says which candidates have a spot within reach, and with what weight.
type cover struct {
	weights lanes
	mask    uint16
	crowded bool // a candidate is so near that another would add nothing
}

// each yields the candidates in reach and their weights, from 0 to 1.
func (c *cover) each(yield func(candidate int, weight float32) bool) {
	for mask := c.mask; mask != 0; mask &= mask - 1 {
		candidate := bits.TrailingZeros16(mask)
		if !yield(candidate, c.weights.count(candidate)) {
			return
		}
	}
}

// NewProposer returns a Proposer for the index.
func (ix *Index) NewProposer() *Proposer {
	spots := len(ix.spots.points)
	return &Proposer{
		Index: ix, documentScores: make([]float32, len(ix.spots.of)), hauntAt: make([]int32, spots), covers: make([]cover, spots),
		fromTerms: newTally(spots), fromMatches: newTally(spots), fromAuthor: newTally(spots), blend: newTally(spots),
	}
}

// Propose appends a query's candidates to a block of them. They are valid until it is next called with an empty block.
func (p *Proposer) Propose(block []Candidate, query *corpus.Query) []Candidate {
	if len(block) == 0 {
		p.subjects = p.subjects[:0]
	}
	p.begin(query)
	p.sampleTerms()
	p.recallAuthor(query)
	p.findMatches()
	if len(p.haunts) == 0 && !p.tweet.author.stranger() {
		p.sampleRepeats()
	}
	p.choose()

	start := len(block)
	for _, spot := range p.chosen {
		block = append(block, Candidate{Point: p.spots.points[spot], tweet: p.tweet, spot: spot})
	}
	candidates := block[start:]
	p.weighAuthor(candidates)
	p.weighPlaces(candidates)
	p.weighMatches(candidates)
	p.weighTerms(candidates)
	return block
}

// begin clears the last query's traces and reads the next.
func (p *Proposer) begin(query *corpus.Query) {
	for _, chosen := range p.chosen {
		for _, spot := range p.spots.around.At(chosen) {
			p.covers[spot] = cover{}
		}
	}
	p.chosen, p.hits = p.chosen[:0], p.hits[:0]
	for _, t := range []*tally{&p.fromTerms, &p.fromMatches, &p.fromAuthor, &p.blend} {
		t.clear()
	}

	p.view = p.corpus.View(query)
	p.area = p.areaOf(query.Place.Box, p.view.Before)
	terms, summary := p.analyser.Terms(query.Text, text.Phrases)
	p.subjects = append(p.subjects, subject{Summary: summary, clock: clockAt(p.view.Time, p.zone), style: corpus.StyleOf(summary)})
	p.tweet = &p.subjects[len(p.subjects)-1]
	if p.area.boxed {
		width, height := p.area.box.SizeKm()
		p.tweet.boxKm, p.tweet.boxCrowd = float32(width+height)/2, p.area.crowd
	}
	p.tweet.staleness = p.hoursSince(p.view.Before - 1)
	p.lookUp(terms)
}

// visible returns the part of an ascending list of documents that is not in the query's future.
func (p *Proposer) visible(documents []int32) []int32 { return index.Below(documents, p.view.Before) }

// admits reports whether a visible document may witness for the query.
func (p *Proposer) admits(document int32) bool {
	return !p.corpus.Hides(&p.view, document) && p.area.holds(p.spots.points[p.spots.of[document]])
}

// unfiltered reports whether admits would pass every visible document.
func (p *Proposer) unfiltered() bool { return !p.area.boxed && p.view.Past == p.view.Before }
