package locators

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/pair"
	"github.com/tweetloc/tweetloc/internal/progress"
)

const (
	pairsKind      = "pairs" // marks the files that WritePairs may replace
	pairQueryShare = 0.2
)

// PairSummary says what WritePairs wrote.
type PairSummary struct {
	Out       string `json:"out"`
	Documents int    `json:"documents"`
	Queries   int    `json:"queries"`
	Unmatched int    `json:"unmatched_queries"` // share no term with any document, and so have no rows
	Pairs     int64  `json:"pairs"`
	Relevant  int64  `json:"relevant_pairs"`
	Features  int    `json:"features"`
}

func (s PairSummary) String() string {
	return fmt.Sprintf("Wrote %d pairs with %d features to %s; %d share a cell.\nThe newest %d tweets were the queries (%d matched nothing), and the %d before them the documents.",
		s.Pairs, s.Features, s.Out, s.Relevant, s.Queries, s.Unmatched, s.Documents)
}

// WritePairs writes a ranking file, or an Arrow IPC stream if out is "-". The newest fifth of the geotagged tweets in the table
// are its queries, each paired with its best matches among the rest. Credibility is measured among the rest alone.
func WritePairs(ctx context.Context, tweetsPath, out string, settings Settings) (PairSummary, error) {
	settings.Method = "l2geo"
	if err := settings.Check(); err != nil {
		return PairSummary{}, err
	}
	tweets, err := ReadGeotagged(ctx, tweetsPath)
	if err != nil {
		return PairSummary{}, err
	}
	history, err := NewHistory(tweets, settings)
	if err != nil {
		return PairSummary{}, fmt.Errorf("%s: %w", tweetsPath, err)
	}
	cut := len(history.Tweets) - int(pairQueryShare*float64(len(history.Tweets)))
	task := newFitting(settings, History{Tweets: history.Tweets[:cut]}, nil)
	features, _ := pair.Choose(settings.Features, !settings.NoAuthor) // checked above
	pairs, err := task.pairs(ctx, pair.NeedsGrammar(features))
	if err != nil {
		return PairSummary{}, err
	}
	credibility, err := task.credibility(ctx, pair.Retrieval, userRatioDepth)
	if err != nil {
		return PairSummary{}, err
	}
	drills := spread(history.Tweets[cut:], len(history.Tweets), cut)
	for i := range drills { // another tool's table may have no ids
		drills[i].ID = cmp.Or(drills[i].ID, fmt.Sprint("row ", cut+i))
	}
	summary := PairSummary{Out: out, Documents: cut, Queries: len(drills), Features: len(features)}
	bar := progress.Start(ctx, "pairing", int64(len(drills)))
	defer bar.Done()
	summary.Pairs, err = dataset.WriteFile(ctx, out, pairsKind, func(yield func(arrow.RecordBatch, error) bool) {
		for block, err := range pairBlocks(ctx, pairs, credibility[rounds-1], drills) {
			if err != nil {
				yield(nil, err)
				return
			}
			summary.count(block)
			bar.Add(int64(len(block.queries)))
			if block.Data = narrowed(block.Data, features); !yield(block.record(), nil) {
				return
			}
		}
	})
	return summary, err
}

func (s *PairSummary) count(block pairBlock) {
	for _, label := range block.Labels {
		s.Relevant += int64(label)
	}
	for _, size := range block.Groups {
		if size == 0 {
			s.Unmatched++
		}
	}
}

func (b *pairBlock) record() arrow.RecordBatch {
	ids := make([]string, 0, len(b.Labels))
	for i, size := range b.Groups {
		ids = append(ids, slices.Repeat([]string{b.queries[i].ID}, size)...)
	}
	columns := []table.Column{
		table.StringColumn(table.QueryID, len(ids), func(i int) string { return ids[i] }),
		table.IntColumn(table.Relevance, len(ids), func(i int) int64 { return int64(b.Labels[i]) }),
	}
	for i, name := range b.Names {
		columns = append(columns, table.Float32Column(name, b.Columns[i]))
	}
	return table.NewRecord(columns...)
}
