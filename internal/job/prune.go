package job

import (
	"context"
	"errors"
	"path"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/zeebo/xxh3"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
)

// pruneLocated removes the located rows whose tweet is gone or has changed, which takes no model. Their days stay out of date.
func (j *job) pruneLocated(ctx context.Context) (err error) {
	m := &mirror{job: j, from: dataset.Tweets, to: dataset.Located, settings: j.locateSettings()}
	_, planErr := m.plan(ctx)
	located, locatedErr := dataset.Parts(j.config.Path(dataset.Located))
	tweets, tweetsErr := dataset.Parts(j.config.Path(dataset.Tweets))
	schema, err := dataset.Schema(j.config.Path(dataset.Located))
	if err = errors.Join(planErr, locatedErr, tweetsErr, err); err != nil {
		return err
	}
	editor, err := dataset.Edit(j.config.Path(dataset.Located), dataset.Located, schema)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, editor.Close()) }()
	var current map[xxh3.Uint128]bool
	for i, part := range located {
		if m.days[path.Dir(part.Name)] == nil {
			continue
		}
		if i == 0 || !located[i-1].Day.Equal(part.Day) {
			otherDay := func(p dataset.Part) bool { return !p.Day.Equal(part.Day) }
			if current, err = questionsOf(ctx, slices.DeleteFunc(slices.Clone(tweets), otherDay)); err != nil {
				return err
			}
		}
		if _, err := editor.Replace(part.Name, dataset.Map(ctx, part.Records(ctx), answering(current))); err != nil {
			return err
		}
	}
	return editor.Commit()
}

func questionsOf(ctx context.Context, parts []dataset.Part) (map[xxh3.Uint128]bool, error) {
	questions := map[xxh3.Uint128]bool{}
	for _, part := range parts {
		tweets, err := dataset.ReadRows(ctx, part.Path, table.Tweets)
		if err != nil {
			return nil, err
		}
		for i := range tweets {
			questions[question(&tweets[i], true)], questions[question(&tweets[i], false)] = true, true
		}
	}
	return questions, nil
}

// answering keeps the located rows that answer one of the questions.
func answering(questions map[xxh3.Uint128]bool) dataset.Change {
	return func(record arrow.RecordBatch) (arrow.RecordBatch, error) {
		rows, err := table.LocatedRows(record)
		if err != nil {
			return nil, err
		}
		var kept []int
		for i := range rows {
			if questions[question(&rows[i].Tweet, rows[i].Source == table.SourceGPS)] {
				kept = append(kept, i)
			}
		}
		return table.Take(record, kept)
	}
}
