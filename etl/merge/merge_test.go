package merge

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/internal/durable"
)

var noon = time.Date(2024, 5, 1, 12, 0, 0, 0, time.UTC)

func tryNight[T any](t *testing.T, kind *Kind[T], dir string, rows []T, notices ...intake.Notice) (Outcome, error) {
	m, err := Start(kind, dir, 1)
	if err != nil {
		return Outcome{}, err
	}
	defer m.Close()
	if err := m.Add(m.Pack(0, &intake.Batch[T]{Rows: rows, Withdrawn: notices})); err != nil {
		return Outcome{}, err
	}
	return m.Commit(t.Context(), nil, nil)
}

func night[T any](t *testing.T, kind *Kind[T], dir string, rows []T, notices ...intake.Notice) Outcome {
	t.Helper()
	outcome, err := tryNight(t, kind, dir, rows, notices...)
	if err != nil || outcome.New+outcome.Repeated != int64(len(rows)) {
		t.Fatalf("%d rows gave %+v, %v", len(rows), outcome, err)
	}
	return outcome
}

func held[T any](t *testing.T, kind *Kind[T], dir string) map[string]T {
	t.Helper()
	rows, err := dataset.ReadRows(t.Context(), dir, kind.rows)
	if err != nil {
		t.Fatal(err)
	}
	byID := map[string]T{}
	for _, row := range rows {
		byID[*kind.id(&row)] = row
	}
	if len(byID) < len(rows) {
		t.Fatalf("%d rows have %d ids", len(rows), len(byID))
	}
	return byID
}

// The table must end as a plain model says, whatever the order and overlap of the nights, and with sorting on the disk.
func TestNightsAgreeWithAModel(t *testing.T) {
	defer func(before int) { sortBytes = before }(sortBytes)
	tweet := func(n int) table.Tweet {
		return table.Tweet{ID: strconv.Itoa(n), UserID: strconv.Itoa(n % 9), Text: "text", CreatedAt: noon.Add(time.Duration(n) * 20 * time.Minute),
			Point: geo.Point{Lat: 1, Lon: float64(n % 90)}, Hashtags: []string{"tag"}}
	}
	for seed, budget := range []int{sortBytes, 2000} {
		sortBytes = budget
		chance, dir := rand.New(rand.NewPCG(uint64(seed), 0)), t.TempDir()
		seen, deleted, scrubbed := map[int]bool{}, map[int]bool{}, map[int]bool{}
		for range 5 {
			var rows []table.Tweet
			for range 80 {
				n := 1 + chance.IntN(200)
				rows, seen[n] = append(rows, tweet(n)), true
			}
			gone, author, last := 1+chance.IntN(200), chance.IntN(9), 1+chance.IntN(200)
			deleted[gone] = true
			for n := author; n <= last; n += 9 {
				scrubbed[n] = true
			}
			notices := []intake.Notice{{Action: intake.Delete, TweetID: strconv.Itoa(gone)}, {Action: intake.ScrubGeo, TweetID: strconv.Itoa(last), UserID: strconv.Itoa(author)}}
			night(t, Tweets, dir, rows, notices...)
			restore := durable.Inject(func(operation, path string) error {
				if strings.Contains(path, "utc_date") || strings.Contains(path, noticesName) {
					t.Errorf("the same night again does %s on %s", operation, path)
				}
				return nil
			})
			night(t, Tweets, dir, rows, notices...)
			restore()
		}
		want := map[string]table.Tweet{}
		for n := range seen {
			row := tweet(n)
			if scrubbed[n] {
				row.Point = geo.Point{}
			}
			if !deleted[n] {
				want[row.ID] = row
			}
		}
		if got := held(t, Tweets, dir); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("seed %d:\n got %v\nwant %v", seed, got, want)
		}
	}
}

func TestRetweetsGoWithTheirOriginal(t *testing.T) {
	rows := []table.Tweet{
		{ID: "20", Text: "RT", Retweet: true, Original: table.Original{ID: "10", UserID: "1"}},
		{ID: "21", Text: "RT", Retweet: true, Original: table.Original{ID: "11", UserID: "2"}},
		{ID: "22", Text: "RT", Retweet: true, Original: table.Original{ID: "12", UserID: "2"}},
	}
	for want, notice := range map[string]intake.Notice{
		"[21 22]":    {Action: intake.Delete, TweetID: "10"},
		"[20 22]":    {Action: intake.Delete, TweetID: "11", UserID: "2"},
		"[20 21 22]": {Action: intake.ScrubGeo, TweetID: "10"},
	} {
		for noticeNight := range 3 {
			dir := t.TempDir()
			for n, tonight := range [][]table.Tweet{nil, rows, nil} {
				if n == noticeNight {
					night(t, Tweets, dir, tonight, notice)
				} else {
					night(t, Tweets, dir, tonight)
				}
			}
			if got := fmt.Sprint(slices.Sorted(maps.Keys(held(t, Tweets, dir)))); got != want {
				t.Errorf("%v on night %d leaves %s", notice, noticeNight, got)
			}
		}
	}
}

func TestATweetsIDIsNotKeptAsAnAuthors(t *testing.T) {
	const id = "757545964427804672"
	dir := t.TempDir()
	night(t, Tweets, dir, []table.Tweet{{ID: id, Text: "a"}}, intake.Notice{Action: intake.Delete, TweetID: id}, intake.Notice{Action: intake.Delete, UserID: id})
	if kept, err := os.ReadFile(filepath.Join(dir, noticesName, "000000.jsonl")); err != nil || strings.Contains(string(kept), "user_id") {
		t.Errorf("the notices are %s, %v", kept, err)
	}
}

