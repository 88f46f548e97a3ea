package sample

import (
	"fmt"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // the city's zone must load on any machine

	"github.com/tweetloc/tweetloc/data/table"
)

const (
	tweetsACrash    = 100
	witnessedShare  = 0.4 // of crashes; nobody tweets about the rest
	unreportedShare = 0.1 // of witnessed crashes, which the police never hear of
	longestDelay    = 25 * time.Minute
)

var (
	zone, _    = time.LoadLocation(Timezone)
	severities = list("NO INDICATION OF INJURY|NO INDICATION OF INJURY|REPORTED, NOT EVIDENT|NONINCAPACITATING INJURY|INCAPACITATING INJURY")
)

// sighting is a tweet to come about a crash.
type sighting struct {
	at       time.Time
	junction *junction
	crashID  string
}

// Crashes returns all the police reports, in order of time. Most have no tweet about them.
func (c *City) Crashes() (all []table.Crash) {
	for day := range c.Days {
		all = append(all, c.CrashesOn(day)...)
	}
	return all
}

// CrashesOn returns the police reports of one UTC day.
func (c *City) CrashesOn(day int) []table.Crash {
	crashes, _ := c.incidents(day)
	return crashes
}

func (c *City) incidents(day int) (crashes []table.Crash, sightings []sighting) {
	d := c.dice(crashStream, day)
	n := (c.tweetsOn(day) + tweetsACrash/2) / tweetsACrash
	for i := range n {
		at := dayStart(day).Add(min(timeOfDay((float64(i)+d.Float64())/float64(n)), 24*time.Hour-2*longestDelay)).Truncate(time.Minute)
		where := &c.junctions[d.skewed(len(c.junctions))]
		year, month, date := at.In(zone).Date()
		crash := table.Crash{
			ID: fmt.Sprintf("LP%04d-%05d", day, i), OccurredAt: at, LocalDate: time.Date(year, month, date, 0, 0, 0, 0, time.UTC),
			Point: d.near(where.point, 0.03), Street: strings.ToUpper(where.street), Severity: d.pick(severities), Source: "synthetic",
		}
		if d.chance(witnessedShare) {
			if d.chance(unreportedShare) {
				crash.ID = ""
			}
			for range 1 + d.skewed(5) {
				sightings = append(sightings, sighting{at.Add(time.Duration(d.Int64N(int64(longestDelay)))).Truncate(time.Second), where, crash.ID})
			}
		}
		if crash.ID != "" {
			crashes = append(crashes, crash)
		}
	}
	slices.SortStableFunc(sightings, func(a, b sighting) int { return a.at.Compare(b.at) })
	return crashes, sightings
}

// Labels returns n texts like the city's tweets, labelled "crash" or "none". A few labels are wrong, as in any real set.
func (c *City) Labels(n int) []table.Labelled {
	const crashShare, lookAlikeShare, wrongShare = 0.25, 0.2, 0.01
	d := c.dice(labelStream, 0)
	labelled := make([]table.Labelled, n)
	for i := range labelled {
		s, crash := c.scene(d), d.chance(crashShare)
		switch {
		case crash:
			labelled[i].Text = d.say("{crash}", s.fact)
		case d.chance(lookAlikeShare):
			labelled[i].Text = d.say("{look-alike}", s.fact)
		default:
			labelled[i].Text = c.ordinary(d, Tweet{}).Text
		}
		labelled[i].Label = "none"
		if crash != d.chance(wrongShare) {
			labelled[i].Label = "crash"
		}
	}
	return labelled
}
