package rankers

import (
	"fmt"
	"slices"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/training/metrics"
	"github.com/tweetloc/tweetloc/training/results"
)

// Evaluation holds the figures of some rankers on the same queries.
type Evaluation struct {
	Queries  int       `json:"queries"`
	Judged   int       `json:"judged_queries"` // have a relevant row; the others are left out of every mean
	Baseline string    `json:"baseline"`
	Rankers  []Figures `json:"rankers"`

	judged Queries
}

// Figures say how one ranker did. The p-values are two-sided, of its NDCG@10 against the baseline's.
type Figures struct {
	Name          string  `json:"name"`
	At1           float64 `json:"ndcg_at_1"`
	At3           float64 `json:"ndcg_at_3"`
	At5           float64 `json:"ndcg_at_5"`
	At10          float64 `json:"ndcg_at_10"`
	Seconds       float64 `json:"seconds"`
	PairedT       float64 `json:"p_paired_t"`
	Randomisation float64 `json:"p_randomisation"`

	each [len(judgedDepths)][]float64 // query's NDCG
}

func (f *Figures) means() [len(judgedDepths)]*float64 {
	return [...]*float64{&f.At1, &f.At3, &f.At5, &f.At10}
}

func (e *Evaluation) add(name string, scores []float64, took time.Duration) {
	f := Figures{Name: name, Seconds: took.Seconds()}
	for i, depth := range judgedDepths {
		f.each[i] = metrics.QueryNDCG(scores, e.judged.Labels, e.judged.Groups, depth)
		*f.means()[i], _ = metrics.Mean(f.each[i])
	}
	e.Rankers = append(e.Rankers, f)
}

func (e *Evaluation) testAgainst(baseline string, seed uint64) {
	const deepest = len(judgedDepths) - 1
	e.Baseline = baseline
	theirs := e.Rankers[slices.IndexFunc(e.Rankers, func(f Figures) bool { return f.Name == baseline })].each[deepest]
	for i := range e.Rankers {
		f := &e.Rankers[i]
		f.PairedT, f.Randomisation = metrics.PairedT(f.each[deepest], theirs), metrics.PairedRandomisation(f.each[deepest], theirs, seed)
	}
}

func (e *Evaluation) String() string {
	lines := []string{"ranker\tNDCG@1\t@3\t@5\t@10\tseconds\tp (t)\tp (randomisation)"}
	for _, f := range e.Rankers {
		tests := fmt.Sprintf("%.4f\t%.4f", f.PairedT, f.Randomisation)
		if f.Name == e.Baseline {
			tests = "baseline"
		}
		lines = append(lines, fmt.Sprintf("%s\t%.4f\t%.4f\t%.4f\t%.4f\t%.1f\t%s", f.Name, f.At1, f.At3, f.At5, f.At10, f.Seconds, tests))
	}
	return fmt.Sprintf("%d test queries; %d more have no relevant row, and are left out.\n%s", e.Judged, e.Queries-e.Judged, results.Aligned(lines))
}

// Tables returns the figures of each ranker, and those of each ranker on each query.
func (e *Evaluation) Tables() map[string]arrow.RecordBatch {
	n := len(e.Rankers)
	summary := []table.Column{table.StringColumn("name", n, func(i int) string { return e.Rankers[i].Name })}
	queries := []table.Column{
		table.StringColumn("name", n*e.Queries, func(i int) string { return e.Rankers[i/e.Queries].Name }),
		table.StringColumn(table.QueryID, n*e.Queries, func(i int) string { return e.judged.IDs[i%e.Queries] }),
	}
	for at, depth := range judgedDepths {
		name := fmt.Sprint("ndcg_at_", depth)
		summary = append(summary, table.FloatColumn(name, n, func(i int) float64 { return *e.Rankers[i].means()[at] }))
		queries = append(queries, table.FloatColumn(name, n*e.Queries, func(i int) float64 { return e.Rankers[i/e.Queries].each[at][i%e.Queries] }))
	}
	summary = append(summary,
		table.FloatColumn("seconds", n, func(i int) float64 { return e.Rankers[i].Seconds }),
		table.FloatColumn("p_paired_t", n, func(i int) float64 { return e.Rankers[i].PairedT }),
		table.FloatColumn("p_randomisation", n, func(i int) float64 { return e.Rankers[i].Randomisation }),
	)
	return map[string]arrow.RecordBatch{"rankers": table.NewRecord(summary...), "queries": table.NewRecord(queries...)}
}
