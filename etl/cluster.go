package etl

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/merge"
	"github.com/tweetloc/tweetloc/etl/tweets"
)

// NewTweetsSummary returns a summary with no counts yet, for an ingest that a cluster does.
func NewTweetsSummary() *Summary { return &Summary{noun: "tweets"} }

// DealTweets reads the dump that comes at the given place among a cluster's inputs, and gives its tweets and notices to the dealer.
// If it is unreadable, the summary lists it under that number, and what was dealt must not be used.
func DealTweets(ctx context.Context, path string, number int, settings intake.Settings, dealer *merge.Dealer) (*Summary, error) {
	settings.Unattended = true
	reader, err := tweets.NewReader(settings)
	if err != nil {
		return nil, err
	}
	summary := NewTweetsSummary()
	pack := func(batch *intake.Batch[table.Tweet]) merge.Packed { return dealer.Pack(number, batch) }
	if summary.Report, err = intake.Run(ctx, reader, []string{path}, pack, dealer.Add); err != nil {
		summary.Report = intake.Report{Unreadable: []intake.Unreadable{{Path: strconv.Itoa(number), Reason: err.Error()}}}
	}
	return summary, errors.Join(dealer.Flush(), context.Cause(ctx))
}

// DealMisread deals a dump's rows as earlier settings read them, so that they make way. What those could not read, they did not give.
func DealMisread(ctx context.Context, path string, earlier intake.Settings, dealer *merge.Dealer) error {
	if reader, err := tweets.NewReader(earlier); err == nil {
		_, _ = intake.Run(ctx, reader, []string{path}, dealer.PackOld, dealer.Add)
	}
	return errors.Join(dealer.Flush(), context.Cause(ctx))
}

// SettleTweets is merge.Settle, but lists a dump that proves unreadable as DealTweets does.
func SettleTweets(ctx context.Context, parcels io.Reader, w io.Writer, share, shares int, scratch string) (summary *Summary, err error) {
	summary = NewTweetsSummary()
	summary.Outcome, err = merge.Settle(ctx, parcels, w, share, shares, scratch)
	if bad, is := errors.AsType[intake.Unreadable](err); is {
		bad.Reason = "standard input" + strings.TrimPrefix(bad.Reason, bad.Path)
		summary.Unreadable, err = []intake.Unreadable{bad}, nil
	}
	return summary, err
}
