package link_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/link"
)

var (
	noon     = time.Date(2024, 5, 6, 12, 0, 0, 0, time.UTC)
	downtown = geo.Point{Lat: 41.88, Lon: -87.63}
)

func minute(n int) time.Time { return noon.Add(time.Duration(n) * time.Minute) }

// scatter draws times in whole minutes, so that many pairs lie exactly on the limits.
func scatter(n int, centre geo.Point, km float64, minutes int) (reports []link.Report, crashes []link.Crash) {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	point := func() geo.Point { return centre.Moved(km*(random.Float64()-0.5), km*(random.Float64()-0.5)) }
	for range n {
		reports = append(reports, link.Report{Point: point(), Time: minute(random.IntN(minutes))})
		crashes = append(crashes, link.Crash{Point: point(), Time: minute(random.IntN(minutes))})
	}
	return reports, crashes
}

func TestJoinEqualsBruteForce(t *testing.T) {
	for _, centre := range []geo.Point{downtown, {Lat: -16.8, Lon: 180}, {Lat: 89.999, Lon: 10}, {Lat: 0.001, Lon: 0.001}} {
		for _, radius := range []float64{0.05, 1, 40} {
			reports, crashes := scatter(300, centre, 6*radius, 200)
			var want []link.Link
			for i, report := range reports {
				for j, crash := range crashes {
					if km, delay := geo.Km(report.Point, crash.Point), report.Time.Sub(crash.Time); km <= radius && delay >= -10*time.Minute && delay <= 30*time.Minute {
						want = append(want, link.Link{Report: i, Crash: j, Km: km, Delay: delay})
					}
				}
			}
			got, err := link.Join(t.Context(), reports, crashes, link.Settings{RadiusKm: radius})
			if err != nil || len(want) < 100 || !slices.Equal(got, want) {
				t.Errorf("%v km round %v: %d links (%v), brute force has %d", radius, centre, len(got), err, len(want))
			}
		}
	}
}

func TestZeroMinutesIsNotTheDefault(t *testing.T) {
	reports := []link.Report{{Point: downtown, Time: minute(-1)}, {Point: downtown, Time: noon}, {Point: downtown, Time: minute(1)}}
	links, _ := link.Join(t.Context(), reports, []link.Crash{{Point: downtown, Time: noon}}, link.Settings{MinutesBefore: new(0), MinutesAfter: new(0)})
	if len(links) != 1 || links[0].Report != 1 {
		t.Errorf("got %v, want only the tweet of the same instant", links)
	}
}

func TestEventsDoNotChainAndTakeTheSurestPoint(t *testing.T) {
	reports := []link.Report{
		{Time: noon, Point: downtown, Inferred: true, Confidence: 0.6, Probability: 0.5, Text: "crash on Main"},
		{Time: minute(1), Point: downtown.Moved(5, 0), Confidence: 1, Probability: 0.9},
		{Time: minute(2), Point: downtown, Inferred: true, Confidence: 0.6, Probability: 0.5, Text: "RT @a: Crash on Main!"},
		{Time: minute(30), Point: downtown.Moved(0.5, 0), Inferred: true, Confidence: 0.8, Probability: 0.5, Text: "two cars hit"},
		{Time: minute(60), Point: downtown, Confidence: 1, Probability: 0.7},
	}
	events := link.Group(reports, nil, link.NewCoverage(nil), link.Settings{})
	if got := fmt.Sprint(len(events), events[0].Reports, events[0].Witness, events[0].Status); got != "3 [0 2 3] 3pending" {
		t.Errorf("got %s", got)
	}
	if want := (1 - 0.5*0.5) * 0.8; math.Abs(events[0].Confidence-want) > 1e-12 {
		t.Errorf("confidence %v, want %v: a repeated text adds nothing", events[0].Confidence, want)
	}
}

func TestAnEventBeyondTheFeedsAreaIsNotUnreported(t *testing.T) {
	feed := link.NewCoverage([]link.Crash{{Time: noon, Point: downtown}, {Time: minute(600), Point: downtown}})
	for point, want := range map[geo.Point]link.Status{
		downtown.Moved(15, 0):                  link.Unmatched,
		downtown.Moved(0, 40):                  link.Pending,
		{Lat: downtown.Lon, Lon: downtown.Lat}: link.Pending,
	} {
		if got := link.Group([]link.Report{{Time: minute(100), Point: point}}, nil, feed, link.Settings{})[0].Status; got != want {
			t.Errorf("at %v: %s, want %s", point, got, want)
		}
	}
}

func TestAPointOfUnknownConfidenceIsNotTheSurest(t *testing.T) {
	reports := []link.Report{{Time: noon, Point: downtown, Inferred: true, Confidence: math.NaN()}, {Time: noon, Point: downtown, Confidence: 1}}
	if events := link.Group(reports, nil, link.Coverage{}, link.Settings{}); events[0].Witness != 1 {
		t.Errorf("got %v", events)
	}
}

func TestPeriodHasEachQuarterInAnyOrder(t *testing.T) {
	var period link.Period
	for _, minutes := range []int{0, 14, 15, 3, 29, -1, 45} {
		period.Add(time.Unix(int64(60*minutes), 0))
	}
	var starts []int64
	for start := range period.Quarters {
		starts = append(starts, start.Unix()/60)
	}
	if slices.Sort(starts); !slices.Equal(starts, []int64{-15, 0, 15, 45}) {
		t.Errorf("got %v", starts)
	}
}

