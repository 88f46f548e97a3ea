// Package etl turns raw dumps into tables. Its functions are the whole way from files to a table;
// its sub-packages are the steps.
package etl

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"

	"github.com/tweetloc/tweetloc/etl/crashes"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/merge"
	"github.com/tweetloc/tweetloc/etl/source"
	"github.com/tweetloc/tweetloc/etl/tweets"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/internal/progress"
)

// filesAtOnce lets the decompression of several files, each of which needs a core to itself, run side by side.
const filesAtOnce = 4

// IngestTweets adds the tweets in the given files, folders and globs to the table in dir, and applies their notices.
// The input "-" is standard input. On an error the table stays as it was.
func IngestTweets(ctx context.Context, inputs []string, dir string, settings intake.Settings) (*Summary, error) {
	return ingest(ctx, tweets.NewReader, merge.Tweets, inputs, dir, settings)
}

// IngestCrashes is IngestTweets for crash reports. A report replaces an earlier one with its id and source.
func IngestCrashes(ctx context.Context, inputs []string, dir string, settings intake.Settings) (*Summary, error) {
	return ingest(ctx, crashes.NewReader, merge.Crashes, inputs, dir, settings)
}

// readers read the inputs as they are to be taken now, and as they were before.
type readers[T any] struct {
	intake.Reader[T]
	earlier []intake.Reader[T]
}

func ingest[T any](ctx context.Context, newReader func(intake.Settings) (intake.Reader[T], error), kind *merge.Kind[T],
	inputs []string, dir string, settings intake.Settings,
) (_ *Summary, err error) {
	var reader readers[T]
	if reader.Reader, err = newReader(settings); err != nil {
		return nil, err
	}
	for _, earlier := range settings.Earlier {
		if old, err := newReader(earlier); err == nil { // else they gave no rows
			reader.earlier = append(reader.earlier, old)
		}
	}
	paths, err := source.Expand(inputs)
	if err != nil {
		return nil, err
	}
	// A file may prove unreadable only at its end, when its rows are among the others', so those are read again without it.
	var left []intake.Unreadable
	for {
		summary, err := ingestAll(ctx, reader, kind, paths, dir)
		if bad, is := errors.AsType[intake.Unreadable](err); is && reader.Options.Unattended {
			summary = &Summary{Unreadable: []intake.Unreadable{bad}}
		} else if err != nil {
			return nil, err
		}
		if len(summary.Unreadable) == 0 {
			summary.Unreadable = left
			return summary, nil
		}
		left = append(left, summary.Unreadable...)
		paths = slices.DeleteFunc(paths, func(path string) bool {
			return slices.ContainsFunc(summary.Unreadable, func(u intake.Unreadable) bool { return u.Path == path })
		})
	}
}

// ingestAll changes nothing if its summary lists an unreadable file.
func ingestAll[T any](ctx context.Context, reader readers[T], kind *merge.Kind[T], paths []string, dir string) (_ *Summary, err error) {
	m, err := merge.Start(kind, dir, len(paths))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	summary := &Summary{noun: reader.Noun, Table: dir}
	if summary.Report, err = readInto(ctx, m, reader, paths); err != nil || len(summary.Unreadable) > 0 {
		return summary, err
	}
	defer progress.Start(ctx, "merging "+reader.Noun, 0).Done()
	if summary.Outcome, err = m.Commit(ctx, paths, summary.Problems); err != nil {
		return nil, err
	}
	summary.Problems = summary.Problems[:min(len(summary.Problems), summaryProblems)]
	return summary, nil
}

func readInto[T any](ctx context.Context, m *merge.Merge[T], reader readers[T], paths []string) (total intake.Report, err error) {
	defer showProgress(ctx, &reader.Reader, paths).Done()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	lanes := make(chan struct{}, filesAtOnce)
	numbers := func(yield func(int, error) bool) {
		for number := 0; number < len(paths) && yield(number, nil); {
			number++
		}
	}
	for report, err := range parallel.Ordered(ctx, numbers, func(number int) (intake.Report, error) {
		lanes <- struct{}{}
		defer func() { <-lanes }()
		pack := func(batch *intake.Batch[T]) merge.Packed { return m.Pack(number, batch) }
		var ownFault error
		add := func(packed merge.Packed) error {
			ownFault = cmp.Or(ownFault, m.Add(packed))
			return ownFault
		}
		for _, old := range reader.earlier {
			_, _ = intake.Run(ctx, old, paths[number:number+1], m.PackOld, add) // what they could not read, they did not give
		}
		report, err := intake.Run(ctx, reader.Reader, paths[number:number+1], pack, add)
		err = cmp.Or(ownFault, err)
		if err != nil && reader.Options.Unattended && ownFault == nil && ctx.Err() == nil {
			return intake.Report{Unreadable: []intake.Unreadable{{Path: paths[number], Reason: err.Error()}}}, nil
		}
		return report, err
	}) {
		if err != nil {
			cancel() // the loop's end waits for the other files
			return total, err
		}
		total.Add(report)
	}
	return total, nil
}

func showProgress[T any](ctx context.Context, reader *intake.Reader[T], paths []string) *progress.Task {
	var size int64
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			size += info.Size()
		}
	}
	task := progress.Start(ctx, "reading "+reader.Noun, size)
	reader.Progress = task.Add
	return task
}
