package place

import (
	"slices"

	"github.com/tweetloc/tweetloc/features/column"
)

// choose picks the candidates: the likeliest spots by a rough blend of all evidence, and by each kind alone.
func (p *Proposer) choose() {
	p.mix(&p.fromAuthor, 1/(p.fromAuthor.total+0.5))
	p.mix(&p.fromTerms, 1/(p.fromTerms.total+0.7))
	p.mix(&p.fromMatches, 0.5*p.tweet.bestMatch/(p.tweet.rarity+1)/p.fromMatches.total)

	var room [2 * MaxCandidates]int32
	ranked := p.blend.heaviest(room[:0])
	for _, spot := range ranked[:min(2, len(ranked))] {
		p.accept(spot)
		p.accept(p.bestAround(spot))
	}
	if len(p.haunts) > 0 {
		p.offer(p.haunts[0].spot) // the last seen
	}
	for _, spot := range p.area.busiest {
		p.offer(spot)
		if len(p.haunts) > 0 {
			break
		}
	}
	for _, spot := range ranked {
		p.offer(spot)
	}
}

func (p *Proposer) mix(source *tally, weight float32) {
	for _, spot := range source.touched {
		p.blend.add(spot, weight*source.weights[spot])
	}
}

// blendNear returns the blend's weight within 1 km of a spot.
func (p *Proposer) blendNear(spot int32) float32 {
	around, weights := p.spots.reach(spot)
	sum := float32(0)
	for i, other := range around {
		sum += float32(weights[i]) * p.blend.weights[other]
	}
	return sum / fullWeight
}

// bestAround moves a spot to where it covers more of the evidence, if there is such a place that still covers it.
func (p *Proposer) bestAround(spot int32) int32 {
	best, most := spot, 1.03*p.blendNear(spot)
	for _, other := range p.spots.atLeast(spot, fullWeight)[1:] {
		if p.spots.first[other] >= p.view.Past || !p.area.holds(p.spots.points[other]) {
			continue
		}
		if weight := p.blendNear(other); weight > most {
			best, most = other, weight
		}
	}
	return best
}

// offer accepts a spot unless a candidate already stands for it.
func (p *Proposer) offer(spot int32) {
	if !p.covers[spot].crowded {
		p.accept(spot)
	}
}

func (p *Proposer) accept(spot int32) {
	if len(p.chosen) == MaxCandidates || slices.Contains(p.chosen, spot) {
		return
	}
	around, weights := p.spots.reach(spot)
	for i, other := range around {
		c := &p.covers[other]
		c.weights.set(len(p.chosen), weights[i])
		c.mask |= 1 << len(p.chosen)
		c.crowded = c.crowded || weights[i] == fullWeight
	}
	p.chosen = append(p.chosen, spot)
}

// weighPlaces records how busy each candidate is, whatever the tweet says.
func (p *Proposer) weighPlaces(candidates []Candidate) {
	var blends [MaxCandidates]float32
	for i := range candidates {
		c := &candidates[i]
		nearby := p.visible(p.nearby.At(c.spot))
		c.visitors, c.tweets = float32(len(p.visible(p.visitors.At(c.spot)))), float32(len(nearby))
		c.prior = min(1, (c.visitors+0.5)/(p.area.crowd+c.visitors+1))
		c.quietFor = column.Missing
		if len(nearby) > 0 {
			c.quietFor = p.hoursSince(nearby[max(0, len(nearby)-5)])
		}
		c.blend = p.blendNear(c.spot)
		blends[i] = c.blend
	}
	for i, lead := range leads(blends[:len(candidates)]) {
		candidates[i].blendGap = lead
	}
}
