package classifiers

import (
	"cmp"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/training/results"
)

func (c Comparison) String() string {
	if c.Study.Model != "" {
		return fmt.Sprintf("%s\n\n%s", c.Audit, c.Results[0].Metrics)
	}
	overview := []string{"method\t" + scoresHeading + "\taccuracy\tp against " + c.Study.Baseline}
	byFile := []string{"F1 in the file left out"}
	for _, part := range c.Results[0].Parts {
		byFile = append(byFile, part.Name)
	}
	best := c.Results[0]
	for _, result := range c.Results {
		overview = append(overview, fmt.Sprintf("%s\t%s\t%.4f\t%.2g", result.Method, result.cells(), result.Accuracy, result.McNemarP))
		byFile[0] += "\t" + result.Method
		for i, part := range result.Parts {
			byFile[i+1] += fmt.Sprintf("\t%.3f", part.F1)
		}
		if result.F1 > best.F1 {
			best = result
		}
	}
	text := fmt.Sprintf("%s\n\nScores for %s, on %d test examples (split: %s):\n%s",
		c.Audit, cmp.Or(best.Incident, "the average label"), best.Examples, c.Study.Split, results.Aligned(overview))
	if c.Study.Split == "files" {
		text += "\n" + results.Aligned(byFile)
	}
	return text + fmt.Sprintf("\nThe best by F1 is %s:\n%s", best.Method, best.Metrics)
}

// Tables returns the figures of each method, and its answer for each test example.
func (c Comparison) Tables() map[string]arrow.RecordBatch {
	figure := func(name string, value func(Result) float64) table.Column {
		return table.FloatColumn(name, len(c.Results), func(i int) float64 { return value(c.Results[i]) })
	}
	examples, labels := c.tested.examples, c.tested.labels
	n := len(examples)
	rows := n * len(c.Results)
	return map[string]arrow.RecordBatch{
		"results": table.NewRecord(
			table.StringColumn("method", len(c.Results), func(i int) string { return c.Results[i].Method }),
			figure("precision", func(r Result) float64 { return r.Precision }),
			figure("recall", func(r Result) float64 { return r.Recall }),
			figure("f1", func(r Result) float64 { return r.F1 }),
			figure("accuracy", func(r Result) float64 { return r.Accuracy }),
			figure("average_precision", func(r Result) float64 { return r.AveragePrecision }),
			figure("calibration_error", func(r Result) float64 { return r.CalibrationError }),
			figure("mcnemar_p", func(r Result) float64 { return r.McNemarP }),
		),
		"predictions": table.NewRecord(
			table.StringColumn("method", rows, func(i int) string { return c.Results[i/n].Method }),
			table.StringColumn("file", rows, func(i int) string { return c.files[examples[i%n].file] }),
			table.StringColumn(table.Text, rows, func(i int) string { return examples[i%n].text }),
			table.StringColumn(table.Label, rows, func(i int) string { return labels[examples[i%n].class] }),
			table.StringColumn("predicted", rows, func(i int) string { return labels[c.Results[i/n].answers.chosen[i%n]] }),
			table.FloatColumn("predicted_probability", rows, func(i int) float64 {
				answers := c.Results[i/n].answers
				return answers.probabilities[i%n][answers.chosen[i%n]]
			}),
		),
	}
}
