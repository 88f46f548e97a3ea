package place

import (
	"cmp"
	"slices"
)

// tellingShare is how much of some evidence must lie near a candidate to be named as a reason for it.
const tellingShare = 0.2

// Known reports whether the author's history had a say in the tweet's candidates.
func (c *Candidate) Known() bool { return c.tweet.author.haunts > 0 }

// Evidence names the groups of features that speak for a candidate.
func (c *Candidate) Evidence() []string {
	var groups []string
	if c.Known() && max(c.author.shares[always], c.author.shares[lately], c.ownTerms.best) >= tellingShare {
		groups = append(groups, ofAuthor)
	}
	if c.terms.best >= tellingShare && c.terms.bayes > 0 {
		groups = append(groups, ofTerms)
	}
	if c.match.share >= tellingShare {
		groups = append(groups, ofMatches)
	}
	if len(groups) == 0 || c.prior >= tellingShare {
		groups = append(groups, ofPlace)
	}
	return groups
}

// TellingTerms returns the pieces of the last query's text that point to its nth candidate, strongest first.
func (p *Proposer) TellingTerms(text string, n int, c *Candidate) []string {
	type telling struct {
		text  string
		share float32
	}
	share := func(hits [2]int) float32 {
		near := float32(0)
		for _, spot := range p.hits[hits[0]:hits[1]] {
			near += p.covers[spot].weights.count(n)
		}
		return near / float32(hits[1]-hits[0]+1)
	}
	var found []telling
	for _, term := range p.terms {
		crowd, own := share(term.sample), share(term.own)
		if crowd >= max(tellingShare, 2*c.prior) || own > max(tellingShare, 1.5*c.author.shares[always]) {
			found = append(found, telling{text[term.Start:term.End], max(crowd, own)})
		}
	}
	slices.SortStableFunc(found, func(a, b telling) int { return cmp.Compare(b.share, a.share) })
	var texts []string
	for _, term := range found {
		if term.text != "" && !slices.Contains(texts, term.text) { // the layout is a term without text
			texts = append(texts, term.text)
		}
	}
	return texts
}
