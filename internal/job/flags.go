package job

import (
	"fmt"
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/etl"
)

// Flag is the kind of a warning, for alerts to match on.
type Flag string

// The flags.
const (
	NoNewInput  Flag = "no_new_input"
	NoFiles     Flag = "no_files"
	EmptyFiles  Flag = "empty_files"
	Unreadable  Flag = "unreadable"
	Volume      Flag = "volume"
	PointShare  Flag = "point_share"
	BadRecords  Flag = "bad_records"
	Rejected    Flag = "candidate_rejected"
	Waiting     Flag = "candidate_waiting"
	Unlinked    Flag = "unlinked"
	Interrupted Flag = "interrupted"
)

// Warning is something that a person should look at, though the run went on.
type Warning struct {
	Flag    Flag   `json:"flag"`
	Message string `json:"message"`
}

func (j *job) warn(flag Flag, format string, args ...any) {
	j.record.Warnings = append(j.record.Warnings, Warning{flag, fmt.Sprintf(format, args...)})
}

// doWithout notes a fault that spoils only some of the input. The run does the rest of its work, and then fails.
func (j *job) doWithout(what string, fault error) {
	j.warn(Unreadable, "%s could not be used, and the run went on without it", what)
	j.faults = append(j.faults, fault)
}

const (
	usualNights = 7 // whose median is what is usual
	leastNights = 3 // fewer could be just the first night's backlog
	sharpChange = 2 // times more or less than usual
)

// Intake counts the tweet records that a night brought, notices aside.
type Intake struct {
	Read     int64 `json:"read"`
	New      int64 `json:"new"`
	Points   int64 `json:"with_point"`
	SetAside int64 `json:"set_aside"`
}

func (j *job) countIntake(summary *etl.Summary) {
	j.state.Tonight.Read += summary.Rows + summary.SetAside
	j.state.Tonight.New += summary.New
	j.state.Tonight.Points += summary.Points
	j.state.Tonight.SetAside += summary.SetAside
}

// closeNight flags a night that is unlike the last few, and adds it to them.
func (j *job) closeNight() {
	tonight, nights := j.state.Tonight, j.state.Nights
	j.record.Intake, j.state.Tonight = tonight, Intake{}
	if tonight.New == 0 {
		j.warn(NoNewInput, "there were no new tweets")
		return
	}
	j.state.Nights = slices.Concat(nights[max(0, len(nights)-usualNights+1):], []Intake{tonight})
	if len(nights) < leastNights {
		return
	}
	usual := func(measure func(Intake) float64) float64 {
		values := make([]float64, len(nights))
		for i, night := range nights {
			values[i] = measure(night)
		}
		slices.Sort(values)
		return values[(len(values)-1)/2]
	}
	read := float64(tonight.Read)
	if expected := usual(func(n Intake) float64 { return float64(n.New) }); sharplyUnlike(float64(tonight.New), expected) {
		j.warn(Volume, "there were %d new tweets, where %.0f is usual", tonight.New, expected)
	}
	if share := usual(func(n Intake) float64 { return float64(n.Points) / float64(n.Read) }); sharplyUnlike(float64(tonight.Points), share*read) {
		j.warn(PointShare, "%.2f%% of the tweets had a point, where %.2f%% is usual", 100*float64(tonight.Points)/read, 100*share)
	}
	share := usual(func(n Intake) float64 { return float64(n.SetAside) / float64(n.Read) })
	if bad := float64(tonight.SetAside); bad > share*read && sharplyUnlike(bad, share*read) {
		j.warn(BadRecords, "%.2f%% of the records were set aside, where %.2f%% is usual", 100*bad/read, 100*share)
	}
}

// sharplyUnlike reports whether a count is over twice or under half the expected one, and further from it than chance explains.
func sharplyUnlike(count, expected float64) bool {
	const standardErrors = 3
	return max(count, expected) > sharpChange*min(count, expected) && math.Abs(count-expected) > standardErrors*math.Sqrt(count+expected)
}