func TestCollisionsAreKeptAndCopiesCombined(t *testing.T) {
	dir := t.TempDir()
	first := table.Tweet{ID: "1", UserID: "7", CreatedAt: noon, Text: "cut… https://t.co/abcdefghij"}
	fuller := table.Tweet{ID: "1", UserID: "name", CreatedAt: noon, Text: "cut no more", Point: geo.Point{Lat: 1, Lon: 2}}
	rows := []table.Tweet{fuller, {ID: "1", UserID: "8", CreatedAt: noon, Text: "b"}, {ID: "1", UserID: "7", CreatedAt: noon.AddDate(0, 0, 9), Text: "c"}}
	night(t, Tweets, dir, []table.Tweet{first})
	if got := night(t, Tweets, dir, rows); got.New != 2 || got.Collisions != 2 || got.Updated != 1 || len(got.Days) != 2 {
		t.Errorf("got %+v", got)
	}
	if got := night(t, Tweets, dir, append(rows, first)); got.New != 0 || len(got.Days) != 0 {
		t.Errorf("again: got %+v", got)
	}
	if got := held(t, Tweets, dir); len(got) != 3 || got["1"].Text != fuller.Text || got["1"].UserID != "7" || got["1"].Point != fuller.Point {
		t.Errorf("got %v", got)
	}
	if night(t, Tweets, dir, nil, intake.Notice{Action: intake.Delete, TweetID: "1"}); len(held(t, Tweets, dir)) > 0 {
		t.Error("a delete notice left rows with its id")
	}
}

func TestCrashVersions(t *testing.T) {
	dir := t.TempDir()
	report := func(source string, days int, lat float64) []table.Crash {
		when := noon.AddDate(0, 0, days)
		return []table.Crash{{ID: "1", Source: source, OccurredAt: when, LocalDate: when.Truncate(24 * time.Hour), Point: geo.Point{Lat: lat, Lon: 1}}}
	}
	for i, step := range []struct {
		rows      []table.Crash
		new, days int
	}{
		{report("chicago", 0, 1), 1, 1},
		{report("chicago", 5, 2), 0, 2}, // a correction
		{report("chicago", 0, 1), 0, 0}, // the old export again
		{report("table-a", 0, 1), 1, 1}, // another source
		{report("table-a", 1, 1), 0, 2},
		{report("table-a", 0, 1), 0, 0},    // its old export again
		{report("table-a", 30, 1.1), 1, 1}, // the next month's first row
	} {
		if got := night(t, Crashes, dir, slices.Repeat(step.rows, 2)); got.New != int64(step.new) || len(got.Days) != step.days {
			t.Errorf("step %d: got %+v", i, got)
		}
	}
	if got := held(t, Crashes, dir); len(got) != 3 || got["1"].Point.Lat != 2 {
		t.Errorf("got %v", got)
	}
}

func TestAFailureAtAnyStepLeavesNoIDTwice(t *testing.T) {
	at := func(id string, days int) table.Crash {
		return table.Crash{ID: id, OccurredAt: noon.AddDate(0, 0, days)}
	}
	swapped := []table.Crash{at("a", 1), at("b", 0)}
	for allowed := 0; ; allowed++ {
		dir := t.TempDir()
		night(t, Crashes, dir, []table.Crash{at("a", 0), at("b", 1), at("c", 1)})
		var steps atomic.Int64
		restore := durable.Inject(func(string, string) error {
			if steps.Add(1) > int64(allowed) {
				return errors.New("the disk failed")
			}
			return nil
		})
		_, err := tryNight(t, Crashes, dir, swapped)
		restore()
		held(t, Crashes, dir)
		night(t, Crashes, dir, swapped)
		if got := held(t, Crashes, dir); len(got) != 3 || !got["b"].OccurredAt.Equal(noon) || got["a"].OccurredAt.Equal(noon) {
			t.Fatalf("after a failure at step %d: got %v", allowed, got)
		}
		if err == nil {
			return
		}
	}
}

func TestLargeDaysAreCutIntoPartsWithPointsApart(t *testing.T) {
	dir, rows := t.TempDir(), make([]table.Tweet, partRows+10)
	for i := range rows {
		if rows[i] = (table.Tweet{ID: "t" + strconv.Itoa(i), CreatedAt: noon.Add(time.Duration(i) * time.Millisecond)}); i%100 == 0 {
			rows[i].Point = geo.Point{Lat: 1, Lon: 1}
		}
	}
	night(t, Tweets, dir, rows[:partRows+5])
	night(t, Tweets, dir, rows[partRows+5:])
	groups := map[string][]int{}
	parts, _ := dataset.Parts(dir)
	for _, part := range parts {
		for record, err := range part.Records(t.Context(), table.Lat) {
			if err != nil {
				t.Fatal(err)
			}
			groups[part.Name] = append(groups[part.Name], int(record.NumRows()), record.Column(0).NullN())
		}
	}
	got := slices.SortedFunc(maps.Values(groups), slices.Compare)
	if want := [][]int{{10, 10}, {64880, 64880, 656, 0}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("rows and null points of each row group: got %v, want %v", got, want)
	}
}

func TestKeySetNeverForgets(t *testing.T) {
	var set keySet
	for n := range uint64(3 << 20) {
		set.add(1 + 3*n)
	}
	if set.seal(); len(set.keys) > 2<<20 || !set.has("1") || !set.has("3000001") || set.has("99999999") {
		t.Errorf("%d keys with a shift of %d", len(set.keys), set.shift)
	}
}
