package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/training/results"
)

// Folder returns the place for a study's files.
func Folder(dir string) results.Folder { return results.Folder{Dir: dir, Kind: "locator evaluation"} }

// row is one method's figures on one group.
type row struct {
	*Result
	*Figures
}

// rows returns them group by group.
func (r *Results) rows() (rows []row) {
	for group := range r.Methods[0].Figures {
		for i := range r.Methods {
			rows = append(rows, row{&r.Methods[i], &r.Methods[i].Figures[group]})
		}
	}
	return rows
}

// figure is one column of both the Parquet table and, if it has a heading, the printed one. Its value is NaN where there is none.
type figure struct {
	name, heading string
	format        func(float64) string
	value         func(row) float64
}

func decimals(n int) func(float64) string {
	return func(value float64) string { return fmt.Sprintf("%.*f", n, value) }
}

func percent(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

func pValue(p float64) string {
	if p < 0.001 {
		return "<.001"
	}
	return strings.TrimPrefix(fmt.Sprintf("%.3f", p), "0")
}

// of returns a number from a part of the figures that may be missing.
func of[T any](part *T, number func(*T) float64) float64 {
	if part == nil {
		return math.NaN()
	}
	return number(part)
}

func answered(number func(*Errors) float64) func(row) float64 {
	return func(r row) float64 { return of(r.Answered, number) }
}

func ndcgAt(depth int) func(row) float64 {
	return func(r row) float64 {
		if r.Ranking == nil || r.Ranking.Unjudged == r.Tweets {
			return math.NaN()
		}
		return r.Ranking.NDCG[slices.Index(ndcgDepths[:], depth)]
	}
}

func tested(p func(*Tests) float64) func(row) float64 {
	return func(r row) float64 { return of(r.Against, p) }
}

var figures = []figure{
	{"mean_km", "mean km", decimals(2), answered(func(e *Errors) float64 { return e.MeanKm })},
	{"median_km", "median", decimals(2), answered(func(e *Errors) float64 { return e.MedianKm })},
	{"p90_km", "90th", decimals(2), answered(func(e *Errors) float64 { return e.P90Km })},
	{"within_1_km", "≤1 km", percent, answered(func(e *Errors) float64 { return e.Within1 })},
	{"within_161_km", "≤161 km", percent, answered(func(e *Errors) float64 { return e.Within161 })},
	{"coverage", "coverage", percent, func(r row) float64 { return r.Coverage }},
	{"share_right", "right", percent, func(r row) float64 { return r.Right }},
	{"ndcg_1", "", nil, ndcgAt(1)},
	{"ndcg_3", "", nil, ndcgAt(3)},
	{"ndcg_5", "", nil, ndcgAt(5)},
	{"ndcg_10", "NDCG@10", decimals(3), ndcgAt(10)},
	{"seconds", "seconds", decimals(1), func(r row) float64 { return r.TrainSeconds + r.LocateSeconds }},
	{"p_error", "p error", pValue, tested(func(t *Tests) float64 { return t.Error })},
	{"p_right", "p right", pValue, tested(func(t *Tests) float64 { return t.Right })},
	{"p_ndcg", "p NDCG", pValue, tested(func(t *Tests) float64 { return of(t.NDCG, func(p *float64) float64 { return *p }) })},
}

func (r *Results) String() string {
	rows := r.rows()
	// Equal leaves are the quadtree paper's measure, and All would repeat a group that holds every tweet.
	quadtree := slices.ContainsFunc(r.Methods, func(m Result) bool { return strings.HasPrefix(m.Flags, "quadtree") })
	first := rows[0].Figures
	rows = slices.DeleteFunc(rows, func(r row) bool {
		return r.Group == EqualLeaves && !quadtree || r.Group == All && first.Group != All && first.Tweets == r.Tweets
	})
	shown := slices.DeleteFunc(slices.Clone(figures), func(f figure) bool {
		return f.heading == "" || !slices.ContainsFunc(rows, func(r row) bool { return !math.IsNaN(f.value(r)) })
	})
	var lines []string
	for i, row := range rows {
		heading, cells := []string{fmt.Sprintf("%s (%d)", strings.ReplaceAll(string(row.Group), "_", " "), row.Tweets)}, []string{"  " + row.Name}
		for _, f := range shown {
			text := "-"
			if value := f.value(row); !math.IsNaN(value) {
				text = f.format(value)
			}
			heading, cells = append(heading, f.heading), append(cells, text)
		}
		if i%len(r.Methods) == 0 {
			lines = append(lines, strings.Join(heading, "\t"))
		}
		lines = append(lines, strings.Join(cells, "\t"))
	}
	return fmt.Sprintf("%d of %d geotagged tweets tested, %s; %d more left out as repeated texts\n\n%s\n"+
		"Errors are those of the answered tweets. \"right\" is the share of all put within %g km. Each p compares with %s.\n%s",
		r.Tested, r.Tweets, r.Settings.describe(), r.Repeats, results.Aligned(lines), r.Settings.RadiusKm, r.Baseline, strings.Join(r.Notes, "\n"))
}

// Tables returns the figures, the precision and coverage curves, and each tweet's errors. None holds a point or an author.
func (r *Results) Tables() map[string]arrow.RecordBatch {
	rows := r.rows()
	columns := append(keyColumns(rows),
		table.StringColumn("flags", len(rows), func(i int) string { return rows[i].Flags }),
		table.IntColumn("tweets", len(rows), func(i int) int64 { return int64(rows[i].Tweets) }))
	for _, f := range figures {
		columns = append(columns, table.FloatColumn(f.name, len(rows), func(i int) float64 { return f.value(rows[i]) }))
	}
	var owners []row
	var points []Threshold
	for _, one := range rows {
		owners, points = append(owners, slices.Repeat([]row{one}, len(one.Curve))...), append(points, one.Curve...)
	}
	tweets := len(r.Subjects)
	answers := len(r.Methods) * tweets
	return map[string]arrow.RecordBatch{
		"figures": table.NewRecord(columns...),
		"curves": table.NewRecord(append(keyColumns(owners),
			table.FloatColumn("min_confidence", len(points), func(i int) float64 { return points[i].MinConfidence }),
			table.FloatColumn("coverage", len(points), func(i int) float64 { return points[i].Coverage }),
			table.FloatColumn("precision", len(points), func(i int) float64 { return points[i].Precision }))...),
		"errors": table.NewRecord(
			table.StringColumn("method", answers, func(i int) string { return r.Methods[i/tweets].Name }),
			table.StringColumn("tweet_group", answers, func(i int) string { return string(r.Subjects[i%tweets].Group) }),
			table.StringColumn("tweet_id", answers, func(i int) string { return r.Subjects[i%tweets].ID }),
			table.IntColumn("fold", answers, func(i int) int64 { return int64(r.Subjects[i%tweets].Fold) }),
			table.FloatColumn("error_km", answers, func(i int) float64 { return r.Methods[i/tweets].Answers[i%tweets].ErrorKm }),
			table.FloatColumn("confidence", answers, func(i int) float64 { return r.Methods[i/tweets].Answers[i%tweets].Confidence })),
	}
}

func keyColumns(rows []row) []table.Column {
	return []table.Column{
		table.StringColumn("method", len(rows), func(i int) string { return rows[i].Name }),
		table.StringColumn("tweet_group", len(rows), func(i int) string { return string(rows[i].Group) }),
	}
}
