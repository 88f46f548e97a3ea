// Package tweets reads tweets, and the notices that withdraw them, from the files of Twitter's APIs and of the tools that collect from them.
package tweets

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/jsonscan"
	"github.com/tweetloc/tweetloc/etl/source"
	"github.com/tweetloc/tweetloc/etl/tabular"
)

type (
	batch  = intake.Batch[table.Tweet]
	pieces = iter.Seq2[intake.Piece[table.Tweet], error]
)

// NewReader returns a reader of tweets.
func NewReader(settings intake.Settings) (intake.Reader[table.Tweet], error) {
	columns := tabular.Columns{Roles: roles, Required: []int{text}, Chosen: settings.Columns}
	options, err := settings.Options()
	decoders := &sync.Pool{New: func() any { return newDecoder(options) }}
	return intake.Reader[table.Tweet]{Noun: "tweets", Options: options, Pieces: func(ctx context.Context, file *source.File) pieces {
		if isJSON, variable := jsonscan.Detect(file.Head); isJSON {
			return jsonPieces(file, variable, decoders)
		}
		return intake.Tables(ctx, file, options, columns, created, func(t intake.Table) func([]string, *batch) error {
			return rowTaker(t, options)
		})
	}}, errors.Join(err, columns.Check())
}

func jsonPieces(file *source.File, variable string, decoders *sync.Pool) pieces {
	return func(yield func(intake.Piece[table.Tweet], error) bool) {
		if part, ok := strings.CutPrefix(variable, "window.YTD."); ok && !strings.HasPrefix(part, "tweet.") && !strings.HasPrefix(part, "tweets.") {
			yield(nil, fmt.Errorf("%w: this part of an account archive holds %s, not tweets", tabular.ErrNoTable, part))
			return
		}
		for chunk, err := range jsonscan.Chunks(file.Text, lists) {
			if !yield(func(b *batch) {
				d := decoders.Get().(*decoder)
				d.chunk(chunk, b)
				chunk.Release()
				decoders.Put(d)
			}, err) {
				return
			}
		}
	}
}

// rowTaker returns the function that makes tweets of a table's rows.
func rowTaker(t intake.Table, options intake.Options) func([]string, *batch) error {
	has := func(name string) bool { return slices.Contains(t.Header, name) }
	maker := maker{
		zone: options.Zone, calendar: t.Calendar, clockColumn: t.Binding[clock] >= 0,
		utcColumn: t.Binding[created] >= 0 && isUTCName(t.Header[t.Binding[created]]),
		unescaped: has("place_west") && has("app"), // one of our own tables
	}
	twarc := has("__twarc.version") || has("__twarc.retrieved_at")
	snscrape := has("renderedContent") || has("rawContent") || has("sourceLabel")
	// rtweet's lat_lng() fills lat and lng with the middle of the place's box.
	rtweet := has("coords_coords") && has("bbox_coords") && options.Columns["lat"] == ""
	var roles []int
	for role, column := range t.Binding {
		if column >= 0 && (!rtweet || role != lat && role != lon) {
			roles = append(roles, role)
		}
	}
	return func(cells []string, b *batch) error {
		d := draft{untrusted: snscrape, boxByAxis: rtweet}
		for _, role := range roles {
			d.values[role] = tabular.Value(cells[t.Binding[role]])
		}
		if d.values[text] = t.Cell(cells, text); twarc {
			d.values[text] = strings.ReplaceAll(d.values[text], `\n`, "\n")
		}
		d.values[app] = appName(d.values[app])
		return maker.add(&d, b)
	}
}

// isUTCName reports whether a column has the name of Twitter's own field, which is in UTC, or says that it is.
func isUTCName(name string) bool {
	key := tabular.Key(name)
	return strings.HasSuffix(key, "createdat") || strings.HasSuffix(key, "utc")
}