func TestAnotherToolsTables(t *testing.T) {
	for name, test := range map[string]struct {
		tweets, crashes []string // ids
		probability     float64
		want            string
	}{
		"repeated tweets":  {[]string{"1", "2", "1"}, []string{"a"}, 1, "1 repeated)\nCrashes: 1 (left out: 0 with no point, 0 with no time of day)\n2 links"},
		"repeated crashes": {[]string{"1"}, []string{"a", "b", "a"}, 1, "1 repeated)\n2 links"},
		"no tweet id":      {[]string{""}, []string{"a"}, 1, "has no tweet_id"},
		"no crash id":      {[]string{"1"}, []string{""}, 1, "has no crash_id"},
		"percentages":      {[]string{"1"}, []string{"a"}, 95, "label_probability of tweet 1 is 95"},
	} {
		write := func(idColumn, timeColumn string, ids []string) string {
			n, path := len(ids), filepath.Join(t.TempDir(), "rows.parquet")
			lat, lon, _ := table.PointColumns(n, func(int) geo.Point { return downtown })
			record := table.NewRecord(lat, lon,
				table.StringColumn(idColumn, n, func(i int) string { return ids[i] }),
				table.TimeColumn(timeColumn, n, func(int) time.Time { return noon }),
				table.StringColumn(table.Label, n, func(int) string { return "crash" }),
				table.FloatColumn(table.LabelProbability, n, func(int) float64 { return test.probability }))
			if _, err := dataset.WriteFile(t.Context(), path, "foreign", dataset.Of(record)); err != nil {
				t.Fatal(err)
			}
			return path
		}
		paths := link.Paths{Tweets: write(table.TweetID, table.CreatedAt, test.tweets), Crashes: write(table.CrashID, table.OccurredAt, test.crashes)}
		if got := fmt.Sprint(link.Tables(t.Context(), paths, link.Settings{})); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
}

func TestCoverage(t *testing.T) {
	const day = 24 * 60
	var crashes []link.Crash
	for _, start := range []int{0, 40 * day} {
		for hour := range 48 {
			crashes = append(crashes, link.Crash{Time: minute(start + 60*hour)})
		}
	}
	coverage := link.NewCoverage(append(crashes, link.Crash{Time: noon.AddDate(900, 0, 0)}))
	for name, test := range map[string]struct {
		minute int
		want   bool
	}{
		"between reports":        {90, true},
		"on the first day":       {-60, true},
		"before the feed":        {-2 * day, false},
		"in a missing month":     {20 * day, false},
		"before a mistyped year": {43 * day, false},
	} {
		if coverage.Covers(minute(test.minute)) != test.want {
			t.Errorf("%s: want %v", name, test.want)
		}
	}
}

func TestEventsFollowALateFeed(t *testing.T) {
	dir := t.TempDir()
	paths := link.Paths{Tweets: filepath.Join(dir, "t"), Crashes: filepath.Join(dir, "c"), Links: filepath.Join(dir, "l"), Events: filepath.Join(dir, "e")}
	tweets := []table.Tweet{
		{ID: "first", CreatedAt: minute(5), Point: downtown},
		{ID: "unreported", CreatedAt: minute(100), Point: downtown.Moved(9, 0)},
		{ID: "late", CreatedAt: minute(305), Point: downtown},
		{ID: "retweet", CreatedAt: minute(6), Point: downtown, Retweet: true},
		{ID: "nowhere", CreatedAt: minute(7)},
		{ID: "undated", Point: downtown},
		{ID: "chat", CreatedAt: minute(8), Point: downtown},
	}
	classified := table.WithLabels(table.TweetRecord(tweets), "m", func(i int) (string, float64) {
		if tweets[i].ID == "chat" {
			return "none", 0.9
		}
		return "crash", 0.9
	})
	if _, err := dataset.WriteTable(t.Context(), paths.Tweets, dataset.Classified, dataset.Of(classified)); err != nil {
		t.Fatal(err)
	}
	crashes := []table.Crash{
		{ID: "no-point", OccurredAt: noon},
		{ID: "no-time", LocalDate: noon.Truncate(24 * time.Hour), Point: downtown},
		{ID: "far", OccurredAt: noon, Point: downtown.Moved(0.9, 0)},
		{ID: "near", OccurredAt: noon, Point: downtown},
		{ID: "filed-late", OccurredAt: minute(300), Point: downtown},
	}
	for filed, want := range map[int]string{
		4: "first matched near, unreported pending , late pending ",
		5: "first matched near, unreported unmatched , late matched filed-late",
	} {
		if _, err := dataset.WriteTable(t.Context(), paths.Crashes, dataset.Crashes, dataset.Of(table.CrashRecord(crashes[:filed]))); err != nil {
			t.Fatal(err)
		}
		summary, err := link.Tables(t.Context(), paths, link.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		if summary.IncidentTweets != (link.Counts{Used: 3, NoPoint: 1, NoTime: 1}) || summary.Crashes != (link.Counts{Used: filed - 2, NoPoint: 1, NoTime: 1}) || summary.Links != filed-2 {
			t.Errorf("%d crashes filed: %s", filed, summary)
		}
		var events []string
		for record, err := range dataset.Read(t.Context(), paths.Events) {
			if err != nil {
				t.Fatal(err)
			}
			r := table.NewReader(record)
			for i := range int(record.NumRows()) {
				events = append(events, r.Strings("event_id")(i)+" "+r.Strings("status")(i)+" "+r.Strings("crash_id")(i))
			}
		}
		if got := strings.Join(events, ", "); got != want {
			t.Errorf("%d crashes filed: %s, want %s", filed, got, want)
		}
	}
}

func BenchmarkJoinAMillionOfEach(b *testing.B) {
	reports, crashes := scatter(1_000_000, downtown, 30, 365*24*60)
	for b.Loop() {
		if _, err := link.Join(b.Context(), reports, crashes, link.Settings{}); err != nil {
			b.Fatal(err)
		}
	}
}
