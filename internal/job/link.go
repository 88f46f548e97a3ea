package job

import (
	"context"
	"errors"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/link"
)

func (j *job) selectReports() stage {
	m := &mirror{from: dataset.Located, to: reportsTable, settings: digest(j.config.Link.Label, j.config.Link.AllTweets)}
	return j.selection("select incident tweets", "locate", m, func(record arrow.RecordBatch) (arrow.RecordBatch, error) {
		isIncident := j.incidentsOf(record)
		var rows []int
		for i := range int(record.NumRows()) {
			if isIncident(i) {
				rows = append(rows, i)
			}
		}
		return table.Take(record, rows)
	})
}

// incidentsOf tells which rows of a classified record are incident tweets.
func (j *job) incidentsOf(record arrow.RecordBatch) func(i int) bool {
	label := table.NewReader(record).Strings(table.Label)
	return func(i int) bool { return j.config.Link.AllTweets || label(i) == j.config.Link.Label }
}

func (j *job) link() stage {
	run := func(ctx context.Context) (fmt.Stringer, error) {
		paths := link.Paths{Tweets: j.config.Path(reportsTable), Links: j.config.Path(dataset.Links), Events: j.config.Path(dataset.Incidents), InPlace: true}
		if len(j.state.Ingested[dataset.Crashes]) > 0 {
			paths.Crashes = j.config.Path(dataset.Crashes)
		}
		summary, err := link.Tables(ctx, paths, j.config.Link)
		for _, warning := range summary.Warnings {
			j.warn(Unlinked, "%s", warning)
		}
		return summary, inSection("link", err)
	}
	return j.whenChanged(stage{name: "link", after: []string{"select incident tweets", "ingest crashes"}, run: run},
		"incident tweets, crashes or settings changed", func(ctx context.Context) (string, error) {
			reports, reportsErr := j.parts(ctx, reportsTable)
			crashes, crashesErr := j.parts(ctx, dataset.Crashes)
			return digest(contentOf(reports), contentOf(crashes), j.config.Link), errors.Join(reportsErr, crashesErr)
		}, dataset.Links, dataset.Incidents)
}
