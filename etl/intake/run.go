package intake

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"sync"

	"github.com/tweetloc/tweetloc/etl/source"
	"github.com/tweetloc/tweetloc/etl/tabular"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

// Piece parses a part of a file into a batch. The pieces of a file run at the same time.
type Piece[T any] func(*Batch[T])

// Reader reads one kind of row.
type Reader[T any] struct {
	Noun    string // what the rows are, in the plural
	Options Options
	Pieces  func(context.Context, *source.File) iter.Seq2[Piece[T], error]
	// Progress, if set, is told of the bytes read from the disk.
	Progress func(bytes int64)
}

// step is a piece of a file, the end of a file, or the end of a path.
type step[T, Out any] struct {
	file             *source.File // nil at the end of a path
	path             string
	number, sequence int      // of the file, and of the piece
	piece            Piece[T] // nil at the end of a file
	noTable          error    // why an archive's member has no pieces

	batch *Batch[T]
	out   Out
}

// keptRows is the size of the largest batch whose memory is worth keeping for the next.
const keptRows = 32 << 10

var errStopped = errors.New("stopped")

// Run reads files. Each batch goes through prepare on any core, and the results go to consume in the files' order.
// It fails if a file yields nothing, is cut short, or has too many bad records.
func Run[T, Out any](ctx context.Context, r Reader[T], paths []string, prepare func(*Batch[T]) Out, consume func(Out) error) (Report, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	batches := sync.Pool{New: func() any { return new(Batch[T]) }}
	work := func(s step[T, Out]) (step[T, Out], error) {
		if s.piece != nil {
			s.batch = batches.Get().(*Batch[T])
			*s.batch = Batch[T]{Rows: s.batch.Rows[:0], texts: s.batch.texts[:0], lists: s.batch.lists[:0], File: s.number, Piece: s.sequence}
			s.piece(s.batch)
			s.out = prepare(s.batch)
		}
		return s, nil
	}
	verdicts := judge{noun: r.Noun, maxBad: r.Options.maxBad, allowEmpty: r.Options.Unattended}
	for s, err := range parallel.Ordered(ctx, steps[T, Out](ctx, r, paths), work) {
		switch {
		case err != nil:
		case s.file == nil:
			err = verdicts.endPath(s.path)
		case s.piece == nil:
			err = verdicts.endFile(s.file, s.noTable)
		case s.batch.fatal != nil:
			err = fmt.Errorf("%s: %w", s.file.Name, s.batch.fatal)
		default:
			if err = verdicts.count(s.file, s.batch.Counts, s.batch.problems, s.batch.foreign, s.batch.torn); err == nil {
				err = consume(s.out)
			}
			if cap(s.batch.Rows) <= keptRows {
				batches.Put(s.batch)
			}
		}
		if err != nil {
			return verdicts.total, err
		}
	}
	return verdicts.total, nil
}

func steps[T, Out any](ctx context.Context, r Reader[T], paths []string) iter.Seq2[step[T, Out], error] {
	return func(yield func(step[T, Out], error) bool) {
		number, sequence := 0, 0
		walker := source.Walker{Encoding: r.Options.encoding, Progress: r.Progress, Visit: func(file *source.File) error {
			end := step[T, Out]{file: file}
			for piece, err := range r.Pieces(ctx, file) {
				if file.Member && errors.Is(err, tabular.ErrNoTable) || errors.Is(err, tabular.ErrEmpty) {
					end.noTable = err
					break
				} else if err != nil {
					return err
				}
				if sequence++; !yield(step[T, Out]{file: file, number: number, sequence: sequence, piece: piece}, nil) {
					return errStopped
				}
			}
			if number++; !yield(end, nil) {
				return errStopped
			}
			return nil
		}}
		for _, path := range paths {
			err := walker.Walk(ctx, path)
			if errors.Is(err, errStopped) || !yield(step[T, Out]{path: path}, err) || err != nil {
				return
			}
		}
	}
}
