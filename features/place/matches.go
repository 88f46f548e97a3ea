package place

import "github.com/tweetloc/tweetloc/features/column"

const (
	postingSample = 160
	maxMatches    = 20
)

// match is a document that shares terms with the query, scored by the sum of their IDF.
type match struct {
	document int32
	score    float32
	likeness float32 // the share of its terms that the query has
}

// matchEvidence is what the best matches say for one candidate.
type matchEvidence struct {
	share        float32 // of the matches, weighted steeply by score
	top3, top10  float32
	count        float32
	best         float32 // the best score here
	age, nearAge float32 // in hours: of that match, and of the newest good one
	likeness     float32 // of that match
}

// findMatches ranks the newest documents of each term. Ties go to the newer document.
func (p *Proposer) findMatches() {
	p.matched = p.matched[:0]
	for i := range p.terms {
		documents := p.terms[i].postings
		if p.tweet.author.stranger() { // who is none of the bots, so their repeats say nothing
			documents = p.visible(p.sightings.At(p.terms[i].number))
		}
		p.matched = p.newest(p.matched, documents, postingSample)
		for _, document := range p.matched[p.sampled(i):] {
			p.documentScores[document] += p.terms[i].idf
		}
		p.terms[i].matchedEnd = len(p.matched)
	}
	best := float32(0)
	for _, document := range p.matched {
		best = greater(best, p.documentScores[document])
	}
	p.matches = p.matches[:0]
	least := best / 3
	for i := len(p.matched) - 1; i >= 0; i-- {
		found := match{document: p.matched[i], score: p.documentScores[p.matched[i]]}
		p.documentScores[found.document] = 0
		if found.score > least {
			if p.insert(found); len(p.matches) == maxMatches {
				least = p.matches[maxMatches-1].score
			}
		}
	}
	if len(p.matches) == 0 {
		return
	}
	p.rescore()
	p.tweet.bestMatch = p.matches[0].score
	for _, found := range p.matches {
		p.fromMatches.add(p.spots.of[found.document], steep(found.score/p.tweet.bestMatch))
	}
}

// rescore counts the common terms whose samples missed a match, and marks down the words that the query lacks.
func (p *Proposer) rescore() {
	for _, term := range p.terms {
		p.termSlots[uint16(term.number)%termSlotCount] = termSlot{term.number, term.idf}
	}
	rough := p.matches
	p.matches = p.matches[:0]
	for _, found := range rough {
		terms, last := p.corpus.Terms.At(found.document), int32(-1)
		score, others := float32(0), 0
		for _, number := range terms {
			if slot := &p.termSlots[uint16(number)%termSlotCount]; slot.number != number || slot.idf == 0 {
				others++
			} else if number != last {
				score += slot.idf
			}
			last = number
		}
		found.likeness = 1 - float32(others)/float32(len(terms))
		found.score = greater(found.score, score) * (0.75 + found.likeness/4)
		p.insert(found)
	}
	for _, term := range p.terms {
		p.termSlots[uint16(term.number)%termSlotCount] = termSlot{}
	}
}

// termSlot is an entry of a small table of the query's terms. A rare collision only loses a term's second count.
type termSlot struct {
	number int32
	idf    float32
}

const termSlotCount = 4096

func (p *Proposer) sampled(term int) int {
	if term == 0 {
		return 0
	}
	return p.terms[term-1].matchedEnd
}

func (p *Proposer) insert(found match) {
	if len(p.matches) < maxMatches {
		p.matches = append(p.matches, found)
	}
	at := len(p.matches) - 1
	for ; at > 0 && p.matches[at-1].score < found.score; at-- {
		p.matches[at] = p.matches[at-1]
	}
	p.matches[at] = found
}

func steep(ratio float32) float32 { return ratio * ratio * ratio * ratio }

func (p *Proposer) weighMatches(candidates []Candidate) {
	for i := range candidates {
		candidates[i].match.age, candidates[i].match.nearAge = column.Missing, column.Missing
	}
	for rank, found := range p.matches {
		near := &p.covers[p.spots.of[found.document]]
		if near.mask == 0 {
			continue
		}
		share, age := steep(found.score/p.tweet.bestMatch)/p.fromMatches.total, p.hoursSince(found.document)
		for candidate, weight := range near.each {
			e := &candidates[candidate].match
			e.share += weight * share
			e.count += weight
			e.top3 += weight * column.Flag(rank < 3)
			e.top10 += weight * column.Flag(rank < 10)
			if weight < 0.5 {
				continue
			}
			if e.best == 0 {
				e.best, e.likeness, e.age, e.nearAge = found.score, found.likeness, age, age
			} else if age < e.nearAge {
				e.nearAge = age
			}
		}
	}
}

// hoursSince returns the time between a document and the query, or Missing if either is undated.
func (p *Proposer) hoursSince(document int32) float32 {
	if document < 0 {
		return column.Missing
	}
	return hoursBetween(p.corpus.Documents[document].Time, p.view.Time)
}

func hoursBetween(a, b int64) float32 {
	if a == 0 || b == 0 {
		return column.Missing
	}
	return float32(max(a-b, b-a)) / 3600
}
