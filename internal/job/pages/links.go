package pages

import (
	"fmt"

	"github.com/tweetloc/tweetloc/export/report"
	"github.com/tweetloc/tweetloc/training/links"
)

var sampleNames = map[string]string{"geotagged": "own point", "located": "inferred point", "both": "either"}

// Links draws what `evaluate links` found.
func Links(e links.Evaluation) report.Page {
	page := report.Page{Title: "Crashes detected by tweets", Subtitle: fmt.Sprintf("Crashes: %s.", e.Crashes)}
	var detected, linked report.Bars
	for _, result := range e.Results {
		page.Sections = append(page.Sections, detection(result.Name, result, e.Settings.Radius()))
		last := lastPoint(result.Samples[len(result.Samples)-1])
		detected, linked = append(detected, shareBar(result.Name, last.Detection.Observed)), append(linked, shareBar(result.Name, last.Accuracy.Observed))
	}
	if len(e.Results) > 1 {
		page.Sections = append([]report.Section{{Title: "Compared", Lead: "Tweets with either kind of point, at the longest delay.", Panels: []report.Panel{
			{Title: "Detection rate", Chart: detected}, {Title: "Tweets that follow a crash", Chart: linked},
		}}}, page.Sections...)
	}
	return page
}

func lastPoint(sample links.Sample) links.Point { return sample.Curve[len(sample.Curve)-1] }

func detection(title string, result links.Result, radiusKm float64) report.Section {
	lead := fmt.Sprintf("Incident tweets within %g km of the %s crashes on the days that both cover.", radiusKm, report.Count(result.Crashes))
	if result.Shifts > 0 {
		lead += fmt.Sprintf(" Chance is what comes of moving the crashes by whole %s, in %d ways; the grey band is its 95%% interval.", result.Shift, result.Shifts)
	}
	if result.Warning != "" {
		lead += " Warning: " + result.Warning + "."
	}
	curves := func(label string, rate func(links.Point) links.Rate) report.Lines {
		chart := report.Lines{X: report.Axis{Label: "minutes after the crash", Unit: report.Whole}, Y: report.Axis{Label: label, Unit: report.Share}}
		var chance report.Series
		for _, sample := range result.Samples {
			observed := report.Series{Name: sampleNames[sample.Name]}
			chance = report.Series{Name: "either, by chance", Reference: true} // the last sample holds the others
			for _, point := range sample.Curve {
				if sample.Tweets > 0 {
					observed.Add(float64(point.Minutes), rate(point).Observed)
				}
				if c := rate(point).Chance; c != nil {
					chance.AddRange(float64(point.Minutes), c.Mean, c.Low, c.High)
				}
			}
			chart.Series = append(chart.Series, observed)
		}
		chart.Series = append(chart.Series, chance)
		return chart
	}
	var lifts report.Bars
	for _, sample := range result.Samples {
		rate := lastPoint(sample).Detection
		lifts = append(lifts, shareBar(fmt.Sprintf("%s (%s tweets)", sampleNames[sample.Name], report.Count(sample.Tweets)), rate.Observed))
		if rate.Chance != nil {
			lifts = append(lifts, shareBar("… by chance", rate.Chance.Mean))
		}
	}
	return report.Section{Title: title, Lead: lead, Panels: []report.Panel{
		{Title: "Detection rate against chance", Chart: curves("crashes that a tweet follows", func(p links.Point) links.Rate { return p.Detection })},
		{Title: "Tweets that follow a crash", Chart: curves("incident tweets", func(p links.Point) links.Rate { return p.Accuracy })},
		{
			Title: fmt.Sprintf("Crashes detected within %d minutes", lastPoint(result.Samples[0]).Minutes), Chart: lifts,
			Note: "By the kind of point that the tweets have. The gap between “own point” and “either” is what locating adds.",
		},
	}}
}

func shareBar(name string, share float64) report.Bar {
	return report.Bar{Name: name, Value: share, Text: report.Percent(share)}
}
