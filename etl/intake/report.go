package intake

import (
	"fmt"
	"strings"
)

// maxProblems bounds how many set-aside records a report lists. All are counted.
const maxProblems = 100_000

// Problem says where a record was set aside and why. It holds none of the record's text.
type Problem struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Reason string `json:"reason"`
}

func (p Problem) String() string { return fmt.Sprintf("%s:%d: %s", p.File, p.Line, p.Reason) }

// Unreadable is the error of an input of which nothing can be used. The reason names the file.
type Unreadable struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

func (u Unreadable) Error() string { return u.Reason }

// Counts accounts for records: Read = Rows + Notices + SetAside.
type Counts struct {
	Read     int64 `json:"read"`
	Rows     int64 `json:"rows"`
	Notices  int64 `json:"notices"`
	SetAside int64 `json:"set_aside"`

	// Among the notices:
	Withdrawals int64 `json:"withdrawals"` // of a tweet or its location
	Limits      int64 `json:"limits"`      // limit notices and empty pages
	KeepAlives  int64 `json:"keep_alives"`

	// Among the rows:
	Points       int64 `json:"points"`
	BadPoints    int64 `json:"bad_points"`     // 0,0 or impossible, and so null
	DerivedIDs   int64 `json:"derived_ids"`    // missing or rounded
	NoTimeOfDay  int64 `json:"no_time_of_day"` // a date but no instant
	ClockChanges int64 `json:"clock_changes"`  // a local time that happened twice or never
	Repaired     int64 `json:"repaired"`       // invalid bytes were replaced
}

func (c *Counts) add(more Counts) {
	c.Read += more.Read
	c.Rows += more.Rows
	c.Notices += more.Notices
	c.SetAside += more.SetAside
	c.Withdrawals += more.Withdrawals
	c.Limits += more.Limits
	c.KeepAlives += more.KeepAlives
	c.Points += more.Points
	c.BadPoints += more.BadPoints
	c.DerivedIDs += more.DerivedIDs
	c.NoTimeOfDay += more.NoTimeOfDay
	c.ClockChanges += more.ClockChanges
	c.Repaired += more.Repaired
}

// Report accounts for everything in some files.
type Report struct {
	Files int `json:"files"`
	Counts
	Problems   []Problem    `json:"problems,omitempty"`
	Skipped    []string     `json:"skipped,omitempty"`    // members of archives that hold something else
	Empty      []string     `json:"empty,omitempty"`      // files without records, when Unattended
	Unreadable []Unreadable `json:"unreadable,omitempty"` // inputs that were left out, when Unattended
}

// Add takes in the report of later files.
func (r *Report) Add(more Report) {
	r.Files += more.Files
	r.add(more.Counts)
	r.Problems = append(r.Problems, more.Problems[:min(len(more.Problems), maxProblems-len(r.Problems))]...)
	r.Skipped = append(r.Skipped, more.Skipped...)
	r.Empty = append(r.Empty, more.Empty...)
	r.Unreadable = append(r.Unreadable, more.Unreadable...)
}

// Remarks returns, a line each, what a person should know beyond the totals.
func (r *Report) Remarks() string {
	const shown = 5
	var text strings.Builder
	remark := func(count int64, what string) {
		if count > 0 {
			fmt.Fprintf(&text, "  %s: %d\n", what, count)
		}
	}
	remark(r.BadPoints, "points left null, being 0,0 or impossible")
	remark(r.DerivedIDs, "ids derived from the content, being missing or rounded")
	remark(r.NoTimeOfDay, "rows with a date but no known instant")
	remark(r.ClockChanges, "times that a clock change makes doubtful")
	remark(r.Repaired, "rows whose bytes that are not UTF-8 were replaced (see --encoding)")
	for _, problem := range r.Problems[:min(shown, len(r.Problems))] {
		fmt.Fprintf(&text, "  set aside %s\n", problem)
	}
	remark(r.SetAside-shown, "more set aside")
	for _, name := range r.Skipped[:min(shown, len(r.Skipped))] {
		fmt.Fprintf(&text, "  skipped %s\n", name)
	}
	remark(int64(len(r.Skipped)-shown), "more skipped")
	return text.String()
}
