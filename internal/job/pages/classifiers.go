package pages

import (
	"cmp"
	"fmt"
	"math"

	"github.com/tweetloc/tweetloc/export/report"
	"github.com/tweetloc/tweetloc/training/classifiers"
)

var scoreHeadings = []string{"precision", "recall", "F1", "average precision", "calibration error"}

func scoreCells(s classifiers.Scores) (cells []string) {
	for _, score := range []float64{s.Precision, s.Recall, s.F1, s.AveragePrecision, s.CalibrationError} {
		cells = append(cells, report.Decimal(score, 3))
	}
	return cells
}

// Classifiers draws what `evaluate classifier` found. It shows none of the texts.
func Classifiers(c classifiers.Comparison) report.Page {
	var f1, precision, recall report.Bars
	figures := report.Table{Headings: append(append([]string{"method"}, scoreHeadings...), "accuracy", "p")}
	best := c.Results[0]
	for _, r := range c.Results {
		f1, precision, recall = append(f1, numberBar(r.Method, r.F1, 3)), append(precision, numberBar(r.Method, r.Precision, 3)), append(recall, numberBar(r.Method, r.Recall, 3))
		if r.Method == c.Study.Baseline || len(c.Results) == 1 {
			r.McNemarP = math.NaN()
		}
		figures.Add(append(append([]string{r.Method}, scoreCells(r.Scores)...), report.Decimal(r.Accuracy, 4), pValue(r.McNemarP))...)
		if r.F1 > best.F1 {
			best = r
		}
	}
	return report.Page{
		Title:    "Classifiers compared",
		Subtitle: fmt.Sprintf("%s test examples (split: %s).", report.Count(best.Examples), cmp.Or(c.Study.Split, "none")),
		Sections: []report.Section{{Title: "Scores for " + cmp.Or(best.Incident, "the average label"), Panels: []report.Panel{
			{Title: "F1", Chart: f1}, {Title: "Precision", Chart: precision}, {Title: "Recall", Chart: recall},
			{Title: "Figures", Chart: figures, Note: fmt.Sprintf("Each p is McNemar's, against %s.", cmp.Or(c.Study.Baseline, "the baseline"))},
			labelsPanel("Each label, for "+best.Method, best.Metrics),
		}}},
	}
}

func labelsPanel(title string, m classifiers.Metrics) report.Panel {
	labels := report.Table{Headings: append([]string{"label", "examples"}, scoreHeadings...)}
	for _, class := range m.Classes {
		labels.Add(append([]string{class.Label, report.Count(class.Examples)}, scoreCells(class.Scores)...)...)
	}
	return report.Panel{Title: title, Chart: labels, Note: "Precision holds for the examples' own mix of labels. Where incidents are rarer, it is lower."}
}
