package place

import (
	"github.com/tweetloc/tweetloc/features/column"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
)

// An author's newest tweets are all read, and an even sample of the older ones.
const (
	sampledVisits = 192
	recentVisits  = 64
)

// habit is a way of weighting an author's tweets.
type habit int

const (
	always habit = iota
	latest       // the last few tweets
	lately       // the last few dozen
	sameHour
	sameHourAndDay // also a weekend day or not
	sameStyle
	weekly  // also the same weekday
	outings // once for each stay, the recent ones more
	daily   // once a day and spot
	habits
)

// haunt is a spot where the author has tweeted.
type haunt struct {
	spot           int32
	day            int32 // the last one counted
	weights        [habits]float32
	newest, oldest int32 // counted back from the author's last tweet, which is 0
}

// authorSummary describes an author's visible history.
type authorSummary struct {
	given    bool    // the tweet names its author
	tweets   float32 // anywhere
	inArea   float32
	totals   [habits]float32
	idle     float32 // hours since the last tweet
	span     float32 // hours from the first to the last
	haunts   int
	topShare float32 // the highest share of any candidate
}

// authorEvidence is what that history says for one candidate.
type authorEvidence struct {
	tweets             float32
	shares             [habits]float32
	tweetsSince        float32 // since the last one here
	away, stay         float32 // hours since the last tweet here, and from the first one here to that
	lastKm, favouredKm float32 // from the last tweet, and from the author's heaviest spot
}

var hourLikeness = [24]float32{1, .75, .35, .12, .04, .02, .01, .01, .01, .01, .01, .01, .01, .01, .01, .01, .01, .01, .01, .02, .04, .12, .35, .75}

// recallAuthor gathers the author's history as of the query's time.
func (p *Proposer) recallAuthor(query *corpus.Query) {
	for _, h := range p.haunts {
		p.hauntAt[h.spot] = 0
	}
	p.haunts, p.history = p.haunts[:0], nil
	summary := &p.tweet.author
	*summary = authorSummary{given: query.UserID != "", idle: column.Missing, span: column.Missing}
	if p.view.Author == index.Unknown {
		return
	}
	start, _ := p.byAuthor.Span(p.view.Author)
	end := start + int32(len(index.Below(p.byAuthor.At(p.view.Author), p.view.Past)))
	if p.history = p.visits[start:end]; len(p.history) == 0 {
		return
	}
	last := p.history[len(p.history)-1].seconds
	summary.tweets, summary.idle, summary.span = float32(end-start), hoursBetween(last, p.view.Time), hoursBetween(p.history[0].seconds, last)

	stride := 1
	for back := 0; back < len(p.history); back += stride {
		if back == recentVisits {
			stride = (len(p.history) - recentVisits + sampledVisits - 1) / sampledVisits
		}
		p.recall(&p.history[len(p.history)-1-back], int32(back), float32(stride))
	}
	for i := range p.haunts {
		for habit, weight := range p.haunts[i].weights {
			summary.totals[habit] += weight
		}
	}
	summary.inArea, summary.haunts = summary.totals[always], len(p.haunts)
	for i := range p.haunts {
		w, t := &p.haunts[i].weights, &summary.totals
		p.fromAuthor.add(p.haunts[i].spot, w[daily]/t[daily]+w[lately]/t[lately]+w[sameHourAndDay]/(t[sameHourAndDay]+1)+w[sameStyle]/(t[sameStyle]+1))
	}
	p.sampleOwnTerms(start, end)
}

// recall counts one visit, which stands for so many tweets.
func (p *Proposer) recall(v *visit, back int32, tweets float32) {
	if p.hauntAt[v.spot] == 0 {
		if !p.area.holds(p.spots.points[v.spot]) {
			return
		}
		p.haunts = append(p.haunts, haunt{spot: v.spot, newest: back, day: -1})
		p.hauntAt[v.spot] = int32(len(p.haunts))
	}
	h, now := &p.haunts[p.hauntAt[v.spot]-1], p.tweet
	fast, slow := 3/(3+float32(back)), 40/(40+float32(back))
	hour := tweets * hourLikeness[(24+v.hour-now.hour)%24]
	h.oldest = back
	h.weights[always] += tweets
	h.weights[latest] += tweets * fast * fast * fast
	h.weights[lately] += tweets * slow * slow
	h.weights[sameHour] += hour
	h.weights[sameHourAndDay] += hour * column.Flag(v.weekend() == now.weekend())
	h.weights[sameStyle] += tweets * column.Flag(v.style == now.style)
	h.weights[daily] += column.Flag(v.day != h.day)
	h.weights[weekly] += hour * column.Flag(v.weekday == now.weekday)
	h.weights[outings] += tweets * slow * column.Flag(v.arrival)
	h.day = v.day
}

// sampleOwnTerms finds where the author used each term, among the visits from start to end.
func (p *Proposer) sampleOwnTerms(start, end int32) {
	for i := range p.terms {
		term, first := &p.terms[i], len(p.hits)
		uses := index.Below(p.termVisits.At(term.number), end)
		for j := len(uses) - 1; j >= max(0, len(uses)-ownSample) && uses[j] >= start; j-- {
			if spot := p.visits[uses[j]].spot; p.area.holds(p.spots.points[spot]) {
				p.hits = append(p.hits, spot)
			}
		}
		term.own = [2]int{first, len(p.hits)}
		p.point(p.hits[first:], term, true)
	}
}

func (p *Proposer) weighAuthor(candidates []Candidate) {
	if len(p.haunts) == 0 {
		return
	}
	var newest, oldest [MaxCandidates]int32
	for i := range newest {
		newest[i] = -1
	}
	favoured := &p.haunts[0]
	for i := range p.haunts {
		h := &p.haunts[i]
		if h.weights[daily] > favoured.weights[daily] {
			favoured = h
		}
		for candidate, weight := range p.covers[h.spot].each {
			for habit, sum := range &h.weights {
				candidates[candidate].author.shares[habit] += weight * sum
			}
			if newest[candidate] < 0 {
				newest[candidate] = h.newest
			}
			oldest[candidate] = max(oldest[candidate], h.oldest)
		}
	}
	summary, last := &p.tweet.author, int32(len(p.history)-1)
	for i := range candidates {
		e, here := &candidates[i].author, p.spots.vectors[candidates[i].spot]
		e.tweets = e.shares[always]
		base := e.tweets / summary.inArea
		for habit, total := range &summary.totals {
			e.shares[habit] = (e.shares[habit] + base/4) / (total + 0.25)
		}
		summary.topShare = greater(summary.topShare, base)
		e.lastKm, e.favouredKm = float32(here.Km(p.spots.vectors[p.history[last].spot])), float32(here.Km(p.spots.vectors[favoured.spot]))
		e.tweetsSince, e.away, e.stay = column.Missing, column.Missing, column.Missing
		if newest[i] >= 0 {
			left := p.history[last-newest[i]].seconds
			e.tweetsSince, e.away, e.stay = float32(newest[i]), hoursBetween(left, p.view.Time), hoursBetween(p.history[last-oldest[i]].seconds, left)
		}
	}
}
