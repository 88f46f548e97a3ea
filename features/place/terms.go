package place

import (
	"slices"

	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/text"
)

// These bound the work for one query. A term's newest uses stand for all of them.
const (
	maxTerms       = 96
	sightingSample = 192
	ownSample      = 64
	searchFactor   = 8 // how much further back to look for uses inside a box
)

// queryTerm is one of the query's terms that visible documents have too.
type queryTerm struct {
	text.Term
	number      int32
	postings    []int32
	idf         float32
	sample, own [2]int // ranges of Proposer.hits
	matchedEnd  int
}

// termEvidence is what the query's terms say for one candidate.
type termEvidence struct {
	best, bestUses float32 // the highest smoothed share of a term's uses, and how many uses that term has
	second         float32
	sure           float32 // the same as best, smoothed so hard that it takes many uses
	phrase         float32 // best among phrases,
	venueWord      float32 // among the terms of the venue's name,
	venue          float32 // and for the longest known beginning of that name,
	venueWords     float32 // which has so many words
	vote           float32 // shares weighted by how concentrated each term is
	voteShare      float32
	rarity         float32 // the IDF of the terms used here at all
	bayes          float32 // the log likelihood ratio of all terms
	posteriorGap   float32 // log odds against the best other candidate, with the prior
}

func (p *Proposer) lookUp(terms []text.Term) {
	p.terms = p.terms[:0]
	documents := log2(float32(p.view.Before) + 1)
	if len(terms) > maxTerms { // the end is kept too, since the venue's name stands there
		terms = slices.Delete(terms, maxTerms*3/4, len(terms)-maxTerms/4)
	}
	for _, term := range terms {
		number := p.corpus.Vocabulary.Find(term.Hash)
		var postings []int32
		if number != index.Unknown {
			if at := slices.IndexFunc(p.terms, func(seen queryTerm) bool { return seen.number == number }); at >= 0 {
				p.terms[at].InVenue = p.terms[at].InVenue || term.InVenue
				continue
			}
			postings = p.visible(p.postings.At(number))
		}
		idf := documents - log2(float32(max(1, len(postings))))
		p.tweet.terms++
		p.tweet.venueWords = greater(p.tweet.venueWords, float32(term.VenueWords))
		p.tweet.rarity += idf
		if len(postings) > 0 {
			p.terms = append(p.terms, queryTerm{Term: term, number: number, postings: postings, idf: max(idf, 0.01)})
		}
	}
	p.tweet.knownTerms = len(p.terms)
}

// newest appends to sample the last documents of a visible list that the query admits, up to count of them.
func (p *Proposer) newest(sample, documents []int32, count int) []int32 {
	if p.unfiltered() {
		return append(sample, documents[max(0, len(documents)-count):]...)
	}
	start := len(sample)
	for i := len(documents) - 1; i >= max(0, len(documents)-searchFactor*count) && len(sample)-start < count; i-- {
		if p.admits(documents[i]) {
			sample = append(sample, documents[i])
		}
	}
	slices.Reverse(sample[start:])
	return sample
}

// sampleTerms finds where each term was sighted, and lets the terms point to spots.
func (p *Proposer) sampleTerms() {
	for i := range p.terms {
		term, start := &p.terms[i], len(p.hits)
		p.hits = p.newest(p.hits, p.visible(p.sightings.At(term.number)), sightingSample)
		term.sample = [2]int{start, len(p.hits)}
		spots := p.hits[start:]
		for j, document := range spots {
			spots[j] = p.spots.of[document]
		}
		p.point(spots, term, false)
	}
}

// sampleRepeats stands in for the history of an author who is not named: it finds where anybody used each
// term, repeats included, which is how a prolific account's wording gives it away.
func (p *Proposer) sampleRepeats() {
	for i := range p.terms {
		term, start := &p.terms[i], len(p.hits)
		for _, document := range p.matched[p.sampled(i):term.matchedEnd] {
			p.hits = append(p.hits, p.spots.of[document])
		}
		term.own = [2]int{start, len(p.hits)}
		p.point(p.hits[start:], term, false)
	}
}

