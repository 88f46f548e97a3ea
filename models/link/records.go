package link

import (
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
)

// inBatches streams rows as records: at least one, so that a table without rows still has its columns.
func inBatches[T any](rows []T, record func([]T) arrow.RecordBatch) dataset.Records {
	const batch = 1 << 16
	return func(yield func(arrow.RecordBatch, error) bool) {
		for start := 0; start == 0 || start < len(rows); start += batch {
			if !yield(record(rows[start:min(len(rows), start+batch)]), nil) {
				return
			}
		}
	}
}

// rowMaker looks up the reports and crashes that links and events refer to.
type rowMaker struct {
	reports []Report
	crashes []Crash
}

func (m rowMaker) links(links []Link) arrow.RecordBatch {
	rows := make([]table.Link, len(links))
	for i, link := range links {
		report := m.reports[link.Report]
		rows[i] = table.Link{
			TweetID: report.TweetID, CrashID: m.crashes[link.Crash].ID, CreatedAt: report.Time,
			DistanceKm: link.Km, Delay: link.Delay, LocationSource: report.source(), Confidence: report.Confidence,
		}
	}
	return table.LinkRecord(rows)
}

func (m rowMaker) events(events []Event) arrow.RecordBatch {
	n := len(events)
	first := func(i int) Report { return m.reports[events[i].Reports[0]] }
	lat, lon, geometry := table.PointColumns(n, func(i int) geo.Point { return m.reports[events[i].Witness].Point })
	return table.NewRecord(
		table.StringColumn("event_id", n, func(i int) string { return first(i).TweetID }),
		table.TimeColumn("first_report_at", n, func(i int) time.Time { return first(i).Time }),
		table.TimeColumn("last_report_at", n, func(i int) time.Time { return m.reports[events[i].last()].Time }),
		table.StringColumn("status", n, func(i int) string { return string(events[i].Status) }),
		table.IntColumn("tweet_count", n, func(i int) int64 { return int64(len(events[i].Reports)) }),
		table.FloatColumn(table.Confidence, n, func(i int) float64 { return events[i].Confidence }),
		lat, lon,
		table.StringColumn(table.LocationSource, n, func(i int) string { return m.reports[events[i].Witness].source() }),
		table.StringColumn(table.CrashID, n, func(i int) string {
			if events[i].Status != Matched {
				return ""
			}
			return m.crashes[events[i].Crash].ID
		}),
		table.StringColumn(table.Text, n, func(i int) string { return first(i).Text }),
		table.ListColumn("tweet_ids", n, func(i int) (ids []string) {
			for _, report := range events[i].Reports {
				ids = append(ids, m.reports[report].TweetID)
			}
			return ids
		}),
		geometry,
	)
}
