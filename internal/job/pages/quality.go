package pages

import (
	"fmt"
	"path/filepath"

	"github.com/tweetloc/tweetloc/etl"
	"github.com/tweetloc/tweetloc/export/report"
)

var ingestStages = [...]string{"ingest tweets", "ingest crashes"}

// alwaysShown is how many of ingestCounts are shown even when they are 0.
const alwaysShown = 5

var ingestCounts = []struct {
	name  string
	count func(*etl.Summary) int64
}{
	{"records read", func(s *etl.Summary) int64 { return s.Read }},
	{"new", func(s *etl.Summary) int64 { return s.New }},
	{"repeated", func(s *etl.Summary) int64 { return s.Repeated }},
	{"notices", func(s *etl.Summary) int64 { return s.Notices }},
	{"set aside as unreadable", func(s *etl.Summary) int64 { return s.SetAside }},
	{"rows deleted or scrubbed by a notice", func(s *etl.Summary) int64 { return s.Deleted + s.Scrubbed }},
	{"points that were 0,0 or impossible", func(s *etl.Summary) int64 { return s.BadPoints }},
	{"ids that were missing or rounded", func(s *etl.Summary) int64 { return s.DerivedIDs }},
	{"ids that another row had", func(s *etl.Summary) int64 { return s.Collisions }},
	{"times that were missing or doubtful", func(s *etl.Summary) int64 { return s.NoTimeOfDay + s.ClockChanges }},
	{"rows that were not UTF-8", func(s *etl.Summary) int64 { return s.Repaired }},
}

func quality(tweets *census, runs []Run) report.Section {
	var sources report.Bars
	add := func(name string, count int64) {
		sources = append(sources, report.Bar{Name: name, Value: float64(count), Text: report.Count(count)})
	}
	add("own point", tweets.own)
	add("inferred point", tweets.inferred)
	add("no point", tweets.unlocated)
	add("retweets, which are not located", tweets.retweets)
	panel := report.Panel{Title: "Where the points came from", Chart: sources}
	if tweets.undated > 0 {
		panel.Note = fmt.Sprintf("Without a date: %s of these.", report.Count(tweets.undated))
	}
	section := report.Section{Title: "Data quality", Panels: []report.Panel{panel}}
	if len(runs) > 0 {
		section.Panels = append(section.Panels, ingestPanels(runs)...)
	}
	return section
}

func ingestPanels(runs []Run) []report.Panel {
	const mostProblems = 8
	totals := make([][len(ingestStages)]int64, len(ingestCounts))
	problems := report.Table{Headings: []string{"file", "line", "reason"}, Prose: map[int]bool{2: true}}
	for _, run := range runs {
		for column, stage := range ingestStages {
			var summary etl.Summary
			run.summary(stage, &summary)
			for row, measure := range ingestCounts {
				totals[row][column] += measure.count(&summary)
			}
			for _, problem := range summary.Problems {
				problems.Add(filepath.Base(problem.File), report.Count(problem.Line), problem.Reason)
			}
		}
	}
	counts := report.Table{Headings: []string{"", "tweets", "crashes"}}
	for row, measure := range ingestCounts {
		if tweets, crashes := totals[row][0], totals[row][1]; row < alwaysShown || tweets+crashes > 0 {
			counts.Add(measure.name, report.Count(tweets), report.Count(crashes))
		}
	}
	panels := []report.Panel{{Title: fmt.Sprintf("What was ingested from run %d on", runs[0].Number), Chart: counts}}
	if problems.Rows = problems.Rows[max(0, len(problems.Rows)-mostProblems):]; len(problems.Rows) > 0 {
		panels = append(panels, report.Panel{Title: "Some records lately set aside", Chart: problems, Note: "Each table's folder lists the others."})
	}
	return panels
}
