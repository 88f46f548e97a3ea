package etl

import (
	"context"
	"errors"
	"io"
	"os"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/etl/merge"
)

// NewTweetsSummary returns a summary with no counts yet, for an ingest that a cluster does.
func NewTweetsSummary() *Summary { return &Summary{noun: "tweets"} }

// SettleTweets removes the repeats from a stream like that of StreamTweets, and applies its notices.
// It does a cluster's share of an ingest, as merge.Share describes.
func SettleTweets(ctx context.Context, r io.Reader, w io.Writer) (_ merge.Outcome, err error) {
	scratch, err := os.MkdirTemp("", "tweetloc-")
	if err != nil {
		return merge.Outcome{}, err
	}
	defer os.RemoveAll(scratch)
	share, err := merge.StartShare(scratch)
	if err != nil {
		return merge.Outcome{}, err
	}
	defer func() { err = errors.Join(err, share.Close()) }()
	_, err = dataset.WriteStream(w, share.Settle(ctx, dataset.ReadStream(r)))
	return share.Outcome(), err
}

// StoreTweets writes a stream of tweets and notices as the new table dir, laid out as IngestTweets would.
func StoreTweets(ctx context.Context, r io.Reader, dir string) (_ merge.Outcome, err error) {
	share, err := merge.StartShare(dir)
	if err != nil {
		return merge.Outcome{}, err
	}
	defer func() { err = errors.Join(err, share.Close()) }()
	for record, err := range dataset.ReadStream(r) {
		if err == nil {
			_, err = share.Take(record)
		}
		if err != nil {
			return merge.Outcome{}, err
		}
	}
	return share.Commit(ctx, nil, nil)
}
