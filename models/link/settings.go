package link

import (
	"cmp"
	"time"

	"github.com/tweetloc/tweetloc/internal/usage"
)

// Limits beyond which nearly everything would link to everything.
const (
	mostRadiusKm = 100
	mostMinutes  = 24 * 60
)

// Selection says which tweets are incident reports, and how near a crash must be. The zero value gives the defaults.
type Selection struct {
	Label     string  `toml:"label" json:"label,omitempty" help:"The label of incident tweets (default: crash)." placeholder:"LABEL"`
	AllTweets bool    `toml:"all_tweets" json:"all_tweets,omitempty" help:"Take every tweet as an incident report, whatever its label."`
	RadiusKm  float64 `toml:"radius" json:"radius,omitempty" name:"radius" help:"The greatest distance from tweet to crash (default: 1)." placeholder:"KM"`
}

// Settings add the span of time to a Selection. The zero value gives the defaults.
type Settings struct {
	Selection     `embed:""`
	MinutesBefore *int `toml:"minutes_before" json:"minutes_before,omitempty" help:"How long before a crash's recorded time a tweet may come (default: 10)." placeholder:"N"`
	MinutesAfter  *int `toml:"minutes_after" json:"minutes_after,omitempty" help:"How long after it a tweet may come (default: 30)." placeholder:"N"`
}

// IncidentLabel returns the label in force.
func (s Selection) IncidentLabel() string { return cmp.Or(s.Label, "crash") }

// Radius returns the radius in force, in km.
func (s Selection) Radius() float64 { return cmp.Or(s.RadiusKm, 1) }

// Check refuses an impossible radius.
func (s Selection) Check() error {
	if !(s.Radius() > 0 && s.Radius() <= mostRadiusKm) {
		return usage.Errorf("--radius is %v: it must be above 0 and at most %d", s.RadiusKm, mostRadiusKm)
	}
	return nil
}

// Check refuses impossible settings.
func (s Settings) Check() error {
	for _, minutes := range []*int{s.MinutesBefore, s.MinutesAfter} {
		if minutes != nil && (*minutes < 0 || *minutes > mostMinutes) {
			return usage.Errorf("--minutes-before and --minutes-after must be from 0 to %d, not %d", mostMinutes, *minutes)
		}
	}
	return s.Selection.Check()
}

// window takes tweets from before a crash too, because police round times to the half hour.
func (s Settings) window() (before, after time.Duration) {
	minutes := func(given *int, otherwise int) time.Duration {
		return time.Duration(*cmp.Or(given, &otherwise)) * time.Minute
	}
	return minutes(s.MinutesBefore, 10), minutes(s.MinutesAfter, 30)
}
