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
	decoders := &decoders{options: options}
	return intake.Reader[table.Tweet]{Noun: "tweets", Options: options, Pieces: func(ctx context.Context, file *source.File) pieces {
		if isJSON, variable := jsonscan.Detect(file.Head); isJSON {
			return decoders.pieces(ctx, file, variable)
		}
		return intake.Tables(ctx, file, options, columns, created, clock, func(t intake.Table) func([]string, *batch) error {
			return newRowReader(t, options).take
		})
	}}, errors.Join(err, columns.Check())
}

// decoders share out the decoding of all of a reader's JSON files.
type decoders struct {
	options intake.Options
	idle    sync.Pool
	large   sync.Mutex // lets one large chunk be read ahead and decoded at a time, which bounds memory
}

func (ds *decoders) pieces(ctx context.Context, file *source.File, variable string) pieces {
	return func(yield func(intake.Piece[table.Tweet], error) bool) {
		if part, ok := strings.CutPrefix(variable, "window.YTD."); ok && !strings.HasPrefix(part, "tweet.") && !strings.HasPrefix(part, "tweets.") {
			yield(nil, fmt.Errorf("%w: this part of an account archive holds %s, not tweets", tabular.ErrNoTable, part))
			return
		}
		for chunk, err := range jsonscan.Chunks(file.Text, lists) {
			if err == nil && chunk.Large() {
				if !ds.alone(ctx, chunk, yield) {
					return
				}
			} else if !yield(func(b *batch) { ds.decode(chunk, b) }, err) {
				return
			}
		}
	}
}

func (ds *decoders) decode(chunk *jsonscan.Chunk, b *batch) {
	d, _ := ds.idle.Get().(*decoder)
	if d == nil {
		d = newDecoder(ds.options)
	}
	if d.chunk(chunk, b); !chunk.Large() { // else it has grown too much to keep
		ds.idle.Put(d)
	}
	chunk.Release()
}

// alone yields a chunk's piece and waits for it to be done.
func (ds *decoders) alone(ctx context.Context, chunk *jsonscan.Chunk, yield func(intake.Piece[table.Tweet], error) bool) bool {
	ds.large.Lock()
	defer ds.large.Unlock()
	waiting, done := context.WithCancel(ctx)
	defer done()
	more := yield(func(b *batch) { ds.decode(chunk, b); done() }, nil)
	if more {
		<-waiting.Done()
	}
	return more
}
