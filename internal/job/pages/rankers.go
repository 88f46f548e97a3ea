package pages

import (
	"fmt"
	"math"

	"github.com/tweetloc/tweetloc/export/report"
	"github.com/tweetloc/tweetloc/training/rankers"
)

// Rankers draws what `evaluate ranker` found.
func Rankers(e *rankers.Evaluation) report.Page {
	byDepth := report.Lines{X: report.Axis{Label: "depth", Unit: report.Whole}, Y: report.Axis{Label: "NDCG"}}
	var deepest, seconds report.Bars
	figures := report.Table{Headings: []string{"ranker", "NDCG@1", "@3", "@5", "@10", "p (t)", "p (randomisation)"}}
	for _, f := range e.Rankers {
		line, row := report.Series{Name: f.Name}, []string{f.Name}
		for _, at := range [...]struct{ depth, ndcg float64 }{{1, f.At1}, {3, f.At3}, {5, f.At5}, {10, f.At10}} {
			line.Add(at.depth, at.ndcg)
			row = append(row, report.Decimal(at.ndcg, 4))
		}
		if f.Name == e.Baseline {
			f.PairedT, f.Randomisation = math.NaN(), math.NaN()
		}
		figures.Add(append(row, pValue(f.PairedT), pValue(f.Randomisation))...)
		byDepth.Series = append(byDepth.Series, line)
		deepest, seconds = append(deepest, numberBar(f.Name, f.At10, 4)), append(seconds, numberBar(f.Name, f.Seconds, 1))
	}
	return report.Page{
		Title:    "Rankers compared",
		Subtitle: fmt.Sprintf("%s test queries; %s more have no relevant row, and are left out.", report.Count(e.Judged), report.Count(e.Queries-e.Judged)),
		Sections: []report.Section{{Title: "Ranking quality", Panels: []report.Panel{
			{Title: "NDCG by depth", Chart: byDepth}, {Title: "NDCG@10", Chart: deepest}, {Title: "Seconds", Chart: seconds},
			{Title: "Figures", Chart: figures, Note: fmt.Sprintf("Each p compares NDCG@10 with that of %s.", e.Baseline)},
		}}},
	}
}

func numberBar(name string, value float64, places int) report.Bar {
	return report.Bar{Name: name, Value: value, Text: report.Decimal(value, places)}
}
