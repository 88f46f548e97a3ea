package link

import (
	"cmp"
	"math"

	"github.com/tweetloc/tweetloc/features/ngram"
)

// Status says what the police feed knows of an event.
type Status string

// The statuses of an event.
const (
	Matched   Status = "matched"   // one of its tweets links to a crash report
	Unmatched Status = "unmatched" // none does, although the feed covers that time and place
	Pending   Status = "pending"   // none does, and the feed does not cover that time or place
)

// Event is a group of reports from one place and time.
type Event struct {
	Reports []int // in order of time
	// Witness is the report whose point is the surest, and so the event's.
	Witness int
	// Confidence is the probability that at least one report is about an incident, times the confidence in the point.
	Confidence float64
	Status     Status
	Crash      int // if matched: the crash that most of the reports link to, the nearest of equals
}

// Group gathers reports, which must be in order of time, into events. The links are those that Join gave for them.
//
// A report joins the nearest event that began within the radius and no longer ago than the linking window is wide;
// otherwise it begins one. Measuring from the first report keeps a busy road from chaining into one endless event.
func Group(reports []Report, links []Link, feed Coverage, settings Settings) []Event {
	before, after := settings.window()
	begun := newIndex(settings.Radius(), 0, nil)
	var events []Event
	for i, report := range reports {
		nearest, nearestKm := len(events), math.Inf(1)
		begun.Near(report.Point, report.Time.Add(-before-after), report.Time, func(event int, km float64) {
			if km < nearestKm || km == nearestKm && event < nearest {
				nearest, nearestKm = event, km
			}
		})
		if nearest == len(events) {
			begun.add(nearest, report.Point, report.Time)
			events = append(events, Event{})
		}
		events[nearest].Reports = append(events[nearest].Reports, i)
	}

	linksOf := make([][]Link, len(reports))
	for i, link := range links {
		linksOf[link.Report] = links[i-len(linksOf[link.Report]) : i+1]
	}
	for i := range events {
		event := &events[i]
		event.weigh(reports)
		switch {
		case event.match(linksOf):
			event.Status = Matched
		case feed.Covers(reports[event.last()].Time.Add(before)) && feed.reaches(reports[event.Witness].Point):
			event.Status = Unmatched
		default:
			event.Status = Pending
		}
	}
	return events
}

func (e *Event) last() int { return e.Reports[len(e.Reports)-1] }

// weigh sets the witness and the confidence. A repeated text is no new evidence.
func (e *Event) weigh(reports []Report) {
	allWrong, seen := 1.0, map[string]bool{}
	e.Witness = e.Reports[0]
	for _, i := range e.Reports {
		if cmp.Less(reports[e.Witness].Confidence, reports[i].Confidence) { // an unknown one is the least
			e.Witness = i
		}
		if gist := ngram.Gist(reports[i].Text); !seen[gist] {
			seen[gist] = true
			allWrong *= 1 - reports[i].Probability
		}
	}
	e.Confidence = (1 - allWrong) * reports[e.Witness].Confidence
}

// match sets the crash, and reports whether there is one.
func (e *Event) match(linksOf [][]Link) bool {
	type support struct {
		reports int
		sumKm   float64
	}
	supports, best := map[int]support{}, support{}
	for _, i := range e.Reports {
		for _, link := range linksOf[i] {
			s := support{supports[link.Crash].reports + 1, supports[link.Crash].sumKm + link.Km}
			if supports[link.Crash] = s; s.reports > best.reports || s.reports == best.reports && s.sumKm < best.sumKm {
				best, e.Crash = s, link.Crash
			}
		}
	}
	return best.reports > 0
}
