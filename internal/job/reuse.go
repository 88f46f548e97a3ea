package job

import (
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/zeebo/xxh3"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
)

// answers are the rows of a day that was located before. When a late tweet or a delete changes
// that day, its other rows keep their answers, and the models that gave them.
type answers struct {
	records []arrow.RecordBatch // of the columns that the models fill
	rows    map[xxh3.Uint128]answerRow
}

type answerRow struct{ record, row int32 }

func readAnswers(ctx context.Context, parts []dataset.Part) (*answers, error) {
	a := &answers{rows: map[xxh3.Uint128]answerRow{}}
	for _, part := range parts {
		for record, err := range part.Records(ctx) {
			if err != nil {
				return nil, err
			}
			rows, err := table.LocatedRows(record)
			if err != nil {
				return nil, err
			}
			for i, row := range rows {
				a.rows[question(&row.Tweet, row.Source == table.SourceGPS)] = answerRow{int32(len(a.records)), int32(i)}
			}
			a.records = append(a.records, answerColumns(record))
		}
	}
	return a, nil
}

// question hashes what an answer depends on, so a tweet whose text, place or point has changed is answered again.
func question(t *table.Tweet, withPoint bool) xxh3.Uint128 {
	key := append(append(make([]byte, 0, 512), t.ID...), 0)
	numbers := []float64{t.Place.Box.West, t.Place.Box.South, t.Place.Box.East, t.Place.Box.North, 0, 0}
	if withPoint {
		numbers[4], numbers[5] = t.Point.Lat, t.Point.Lon
	}
	for _, number := range numbers {
		key = binary.LittleEndian.AppendUint64(key, math.Float64bits(number))
	}
	return xxh3.Hash128(append(append(key, t.Place.Name...), t.Text...))
}

func answerColumns(located arrow.RecordBatch) arrow.RecordBatch {
	var given []string
	for _, field := range table.TweetSchema.Fields() {
		if field.Name != table.Lat && field.Name != table.Lon && field.Name != table.Geometry {
			given = append(given, field.Name)
		}
	}
	return table.Without(located, given...)
}

// keptOr returns a change that gives each tweet its earlier answer or, if it has none, a new one.
func (a *answers) keptOr(answer dataset.Change, hasOwnPoint func(*table.Tweet) bool) dataset.Change {
	if a == nil || len(a.rows) == 0 {
		return answer
	}
	return func(record arrow.RecordBatch) (arrow.RecordBatch, error) {
		tweets, err := table.Tweets(record)
		if err != nil {
			return nil, err
		}
		chosen := make([]answerRow, len(tweets))
		var asked []int
		for i := range tweets {
			earlier, found := a.rows[question(&tweets[i], true)]
			if !found && !hasOwnPoint(&tweets[i]) {
				// A point that the locator sets aside, such as a town's centre, was not kept in the earlier row.
				earlier, found = a.rows[question(&tweets[i], false)]
			}
			if chosen[i] = earlier; !found {
				chosen[i] = answerRow{record: int32(len(a.records)), row: int32(len(asked))}
				asked = append(asked, i)
			}
		}
		fresh, err := table.Take(record, asked)
		if err == nil {
			fresh, err = answer(fresh)
		}
		if err != nil {
			return nil, err
		}
		return assemble(record, fresh, append(slices.Clip(a.records), answerColumns(fresh)), chosen)
	}
}

// assemble returns a record with the columns of like: the tweets' own, and the chosen rows of the answers.
func assemble(tweets, like arrow.RecordBatch, answers []arrow.RecordBatch, chosen []answerRow) (arrow.RecordBatch, error) {
	var runs []arrow.RecordBatch
	for start, end := 0, 1; start < len(chosen); end++ {
		if first := chosen[start]; end == len(chosen) || chosen[end] != (answerRow{first.record, first.row + int32(end-start)}) {
			runs = append(runs, answers[first.record].NewSlice(int64(first.row), int64(first.row)+int64(end-start)))
			start = end
		}
	}
	merged, err := table.Concat(answers[len(answers)-1].Schema(), runs)
	if err != nil {
		return nil, err
	}
	columns := make([]table.Column, like.NumCols())
	for i := range columns {
		name := like.ColumnName(i)
		if columns[i] = (table.Column{Name: name, Values: table.Find(merged, name)}); columns[i].Values == nil {
			columns[i].Values = table.Find(tweets, name)
		}
	}
	return table.NewRecord(columns...), nil
}
