package pages

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/export/report"
	"github.com/tweetloc/tweetloc/training/calibrate"
	"github.com/tweetloc/tweetloc/training/locators"
	"github.com/tweetloc/tweetloc/training/metrics"
	"github.com/tweetloc/tweetloc/training/study"
)

var groupTitles = map[study.Group]string{study.NewAuthors: "New authors", study.KnownAuthors: "Known authors", study.All: "All tweets"}

// Locators draws what `evaluate locator` found.
func Locators(r *study.Results) report.Page {
	page := report.Page{Title: "Locators compared", Subtitle: strings.Join(append([]string{fmt.Sprintf(
		"%s of %s geotagged tweets were tested, and %s more left out as repeated texts.",
		report.Count(r.Tested), report.Count(r.Tweets), report.Count(r.Repeats))}, r.Notes...), " ")}
	for at, group := range r.Methods[0].Figures {
		repeated := at > 0 && group.Group == study.All && r.Methods[0].Figures[0].Tweets == group.Tweets
		if groupTitles[group.Group] != "" && !repeated {
			page.Sections = append(page.Sections, groupSection(r, at))
		}
	}
	return page
}

// groupSection compares the methods on the group that each has at the given place among its figures.
func groupSection(r *study.Results, at int) report.Section {
	group, radiusKm := r.Methods[0].Figures[at], r.Settings.RadiusKm
	methods := slices.Clone(r.Methods)
	slices.SortStableFunc(methods, func(a, b study.Result) int { return cmp.Compare(b.Figures[at].Right, a.Figures[at].Right) })
	var lines []guesses
	var right report.Bars
	figures := report.Table{Headings: []string{"method", "right", "coverage", "mean km", "median km", "p (right)", "p (error)"}}
	for _, method := range methods {
		f := method.Figures[at]
		if len(lines) < report.MostSeries {
			lines, right = append(lines, guessesOf(r, method, group)), append(right, shareBar(method.Name, f.Right))
		}
		errors := cmp.Or(f.Answered, &study.Errors{MeanKm: math.NaN(), MedianKm: math.NaN()})
		tests := cmp.Or(f.Against, &study.Tests{Error: math.NaN(), Right: math.NaN()})
		figures.Add(method.Name, report.Percent(f.Right), report.Percent(f.Coverage),
			report.Decimal(errors.MeanKm, 2), report.Decimal(errors.MedianKm, 2), pValue(tests.Right), pValue(tests.Error))
	}
	section := report.Section{Title: groupTitles[group.Group], Lead: report.Count(group.Tweets) + " tweets.", Panels: append(accuracyPanels(lines, radiusKm),
		report.Panel{Title: fmt.Sprintf("Tweets put within %g km", radiusKm), Chart: right},
		report.Panel{Title: "Figures", Chart: figures, Note: fmt.Sprintf("Errors are those of the answered tweets. Each p compares with %s.", r.Baseline)},
	)}
	if len(lines) < len(methods) {
		section.Lead += fmt.Sprintf(" The charts show the best %d of %d methods.", len(lines), len(methods))
	}
	return section
}

func guessesOf(r *study.Results, method study.Result, group study.Figures) guesses {
	var errorsKm []float64
	var outcomes []calibrate.Outcome
	for i, answer := range method.Answers {
		if math.IsNaN(answer.ErrorKm) || group.Group != study.All && r.Subjects[i].Group != group.Group {
			continue
		}
		if errorsKm = append(errorsKm, answer.ErrorKm); !math.IsNaN(answer.Confidence) {
			outcomes = append(outcomes, calibrate.Outcome{Score: answer.Confidence, True: answer.ErrorKm <= r.Settings.RadiusKm})
		}
	}
	return guesses{method.Name, locators.Figures{Tweets: group.Tweets, Deciles: calibrate.Deciles(outcomes), Errors: metrics.ErrorDistribution(errorsKm)}}
}

func pValue(p float64) string {
	if p < 0.001 {
		return "<0.001"
	}
	return report.Decimal(p, 3)
}
