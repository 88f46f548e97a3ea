package job_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/job"
	"github.com/tweetloc/tweetloc/models/manifest"
)

func TestThirtyNights(t *testing.T) {
	const (
		quiet, poisoned, lateReport, deleted, rolledBack, thin = 6, 10, 15, 19, 20, 26
		secret                                                 = "zanzibarquux"
	)
	// With this margin no verdict turns on a model's luck: only the poisoned night's candidate can fail.
	s := newSite(t, sample.Settings{Tweets: 30 * 1100, Days: 30, Geotagged: 0.4}, "[models]\nhistory_days = 2\nkeep = 3\nmargin = 1\n")
	var crashes []table.Crash
	var withheld table.Crash
	var doomed table.Tweet
	var before []table.Located
	tweets := 0
	for night := range 30 {
		rows, reports := s.day(night), s.city.CrashesOn(night)
		switch night {
		case quiet:
			rows = nil
		case poisoned:
			for i := range rows {
				if rows[i].Point.Valid() {
					rows[i].Point, rows[i].Place = rows[i].Point.Moved(40, 0), table.Place{}
				}
			}
		case lateReport - 2:
			withheld, reports = s.withholdWitnessed(night, rows, reports)
		case lateReport:
			reports = append(reports, withheld)
		case deleted - 2:
			i := slices.IndexFunc(rows, func(t table.Tweet) bool { return t.Point.Valid() && t.Point != sample.Centre })
			rows[i].Text += " " + secret
			doomed = rows[i]
		case deleted:
			if !s.anyFileHolds(secret) {
				t.Fatal("the word to be deleted cannot be found beforehand")
			}
			s.write("dumps/deletes.jsonl", fmt.Sprintf(`{"delete":{"status":{"id_str":%q,"user_id_str":%q}}}`+"\n", doomed.ID, doomed.UserID))
			tweets--
		case thin:
			rows = rows[:150]
		}
		s.writeDump(night, rows)
		crashes, tweets = append(crashes, reports...), tweets+len(rows)
		check(t, sample.WriteCrashes(s.path("crashes.csv"), crashes))
		if night == rolledBack {
			s.rollBackPastDelete(secret)
		}
		record := s.run(job.Options{})

		for flag, want := range map[job.Flag]bool{job.NoNewInput: night == quiet, job.Volume: night == thin, job.PointShare: false, job.BadRecords: false} {
			if flagged(record, flag) != want {
				t.Errorf("night %d: %s is flagged: %t", night, flag, !want)
			}
		}
		verdict, _ := summaryOf(record, "train locator").(job.Verdict)
		if want := night != quiet && night != poisoned && night != thin; verdict.Promoted != want {
			t.Errorf("night %d: %v", night, verdict)
		}
		if night == poisoned+1 && s.live(manifest.Locator).From.Before(sample.Start.AddDate(0, 0, night)) {
			t.Error("the next model was trained on the poisoned day")
		}
		if night != poisoned && verdict.Suspect {
			t.Errorf("night %d is suspect", night)
		}
		if night == poisoned && !flagged(record, job.Rejected) {
			t.Errorf("the poisoned night: %v", verdict)
		}
		if located, _ := summaryOf(record, "locate").(job.LocateSummary); located.Tweets > int64(len(rows)+50) {
			t.Errorf("night %d brought %d tweets, and %d were located", night, len(rows), located.Tweets)
		}
		if night >= lateReport-2 && night <= lateReport {
			links := must(dataset.ReadRows(t.Context(), s.path("out/links"), table.Links))
			if linked := slices.ContainsFunc(links, func(l table.Link) bool { return l.CrashID == withheld.ID }); linked != (night == lateReport) {
				t.Errorf("night %d: the late report is linked: %t", night, linked)
			}
		}
		if night == deleted-1 {
			before = s.located()
		}
		if night == deleted && s.anyFileHolds(secret) {
			t.Error("the deleted tweet's word is still stored")
		}
	}

	after := s.located()
	before = slices.DeleteFunc(before, func(row table.Located) bool { return row.ID == doomed.ID })
	if len(after) != tweets || describe(after[:len(before)]) != describe(before) {
		t.Errorf("%d rows for %d tweets, or earlier answers changed", len(after), tweets)
	}
	if folders := must(filepath.Glob(s.path("out/models/versions/locator-????"))); len(folders) != 3 {
		t.Errorf("kept %v", folders)
	}
	if live := s.live(manifest.Locator); live.From.Before(sample.Start.AddDate(0, 0, 24)) {
		t.Errorf("the live model reaches back to %v", live.From)
	}
	if records := must(os.ReadDir(s.path("out/runs"))); len(records) != 30 {
		t.Errorf("%d records", len(records))
	}
}

// withholdWitnessed takes out the report of a crash that a tweet with its own point speaks of.
// That tweet gets a text which the classifier was taught, so it is sure to be found.
func (s *site) withholdWitnessed(day int, rows []table.Tweet, reports []table.Crash) (table.Crash, []table.Crash) {
	for tweet := range s.city.Day(day) {
		if at := slices.IndexFunc(reports, func(c table.Crash) bool { return c.ID == tweet.CrashID }); at >= 0 && tweet.Point.Valid() {
			taught := s.city.Labels(300)
			witness := &rows[slices.IndexFunc(rows, func(t table.Tweet) bool { return t.ID == tweet.ID })]
			witness.Text = taught[slices.IndexFunc(taught, func(l table.Labelled) bool { return l.Label == "crash" })].Text
			return reports[at], slices.Delete(slices.Clone(reports), at, at+1)
		}
	}
	s.t.Fatalf("no crash of day %d has a geotagged witness", day)
	return table.Crash{}, nil
}

func (s *site) rollBackPastDelete(secret string) {
	versions := must(job.List(s.config())).Versions
	at := slices.IndexFunc(versions, func(v job.Listed) bool { return v.Retired })
	if at < 0 {
		s.t.Fatal("no version was retired by the delete")
	}
	retired := versions[at]
	must(job.Rollback(s.t.Context(), s.config(), manifest.Locator, retired.Number))
	live := s.live(manifest.Locator)
	if live.Number != retired.Number || live.Examples != retired.Examples-1 || s.anyFileHolds(secret) {
		s.t.Errorf("rolled back from %+v to %+v", *retired.Version, *live)
	}
	if published := must(manifest.Open(s.path("out/models/locator"), manifest.Locator)); published.ID != live.ModelID {
		s.t.Errorf("model %s is published, and %s live", published.ID, live.ModelID)
	}
}

// anyFileHolds looks for a word in all the output, with Parquet files decoded.
func (s *site) anyFileHolds(word string) bool {
	return slices.ContainsFunc(s.files(), func(name string) bool {
		if path := s.path("out", name); !strings.HasSuffix(name, ".parquet") {
			return bytes.Contains(must(os.ReadFile(path)), []byte(word))
		}
		for record, err := range dataset.Read(s.t.Context(), s.path("out", name)) {
			for _, column := range must(record, err).Columns() {
				if arrow.IsBaseBinary(column.DataType().ID()) && column.Len() > 0 && bytes.Contains(column.Data().Buffers()[2].Bytes(), []byte(word)) {
					return true
				}
			}
		}
		return false
	})
}
