package job_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/job"
)

func testMendedSettings(t *testing.T, s *site) {
	const crash = "2024-06-01 22:00:07,41,-87\n"
	check(t, os.Remove(s.path("dumps/00.jsonl"))) // its rows must stay
	check(t, os.RemoveAll(s.path("out/crashes")))
	s.write("dumps/table.jsonl", "id,date,text\n7,2024-06-01 22:00:07,mended\n,2024-06-01 22:00:07,mended\n")
	s.write("crashes.csv", "date,lat,lon\n"+crash+crash)
	for _, step := range []struct{ zone, more string }{
		{"America/Chicago", ""}, {"UTC", "source = 'police'\n"}, {"Asia/Tokyo", "columns = { time = 'slip' }\n"}, {"America/Chicago", ""},
	} {
		zone := "timezone = '" + step.zone + "'\n"
		s.write("job.toml", quickConfig+"[ingest.tweets]\n"+zone+"[ingest.crashes]\n"+zone+step.more)
		if _, err := job.Run(t.Context(), s.config(), job.Options{}); strings.Contains(step.more, "slip") && err != nil {
			continue
		} else if err != nil {
			t.Fatal(err)
		}
		want := time.Date(2024, 6, 1, 22, 0, 7, 0, must(time.LoadLocation(step.zone)))
		rows := s.located()
		mended := slices.DeleteFunc(slices.Clone(rows), func(row table.Located) bool { return row.Text != "mended" || !row.CreatedAt.Equal(want) })
		crashes := must(dataset.ReadRows(t.Context(), s.path("out/crashes"), table.Crashes))
		if len(rows) != 1502 || len(mended) != 2 || len(crashes) != 1 || !crashes[0].OccurredAt.Equal(want) {
			t.Errorf("with %v: %d tweets, %d of them mended, and the crashes %v", step, len(rows), len(mended), crashes)
		}
	}
}

func testAwaitedCrashes(t *testing.T, s *site) {
	s.write("job.toml", strings.Replace(quickConfig, "crashes.csv", "reports", 1))
	check(t, errors.Join(os.RemoveAll(s.path("out")), os.Mkdir(s.path("reports"), 0o777)))
	if record := s.run(job.Options{}); !flagged(record, job.NoFiles) || len(s.located()) != 1500 {
		t.Errorf("got %v", record)
	}
	check(t, os.Rename(s.path("crashes.csv"), s.path("reports/first.csv")))
	if got := due(s.run(job.Options{})); got != "ingest crashes, link, report" {
		t.Errorf("with the first reports, ran %q", got)
	}
}

func testUnlinkableCrashes(t *testing.T, s *site) {
	for _, crashes := range []string{"date,x,y\n2024-05-06 10:30,1176000,1900000\n", "date,lat,lon\n2024-05-06,41,-87\n"} {
		s.write("crashes.csv", crashes)
		if record := s.run(job.Options{}); !flagged(record, job.Unlinked) {
			t.Errorf("%q gave %v", crashes, record)
		}
	}
}

func testFutureTweets(t *testing.T, s *site) {
	check(t, os.RemoveAll(s.path("out")))
	s.write("dumps/00.jsonl", `{"id":1,"created_at":"2099-01-01T10:00:07Z","text":"a","lat":41,"lon":-87}`)
	if _, err := job.Run(t.Context(), s.config(), job.Options{}); err == nil || !strings.Contains(err.Error(), "in the future, from 2099-01-01") {
		t.Errorf("got %v", err)
	}
}
