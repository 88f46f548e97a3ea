package link

import "time"

const quarter = 15 * time.Minute

// Period says when tweets were being collected.
type Period struct {
	First, Last time.Time
	// Quarters holds the start of each quarter of an hour that has a tweet. Each lies within one day in every zone.
	Quarters map[time.Time]bool

	latest int64 // the start, in Unix seconds, of the quarter last added: most tweets come in order of time
}

// Add takes in the time of one tweet, if it has any.
func (p *Period) Add(posted time.Time) {
	switch {
	case posted.IsZero():
		return
	case p.Quarters == nil:
		*p = Period{First: posted, Last: posted, Quarters: map[time.Time]bool{}}
	case posted.Before(p.First):
		p.First = posted
	case posted.After(p.Last):
		p.Last = posted
	}
	if since := posted.Unix() - p.latest; since < 0 || since >= int64(quarter.Seconds()) || len(p.Quarters) == 0 {
		start := posted.UTC().Truncate(quarter)
		p.Quarters[start], p.latest = true, start.Unix()
	}
}
