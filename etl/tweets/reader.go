// Package tweets reads tweets, and the notices that withdraw them, from the files of Twitter's APIs and of the tools that collect from them.
package tweets

import (
	"context"
	"errors"
	"fmt"
	"iter"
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
		return intake.Tables(ctx, file, options, columns, created, clock, func(t intake.Table) func([]string, *batch) error {
			return newRowReader(t, options).take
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
