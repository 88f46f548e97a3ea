package classifier

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
)

// ClassifyRecord adds label, label_probability and classifier_id to a record that has a text column.
// A blank text gets no label, and neither does a retweet, which witnesses nothing.
func (m *Model) ClassifyRecord(record arrow.RecordBatch) (arrow.RecordBatch, error) {
	reader := table.NewReader(record, table.Text)
	text, retweet := reader.Strings(table.Text), reader.Bools(table.IsRetweet)
	if reader.Err() != nil {
		return nil, reader.Err()
	}
	texts := make([]string, record.NumRows())
	for i := range texts {
		if !retweet(i) {
			texts[i] = text(i)
		}
	}
	predictions := m.Classify(texts)
	return table.WithLabels(record, m.id, func(i int) (string, float64) { return predictions[i].Label, predictions[i].Probability }), nil
}

// Summary counts what ClassifyTable wrote.
type Summary struct {
	Out        string           `json:"out"`
	ModelID    string           `json:"model_id"`
	Tweets     int64            `json:"tweets"`
	Labels     map[string]int64 `json:"labels"`
	Unlabelled int64            `json:"unlabelled"` // retweets and blank texts
}

// ClassifyTable replaces the table out with the classified rows of the table in. Either may be "-", an Arrow stream.
func (m *Model) ClassifyTable(ctx context.Context, in, out string) (_ Summary, err error) {
	summary := Summary{Out: out, ModelID: m.id, Labels: map[string]int64{}}
	var counting sync.Mutex
	summary.Tweets, err = dataset.Transform(ctx, in, out, dataset.Classified, func(record arrow.RecordBatch) (arrow.RecordBatch, error) {
		classified, err := m.ClassifyRecord(record)
		if err != nil {
			return nil, err
		}
		label := table.NewReader(classified).Strings(table.Label)
		counting.Lock()
		defer counting.Unlock()
		for i := range int(classified.NumRows()) {
			summary.Labels[label(i)]++
		}
		return classified, nil
	})
	summary.Unlabelled = summary.Labels[""]
	delete(summary.Labels, "")
	return summary, err
}

func (s Summary) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Classified %d tweets into %s\n", s.Tweets, s.Out)
	for _, label := range slices.Sorted(maps.Keys(s.Labels)) {
		fmt.Fprintf(&text, "%10d  %s\n", s.Labels[label], label)
	}
	if s.Unlabelled > 0 {
		fmt.Fprintf(&text, "%10d  retweets and blank texts, left without a label\n", s.Unlabelled)
	}
	return text.String()
}
