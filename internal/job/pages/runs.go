package pages

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/tweetloc/tweetloc/export/report"
)

// Run is the part of a run's JSON record that a report shows.
type Run struct {
	Number  int
	Status  string
	Started time.Time
	Seconds float64
	Intake  struct {
		Read, New int64
		Points    int64 `json:"with_point"`
		SetAside  int64 `json:"set_aside"`
	}
	Stages []struct {
		Name    string
		Summary json.RawMessage
	}
	Warnings []struct{ Flag, Message string }
}

// summary reads that of a stage, and reports whether the stage left one.
func (r Run) summary(stage string, into any) bool {
	for _, s := range r.Stages {
		if s.Name == stage {
			return json.Unmarshal(s.Summary, into) == nil
		}
	}
	return false
}

type verdict struct {
	Judged    int
	Candidate float64 `json:"candidate_score"`
	Live      float64 `json:"live_score"`
	InUse     string  `json:"in_use"`
}

func trends(tweets *census, runs []Run) report.Section {
	section := report.Section{Title: "Trends"}
	if len(tweets.days) > 0 {
		section.Panels = dailyPanels(tweets)
	} else {
		section.Lead = "No tweet has a date."
	}
	if len(runs) > 1 {
		section.Panels = append(section.Panels, nightlyPanels(runs)...)
	}
	if len(runs) > 0 {
		section.Panels = append(section.Panels, latestRuns(runs))
	}
	return section
}

func lines(x report.Axis, unit report.Unit, series ...report.Series) report.Lines {
	return report.Lines{X: x, Y: report.Axis{Unit: unit}, Series: series}
}

func dailyPanels(tweets *census) []report.Panel {
	var all report.Series
	own, inferred := report.Series{Name: "own point"}, report.Series{Name: "inferred point"}
	var answered report.Series
	days, _ := tweets.mainDays()
	for _, day := range days {
		t := tweets.days[day]
		all.Add(day, float64(t.all()))
		own.Add(day, share(t.own, t.all()))
		inferred.Add(day, share(t.inferred, t.all()))
		answered.Add(day, share(t.inferred, t.inferred+t.unlocated))
	}
	x := report.Axis{Label: "day posted, UTC", Unit: report.Day}
	return []report.Panel{
		{Title: "Tweets a day", Chart: lines(x, report.Whole, all)},
		{Title: "Tweets with a point", Chart: lines(x, report.Share, own, inferred)},
		{Title: "Coverage", Chart: lines(x, report.Share, answered), Note: "The share that got a point, of the tweets that had none and are not retweets."},
	}
}

func nightlyPanels(runs []Run) []report.Panel {
	var fresh report.Series
	points, bad := report.Series{Name: "with a point"}, report.Series{Name: "set aside"}
	candidate, live := report.Series{Name: "candidate"}, report.Series{Name: "live model"}
	for _, run := range runs {
		x := float64(run.Number)
		fresh.Add(x, float64(run.Intake.New))
		points.Add(x, share(run.Intake.Points, run.Intake.Read))
		bad.Add(x, share(run.Intake.SetAside, run.Intake.Read))
		if v := (verdict{}); run.summary("train locator", &v) && v.Judged > 0 {
			if candidate.Add(x, v.Candidate); v.Live > 0 {
				live.Add(x, v.Live)
			}
		}
	}
	x := report.Axis{Label: "run", Unit: report.Serial}
	return []report.Panel{
		{Title: "New tweets a night", Chart: lines(x, report.Whole, fresh)},
		{Title: "Records read each night", Chart: lines(x, report.Share, points, bad)},
		{Title: "Locators at the promotion gate", Chart: lines(x, report.Share, candidate, live), Note: "The share of the night's newest geotagged tweets that each got right."},
	}
}

func latestRuns(runs []Run) report.Panel {
	const shown = 10
	table := report.Table{Headings: []string{"run, UTC", "status", "new tweets", "seconds", "locator", "flags"}, Prose: map[int]bool{5: true}}
	for _, run := range slices.Backward(runs[max(0, len(runs)-shown):]) {
		var flags []string
		for _, warning := range run.Warnings {
			flags = append(flags, warning.Flag)
		}
		var v verdict
		run.summary("train locator", &v)
		table.Add(report.Count(run.Number)+" · "+run.Started.Format("2 Jan 15:04"), run.Status, report.Count(run.Intake.New),
			report.Decimal(run.Seconds, 1), v.InUse, strings.Join(flags, ", "))
	}
	return report.Panel{Title: "Latest runs", Chart: table, Note: "The locator is the one in use after training, if the run trained."}
}