// point adds a term's votes to fromTerms. A spot's vote grows with the square of its share, so a scattered term says little.
// Of the author's own uses, only the share beyond their usual one at that spot counts.
func (p *Proposer) point(spots []int32, term *queryTerm, own bool) {
	counts := &p.blend // free until choose
	for _, spot := range spots {
		counts.add(spot, 1)
	}
	weight, uses := float32(1), float32(len(spots))+1.5
	if term.InVenue {
		weight = 3
	}
	for _, spot := range counts.touched {
		share := counts.weights[spot] / uses
		if at := p.hauntAt[spot]; own && at > 0 {
			share -= p.haunts[at-1].weights[always] / p.tweet.author.inArea
		}
		if share > 0.03 {
			p.fromTerms.add(spot, weight*share*share)
		}
	}
	counts.clear()
}

func (p *Proposer) weighTerms(candidates []Candidate) {
	var crowd, own termScale
	for i := range candidates {
		c := &candidates[i]
		crowd.add(&c.terms, c.prior)
		if c.Known() {
			own.add(&c.ownTerms, (c.author.tweets+c.prior)/(p.tweet.author.inArea+1))
		} else {
			own.add(&c.ownTerms, min(1, (c.tweets+1)/(p.area.tweets+c.tweets+1)))
		}
	}
	for i := range p.terms {
		term := &p.terms[i]
		crowd.weigh(term, p.hits[term.sample[0]:term.sample[1]], p.covers)
		own.weigh(term, p.hits[term.own[0]:term.own[1]], p.covers)
	}
	crowd.finish()
	own.finish()
}

// termScale weighs one source of term uses for all candidates at once.
type termScale struct {
	count    int
	evidence [MaxCandidates]*termEvidence
	priors   [MaxCandidates]float32
	votes    float32
	penalty  float32 // the part of bayes that all candidates share
}

// priorUses is how many uses of a term it takes to outweigh the prior.
const priorUses = 6

func (s *termScale) add(evidence *termEvidence, prior float32) {
	s.evidence[s.count], s.priors[s.count] = evidence, prior
	s.count++
}

func (s *termScale) weigh(term *queryTerm, spots []int32, covers []cover) {
	if len(spots) == 0 {
		return
	}
	var near cover
	for _, spot := range spots {
		near.weights.add(&covers[spot].weights)
		near.mask |= covers[spot].mask
	}
	uses, peak := float32(len(spots)), float32(0)
	perUse := 1 / (uses + 1)
	for _, count := range near.each {
		peak = max(peak, count*perUse)
	}
	s.votes += peak * peak
	s.penalty += log2((uses + priorUses) / priorUses)
	if term.VenueWords > 0 { // the longest known beginning of the name comes last, and has the last word
		for _, e := range s.evidence[:s.count] {
			e.venue, e.venueWords = 0, float32(term.VenueWords)
		}
	}
	for candidate, count := range near.each {
		e, share := s.evidence[candidate], count*perUse
		if share > e.best {
			e.second, e.best, e.bestUses = e.best, share, uses
		} else if share > e.second {
			e.second = share
		}
		e.sure = greater(e.sure, count/(uses+8))
		e.vote += share * peak * peak
		e.rarity += term.idf
		e.bayes += log2(1 + count/(priorUses*s.priors[candidate]))
		if term.Phrase {
			e.phrase = greater(e.phrase, share)
		}
		if term.InVenue {
			e.venueWord = greater(e.venueWord, share)
		}
		if term.VenueWords > 0 {
			e.venue = share
		}
	}
}

func (s *termScale) finish() {
	var posteriors [MaxCandidates]float32
	for i, e := range s.evidence[:s.count] {
		e.bayes -= s.penalty
		e.voteShare = e.vote / (s.votes + 0.01)
		posteriors[i] = e.bayes/2 + log2(s.priors[i]) // halved, since a phrase repeats its words
	}
	for i, gap := range leads(posteriors[:s.count]) {
		s.evidence[i].posteriorGap = gap
	}
}

// leads replaces each value by its lead over the best of the others, and returns them.
func leads(values []float32) []float32 {
	const floor = -1000
	first, second := float32(floor), float32(floor)
	for _, value := range values {
		if value > first {
			first, second = value, first
		} else if value > second {
			second = value
		}
	}
	for i, value := range values {
		if values[i] = value - first; value == first {
			values[i] = value - second
		}
	}
	return values
}

// greater is max without the care for NaN and negative zero, which costs more than the comparison.
func greater(a, b float32) float32 {
	if b > a {
		return b
	}
	return a
}
