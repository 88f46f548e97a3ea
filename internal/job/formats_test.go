package job_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/job"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/models/locator"
)

var update = flag.Bool("update", false, "write the fixture of the current formats again")

// currentFormats is a run's output. When a format changes after a release, keep this folder and add the next.
const currentFormats = "testdata/formats/v1"

// TestStoredFormatsStillWork reads every table and model that an earlier build wrote, and runs the job on from there.
func TestStoredFormatsStillWork(t *testing.T) {
	city := sample.Settings{Seed: 1, Tweets: 2400, Days: 2}
	if *update {
		s := newSite(t, city, "")
		s.writeDump(0, s.day(0))
		s.run(job.Options{})
		for _, name := range []string{"export", "runs", "report.html"} {
			check(t, os.RemoveAll(s.path("out", name)))
		}
		check(t, os.RemoveAll(currentFormats))
		check(t, os.CopyFS(currentFormats, os.DirFS(s.path("out"))))
	}
	fixtures := must(filepath.Glob("testdata/formats/*"))
	if len(fixtures) == 0 {
		t.Fatal("no fixtures")
	}
	for _, fixture := range fixtures {
		s := newSite(t, city, "")
		check(t, os.CopyFS(s.path("out"), os.DirFS(fixture)))
		check(t, s.wholeness())
		tweets, stored := must(dataset.ReadRows(t.Context(), s.path("out/tweets"), table.Tweets)), s.located()
		crashes, links := must(dataset.ReadRows(t.Context(), s.path("out/crashes"), table.Crashes)), must(dataset.ReadRows(t.Context(), s.path("out/links"), table.Links))
		if len(tweets) != 1200 || len(stored) != 1200 || len(crashes) == 0 || len(links) == 0 {
			t.Fatalf("%s has %d tweets, %d located, %d crashes and %d links", fixture, len(tweets), len(stored), len(crashes), len(links))
		}
		places := must(locator.Open(s.path("out/models/locator"), locator.Options{}))
		labels := must(classifier.Open(s.path("out/models/classifier"), classifier.Options{}))
		slices.SortFunc(tweets, func(a, b table.Tweet) int { return strings.Compare(a.ID, b.ID) })
		changed := 0
		for i, tweet := range tweets {
			if stored[i].Label != "crash" && places.LocateOne(tweet).Point != stored[i].Point || !tweet.Retweet && labels.Classify([]string{tweet.Text})[0].Label != stored[i].Label {
				changed++
			}
		}
		if changed > len(tweets)/20 {
			t.Errorf("the models of %s now answer %d tweets otherwise: a change of features needs a new format version", fixture, changed)
		}
		s.writeDump(1, s.day(1))
		if s.run(job.Options{}); len(s.located()) != 2400 {
			t.Errorf("%s: the next night left %d rows", fixture, len(s.located()))
		}
	}
}
