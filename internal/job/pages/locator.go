package pages

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/tweetloc/tweetloc/export/report"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/models/tree"
	"github.com/tweetloc/tweetloc/training/locators"
)

// guesses are those of one locator for one group of tweets.
type guesses struct {
	name string
	locators.Figures
}

// addLocator adds what a model's manifest says of its accuracy. The rest of the model, which may be large, is not read.
func addLocator(page *report.Page, dir string) error {
	if dir == "" {
		return nil
	}
	model, err := manifest.Describe(dir)
	if err != nil {
		return err
	} else if model.Kind != manifest.Locator {
		return fmt.Errorf("%s is a %s: --model must be a locator", dir, model.Kind)
	}
	var summary locators.Summary
	if err := json.Unmarshal(model.Metrics, &summary); err != nil {
		return fmt.Errorf("the metrics of %s: %w", dir, err)
	}
	verdict := summary.HeldBack
	section := report.Section{Title: "Locator", Lead: fmt.Sprintf(
		"The %s locator %s knows %s geotagged tweets. It was judged on %s later than those that it had learnt from, with their points and place boxes hidden.",
		model.Method, model.ID, report.Count(summary.Tweets), report.Count(verdict.All.Tweets))}
	groups, whose := []guesses{{"all tweets", verdict.All}}, ""
	if verdict.NewAuthors.Tweets > 0 {
		groups, whose = []guesses{{"as if by new authors", verdict.NewAuthors}, {"with the author's history", verdict.All}}, " for new authors"
		section.Lead += " Most tweets to locate come from authors who never geotag, so expect the figures for new authors."
	}
	if first := groups[0]; first.Coverage > 0 {
		page.Headlines = append(page.Headlines, report.Headline{
			Value: report.Percent(first.Precision), Meaning: fmt.Sprintf("of held-back answers%s are within %g km", whose, verdict.RadiusKm),
		})
	}
	figures := report.Table{Headings: []string{"tweets", "best guess right", "coverage", "precision", "calibration error"}}
	for _, g := range groups {
		figures.Add(g.name, report.Percent(g.Right), report.Percent(g.Coverage), report.Percent(g.Precision), report.Decimal(g.CalibrationError, 3))
	}
	importance, err := importancePanels(dir, model)
	section.Panels = slices.Concat(accuracyPanels(groups, verdict.RadiusKm), importance, []report.Panel{{
		Title: "Held-back figures", Chart: figures,
		Note: fmt.Sprintf("Right is within %g km. Coverage and precision are for the default least confidence, %g.", verdict.RadiusKm, locator.DefaultMinConfidence),
	}})
	page.Sections = append(page.Sections, section)
	return err
}

func accuracyPanels(all []guesses, radiusKm float64) []report.Panel {
	shares := func(label string) report.Axis { return report.Axis{Label: label, Unit: report.Share} }
	right := fmt.Sprintf("answers within %g km", radiusKm)
	precision := report.Lines{X: shares("tweets answered"), Y: shares(right)}
	calibration := report.Lines{X: shares("confidence"), Y: shares(right)}
	errors := report.Lines{X: report.Axis{Label: "error, km", Unit: report.Distance}, Y: shares("best guesses within it")}
	for _, g := range all {
		surest, promises, within := report.Series{Name: g.name}, report.Series{Name: g.name}, report.Series{Name: g.name}
		answered, hits := 0, 0.0
		for _, decile := range slices.Backward(g.Deciles) {
			answered, hits = answered+decile.Count, hits+decile.True*float64(decile.Count)
			surest.Add(share(answered, g.Tweets), hits/float64(answered))
			promises.Add(decile.Promised, decile.True)
		}
		for _, reach := range g.Errors {
			within.Add(reach.Km, reach.Share)
		}
		precision.Series, calibration.Series, errors.Series = append(precision.Series, surest), append(calibration.Series, promises), append(errors.Series, within)
	}
	perfect := report.Series{Name: "perfect", Reference: true}
	perfect.Add(0, 0)
	perfect.Add(1, 1)
	calibration.Series = append(calibration.Series, perfect)
	return []report.Panel{
		{Title: "Precision against coverage", Chart: precision, Note: "Raising the least confidence moves left: fewer answers, and more of them right."},
		{Title: "Calibration", Chart: calibration, Note: "A dot is a tenth of the guesses. Below the dashes, confidence promises too much."},
		{Title: "Error distribution", Chart: errors, Note: "Every guess counts, however unsure. The line crosses 50% at the median error."},
	}
}

// importancePanels returns none for a method without trees.
func importancePanels(dir string, model *manifest.Model) ([]report.Panel, error) {
	const shown = 10
	if !slices.ContainsFunc(model.Files, func(f manifest.File) bool { return f.Name == manifest.EnsembleName }) {
		return nil, nil
	}
	path := filepath.Join(dir, manifest.EnsembleName)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	ensemble, err := tree.Parse(text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	var bars report.Bars
	for i, gain := range ensemble.Importance() {
		bars = append(bars, shareBar(ensemble.Features[i], gain))
	}
	bars = longest(bars, shown)
	return []report.Panel{{
		Title: "Feature importance", Chart: bars,
		Note: fmt.Sprintf("Shares of the gain of all splits in the trees: the top %d of %d features.", len(bars), len(ensemble.Features)),
	}}, nil
}

// longest sorts bars, and returns at most n.
func longest(bars report.Bars, n int) report.Bars {
	slices.SortStableFunc(bars, func(a, b report.Bar) int { return cmp.Compare(b.Value, a.Value) })
	return bars[:min(n, len(bars))]
}
