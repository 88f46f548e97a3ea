package links

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/training/results"
)

// String shows three of the thirty delays.
func (e Evaluation) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Crashes: %s\n", e.Crashes)
	for _, result := range e.Results {
		lines := []string{"sample\ttweets\tminutes\taccuracy\tby chance\tlift\tdetection rate\tby chance\tlift"}
		for _, sample := range result.Samples {
			for _, minutes := range []int{5, 15, longestDelay} {
				point := sample.Curve[minutes-1]
				lines = append(lines, fmt.Sprintf("%s\t%d\t%d\t%s\t%s", sample.Name, sample.Tweets, minutes, point.Accuracy.cells(), point.Detection.cells()))
			}
		}
		fmt.Fprintf(&text, "\n%s: %d crashes on %d days, %d shifts by %s\n%s",
			result.Name, result.Crashes, result.Days, result.Shifts, result.Shift, results.Aligned(lines))
		if result.Warning != "" {
			fmt.Fprintln(&text, "Warning:", result.Warning)
		}
	}
	return text.String() + "\nIn brackets is the 95% interval of chance, and * marks a rate above it."
}

func (r Rate) cells() string {
	if r.Chance == nil {
		return fmt.Sprintf("%.1f%%\t-\t-", 100*r.Observed)
	}
	cells := fmt.Sprintf("%.1f%%\t%.1f%% (%.1f-%.1f)\t%+.1f", 100*r.Observed, 100*r.Chance.Mean, 100*r.Chance.Low, 100*r.Chance.High, 100*r.Chance.Lift)
	if r.beatsChance() {
		cells += " *"
	}
	return cells
}

// Tables returns one table, with a row for each result, sample and delay.
func (e Evaluation) Tables() map[string]arrow.RecordBatch {
	type row struct {
		result *Result
		sample *Sample
		Point
	}
	var rows []row
	for _, result := range e.Results {
		for _, sample := range result.Samples {
			for _, point := range sample.Curve {
				rows = append(rows, row{&result, &sample, point})
			}
		}
	}
	n := len(rows)
	rateColumns := func(name string, rate func(i int) Rate) []table.Column {
		chance := func(suffix string, value func(*Chance) float64) table.Column {
			return table.FloatColumn(name+suffix, n, func(i int) float64 {
				if rate(i).Chance == nil {
					return math.NaN()
				}
				return value(rate(i).Chance)
			})
		}
		return []table.Column{
			table.FloatColumn(name, n, func(i int) float64 { return rate(i).Observed }),
			chance("_chance", func(c *Chance) float64 { return c.Mean }),
			chance("_chance_low", func(c *Chance) float64 { return c.Low }),
			chance("_chance_high", func(c *Chance) float64 { return c.High }),
			chance("_lift", func(c *Chance) float64 { return c.Lift }),
		}
	}
	return map[string]arrow.RecordBatch{"results": table.NewRecord(slices.Concat(
		[]table.Column{
			table.StringColumn("name", n, func(i int) string { return rows[i].result.Name }),
			table.StringColumn("sample", n, func(i int) string { return rows[i].sample.Name }),
			table.IntColumn("tweets", n, func(i int) int64 { return int64(rows[i].sample.Tweets) }),
			table.IntColumn("crashes", n, func(i int) int64 { return int64(rows[i].result.Crashes) }),
			table.IntColumn("minutes", n, func(i int) int64 { return int64(rows[i].Minutes) }),
		},
		rateColumns("accuracy", func(i int) Rate { return rows[i].Accuracy }),
		rateColumns("detection_rate", func(i int) Rate { return rows[i].Detection }),
	)...)}
}
