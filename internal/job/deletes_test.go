package job_test

import (
	"errors"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/job"
	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/training/locators"
)

func (s *site) delete(tweets ...table.Tweet) {
	var notices strings.Builder
	for _, tweet := range tweets {
		notices.WriteString(`{"delete":{"status":{"id_str":"` + tweet.ID + `"}}}` + "\n")
	}
	s.write("dumps/deletes.jsonl", notices.String())
}

func testScrub(t *testing.T, s *site) {
	rows, before := s.day(0), s.live(manifest.Locator)
	scrubbed := rows[slices.IndexFunc(rows, func(t table.Tweet) bool { return t.Point.Valid() && t.Point != sample.Centre })]
	s.write("dumps/scrub.jsonl", `{"scrub_geo":{"user_id_str":"`+scrubbed.UserID+`","up_to_status_id_str":"`+scrubbed.ID+`"}}`+"\n")
	s.run(job.Options{})
	if slices.ContainsFunc(s.located(), func(row table.Located) bool { return row.ID == scrubbed.ID && row.Source == table.SourceGPS }) {
		t.Error("the point is still in the located table")
	}
	if after := s.live(manifest.Locator); after.Examples != before.Examples-1 || after.ModelID == before.ModelID {
		t.Errorf("the live model went from %+v to %+v", before, after)
	}
}

func testOnlyDeletes(t *testing.T, s *site) {
	rows, before := s.day(0), s.located()
	if !slices.ContainsFunc(rows, func(t table.Tweet) bool { return t.Point == sample.Centre }) {
		t.Fatal("no tweet has a point that the locator sets aside")
	}
	gone := rows[slices.IndexFunc(rows, func(t table.Tweet) bool { return t.Retweet })]
	s.delete(gone)
	summary := summaryOf(s.run(job.Options{}), "locate").(job.LocateSummary)
	if summary.Tweets != 0 || summary.Incidents != 0 || summary.Table.RowsWritten != int64(len(before)-1) {
		t.Errorf("got %v, and %v", summary, summary.Table)
	}
	if describe(s.located()) != describe(slices.DeleteFunc(before, func(row table.Located) bool { return row.ID == gone.ID })) {
		t.Error("the other rows did not keep their answers")
	}
}

func testMassDelete(t *testing.T, s *site) {
	before := s.located()
	incident := before[100+slices.IndexFunc(before[100:], func(row table.Located) bool { return row.Label == "crash" && row.Point.Valid() })]
	s.delete(s.day(0)[100:]...)
	_, err := job.Run(t.Context(), s.config(), job.Options{})
	if !errors.Is(err, locators.ErrTooFew) || slices.ContainsFunc(s.files(), func(name string) bool {
		return strings.Contains(name, "locator") && strings.HasSuffix(name, "model.txt")
	}) {
		t.Errorf("got %v and the files %v", err, s.files())
	}
	if describe(s.located()) != describe(before[:100]) || s.anyFileHolds(incident.Text) {
		t.Errorf("the failed run left %d located rows, or a deleted incident tweet", len(s.located()))
	}
	s.writeDump(1, s.day(1))
	if s.run(job.Options{}); len(s.located()) != 1600 {
		t.Errorf("the next night left %d rows", len(s.located()))
	}
}

// The new tweets are the older ones, so no candidate could be judged against the live model.
func testMassDeleteWithNewDay(t *testing.T, s *site) {
	s.delete(s.day(0)[100:]...)
	s.writeDump(1, s.earlierDay())
	if s.run(job.Options{}); len(s.located()) != 1600 || s.live(manifest.Locator).Number != 2 {
		t.Errorf("%d rows, and %+v is live", len(s.located()), s.live(manifest.Locator))
	}
}

// With no classifier and no labels to train one, the run stops before it comes to the locator.
func testDeleteThenFailure(t *testing.T, s *site) {
	rows, before := s.day(0), s.live(manifest.Locator)
	doomed := rows[slices.IndexFunc(rows, func(t table.Tweet) bool { return t.Point.Valid() && t.Point != sample.Centre })]
	s.delete(doomed)
	s.write("labels.csv", "damaged")
	check(t, os.RemoveAll(s.path("out/models/versions/classifier-0001")))
	if _, err := job.Run(t.Context(), s.config(), job.Options{}); err == nil || strings.Contains(err.Error(), "may remain") {
		t.Errorf("got %v", err)
	}
	if slices.ContainsFunc(s.located(), func(row table.Located) bool { return row.ID == doomed.ID }) || len(s.located()) != len(rows)-1 {
		t.Errorf("%d rows are located, perhaps the deleted one", len(s.located()))
	}
	if published := must(manifest.Open(s.path("out/models/locator"), manifest.Locator)); published.ID == before.ModelID {
		t.Error("the locator that holds the deleted tweet is still published")
	}
}

func testDeleteAfterRollback(t *testing.T, s *site) {
	s.write("job.toml", quickConfig+"[models]\nmargin = 1\n")
	rows := s.day(1)
	s.writeDump(1, rows)
	s.run(job.Options{})
	must(job.Rollback(t.Context(), s.config(), manifest.Locator, 0))
	s.delete(rows[slices.IndexFunc(rows, func(t table.Tweet) bool { return t.Point.Valid() })])
	if record := s.run(job.Options{}); s.live(manifest.Locator).Number != 1 {
		t.Errorf("got %v", record)
	}
}
