package job

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sort"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/zeebo/xxh3"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/manifest"
)

const day = 24 * time.Hour

func (j *job) selectGeotagged() stage {
	return j.selection("select geotagged", "ingest tweets", &mirror{from: dataset.Tweets, to: geotaggedTable, settings: "own point"},
		func(record arrow.RecordBatch) (arrow.RecordBatch, error) {
			tweets, err := dataset.Geotagged(record)
			return table.TweetRecord(tweets), err
		})
}

// history lists the geotagged parts that training may use, and those that it or any kept locator draws on.
//
// The window counts days that have geotagged tweets, so one tweet with a wrong date cannot move it.
// Undated tweets are always in it, and those dated in the future never.
func (j *job) history(ctx context.Context) (windowStart time.Time, parts []hashedPart, err error) {
	if parts, err = j.parts(ctx, geotaggedTable); err != nil {
		return windowStart, nil, err
	}
	parts = slices.DeleteFunc(parts, func(p hashedPart) bool { return p.Day.After(time.Now().Add(day)) })
	days := slices.CompactFunc(slices.Clone(parts), func(a, b hashedPart) bool { return a.Day.Equal(b.Day) })
	if extra := len(days) - j.config.Models.HistoryDays; extra > 0 {
		windowStart = days[extra].Day
	}
	return windowStart, slices.DeleteFunc(parts, func(p hashedPart) bool {
		drawsOn := func(v *Version) bool { return !p.Day.Before(v.From.Truncate(day)) && !p.Day.After(v.Through) }
		return !inWindow(p.Day, windowStart) && !slices.ContainsFunc(j.lineage(manifest.Locator).Versions, drawsOn)
	}), nil
}

func inWindow(t, start time.Time) bool { return t.IsZero() || !t.Before(start) }

// readHistory returns the tweets of the history's parts in order of time, the undated first.
func (j *job) readHistory(ctx context.Context) (windowStart time.Time, tweets []table.Tweet, err error) {
	windowStart, parts, err := j.history(ctx)
	if err != nil {
		return windowStart, nil, err
	}
	for _, part := range parts {
		rows, err := dataset.ReadRows(ctx, part.Path, table.Tweets)
		if err != nil {
			return windowStart, nil, err
		}
		tweets = append(tweets, rows...)
	}
	slices.SortFunc(tweets, func(a, b table.Tweet) int { return cmp.Or(a.CreatedAt.Compare(b.CreatedAt), cmp.Compare(a.ID, b.ID)) })
	return windowStart, tweets, nil
}

// tweetHash covers the point too, so a version that drew on a point which was withdrawn or corrected is retired.
func tweetHash(t table.Tweet) uint64 { return xxh3.Hash(fmt.Append(nil, t.ID, " ", t.Point)) }

// holdBack splits tweets in order of time. The newer side has at most a tenth of them and half of those after
// the given time, so that the candidate learns from the new ones too. It is strictly newer than the older side.
func holdBack(tweets []table.Tweet, after time.Time) (older, newer []table.Tweet) {
	firstAfter := func(t time.Time) int {
		return sort.Search(len(tweets), func(i int) bool { return tweets[i].CreatedAt.After(t) })
	}
	n := min((len(tweets)-firstAfter(after))/2, max(len(tweets)/10, 2*leastJudged), mostJudged)
	if n == 0 {
		return tweets, nil
	}
	cut := firstAfter(tweets[len(tweets)-n-1].CreatedAt)
	return tweets[:cut:cut], tweets[cut:]
}

// withoutStrays leaves out the newest few tweets if they lie days ahead of the rest. A model that held one
// with a wrong date could not be replaced until that date, since a candidate is judged on newer tweets.
func withoutStrays(tweets []table.Tweet) []table.Tweet {
	const longestGap = 2 * day
	for i := len(tweets) - min(len(tweets)/100, leastJudged); i < len(tweets); i++ {
		if tweets[i].CreatedAt.Sub(tweets[i-1].CreatedAt) > longestGap {
			return tweets[:i]
		}
	}
	return tweets
}

// span is the time after one instant and up to another.
type span struct {
	After   time.Time `json:"after"`
	Through time.Time `json:"through"`
}

// trusted returns the tweets of the window that are neither strays nor in quarantine. --promote releases those newer than the live model.
func (j *job) trusted(tweets []table.Tweet, windowStart time.Time) []table.Tweet {
	if live := j.live(manifest.Locator); live != nil && j.options.Promote {
		j.state.Quarantine = slices.DeleteFunc(j.state.Quarantine, func(s span) bool { return s.Through.After(live.Through) })
	}
	return slices.DeleteFunc(slices.Clone(withoutStrays(tweets)), func(t table.Tweet) bool {
		holds := func(s span) bool { return t.CreatedAt.After(s.After) && !t.CreatedAt.After(s.Through) }
		return !inWindow(t.CreatedAt, windowStart) || slices.ContainsFunc(j.state.Quarantine, holds)
	})
}
