package job_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/internal/job"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/models/manifest"
)

func TestAfterOneNight(t *testing.T) {
	first := newSite(t, sample.Settings{Tweets: 3000, Days: 2}, "")
	first.writeDump(0, first.day(0))
	first.run(job.Options{})
	for name, test := range map[string]func(*testing.T, *site){
		"skipping is judged by content":                 testSkipping,
		"a dry run changes nothing":                     testDryRun,
		"incident tweets are located without an author": testIncidentTweets,
		"old days wait for --redo":                      testRedo,
		"--redo needs a day to redo":                    testRedoOfNothing,
		"kept answers are not counted":                  testOnlyDeletes,
		"new settings wait for the gate":                testNewSettings,
		"settings for another task do not wait":         testOtherTask,
		"a wrong date does not shut the gate":           testStrayDate,
		"older tweets that wait are flagged":            testBackfill,
		"wrong labels are rejected":                     testWrongLabels,
		"a withdrawn point leaves rows and models":      testScrub,
		"a model of deleted tweets is withdrawn":        testMassDelete,
		"the report shows the night and no author":      testReport,
		"empty dumps do not stop the job":               testEmptyDumps,
		"a second run is refused":                       testSecondRun,
		"a cut model is named, and can be mended":       testCutModel,
		"unreadable inputs do not stop the rest":        testUnreadable,
		"deletes are honoured by a run that fails":      testDeleteThenFailure,
		"a locator that lost its tweets is replaced":    testMassDeleteWithNewDay,
		"a delete does not undo a rollback":             testDeleteAfterRollback,
		"mended settings replace the rows read before":  testMendedSettings,
		"crash reports may be yet to come":              testAwaitedCrashes,
		"crashes that cannot be linked are flagged":     testUnlinkableCrashes,
		"tweets of the future are named as the cause":   testFutureTweets,
	} {
		t.Run(name, func(t *testing.T) { test(t, first.clone(t)) })
	}
}

func testSkipping(t *testing.T, s *site) {
	check(t, os.Rename(s.path("dumps/00.jsonl"), s.path("dumps/renamed.jsonl")))
	check(t, os.Chtimes(s.path("labels.csv"), time.Time{}, time.Now().Add(-time.Hour)))
	if record := s.run(job.Options{}); due(record) != "" || !flagged(record, job.NoNewInput) {
		t.Errorf("ran %q", due(record))
	}
	rows := len(s.located())
	check(t, os.Remove(s.path("dumps/renamed.jsonl")))
	check(t, os.RemoveAll(s.path("out/links")))
	if got := due(s.run(job.Options{})); got != "link" || len(s.located()) != rows {
		t.Errorf("without the dump and the links, ran %q", got)
	}
}

func testDryRun(t *testing.T, s *site) {
	check(t, sample.WriteCrashes(s.path("crashes.csv"), s.city.CrashesOn(5)))
	before, files := s.outcome(), s.files()
	if got := due(s.run(job.Options{DryRun: true})); got != "ingest crashes, link, report" {
		t.Errorf("would run %q", got)
	}
	if !maps.Equal(before, s.outcome()) || !slices.Equal(files, s.files()) {
		t.Error("the output changed")
	}
}

func testIncidentTweets(t *testing.T, s *site) {
	model := must(locator.Open(s.path("out/models/locator"), locator.Options{}))
	rows, incidents := s.located(), 0
	for i, tweet := range must(dataset.ReadRows(t.Context(), s.path("out/tweets"), table.Tweets)) {
		row := rows[slices.IndexFunc(rows, func(r table.Located) bool { return r.ID == tweet.ID })]
		if row.Label == "crash" {
			tweet.UserID = ""
			incidents++
		} else if i%20 != 0 {
			continue
		}
		if want := model.LocateOne(tweet); row.Point != want.Point || want.Confidence >= 0 && row.Confidence != want.Confidence || tweet.Retweet && row.Label != "" {
			t.Errorf("got %+v, want %+v", row, want)
		}
	}
	if incidents == 0 {
		t.Error("no incident tweets")
	}
}

func (s *site) modelsUsed() map[string]int {
	used := map[string]int{}
	for record, err := range dataset.Read(s.t.Context(), s.path("out/located"), table.ModelID) {
		id := table.NewReader(must(record, err)).Strings(table.ModelID)
		for i := range int(record.NumRows()) {
			used[id(i)]++
		}
	}
	return used
}

func testRedo(t *testing.T, s *site) {
	old, late := s.live(manifest.Locator).ModelID, s.day(0)[0]
	late.ID = "1"
	s.writeDump(1, append(s.day(1), late))
	s.run(job.Options{Promote: true})
	live := s.live(manifest.Locator).ModelID
	if used := s.modelsUsed(); used[old] != 1500 || used[live] != 1501 {
		t.Errorf("the rows name the models %v", used)
	}
	s.run(job.Options{Redo: "2024-05-06"})
	if used := s.modelsUsed(); used[live] != 3001 {
		t.Errorf("after --redo, the rows name the models %v", used)
	}
}

func testRedoOfNothing(t *testing.T, s *site) {
	before := s.files()
	for _, dry := range []bool{false, true} {
		_, err := job.Run(t.Context(), s.config(), job.Options{Redo: "2024-05-07", DryRun: dry})
		if !usage.Is(err) || !strings.Contains(err.Error(), "the newest located day is 2024-05-06") {
			t.Errorf("got %v", err)
		}
	}
	if !slices.Equal(s.files(), before) {
		t.Error("the refused run changed the output")
	}
	if got := due(s.run(job.Options{Redo: "2024-05-01"})); !strings.Contains(got, "locate") {
		t.Errorf("from a day before the first, ran %q", got)
	}
}

func testNewSettings(t *testing.T, s *site) {
	s.write("job.toml", quickConfig+"seed = 1\n")
	if record := s.run(job.Options{}); !flagged(record, job.Waiting) || s.live(manifest.Locator).Number != 1 {
		t.Errorf("got %v", record)
	}
	if s.run(job.Options{Promote: true}); s.live(manifest.Locator).Number != 2 {
		t.Error("--promote made no new version")
	}
}

func testOtherTask(t *testing.T, s *site) {
	config := strings.Replace(quickConfig, "[classifier]\n", "[classifier]\ntarget_precision = 0.99\n", 1)
	for i, setting := range []string{"no_author = true\n", "radius = 5\n"} {
		config += setting
		s.write("job.toml", config)
		record := s.run(job.Options{})
		if s.live(manifest.Locator).Number != i+2 || s.live(manifest.Classifier).Number != 2 {
			t.Errorf("with %s%v", setting, record)
		}
		if durable.Exists(s.path("out/models/versions/locator-0001")) {
			t.Error("the version that knows authors is still kept")
		}
	}
}

func testStrayDate(t *testing.T, s *site) {
	stray := s.day(0)[0]
	stray.ID, stray.Point, stray.CreatedAt = "1", sample.Centre.Moved(1, 1), sample.Start.AddDate(0, 6, 0)
	s.writeDump(9, []table.Tweet{stray})
	s.run(job.Options{Promote: true})
	s.writeDump(1, s.day(1))
	if verdict := summaryOf(s.run(job.Options{}), "train locator").(job.Verdict); verdict.Judged == 0 {
		t.Errorf("no candidate was judged: %v", verdict)
	}
}

func (s *site) earlierDay() []table.Tweet {
	rows := s.day(1)
	for i := range rows {
		rows[i].CreatedAt = rows[i].CreatedAt.AddDate(0, 0, -2)
	}
	return rows
}

func testBackfill(t *testing.T, s *site) {
	s.writeDump(1, s.earlierDay())
	if record := s.run(job.Options{}); !flagged(record, job.Waiting) {
		t.Errorf("got %v", record)
	}
}

func testWrongLabels(t *testing.T, s *site) {
	labelled := s.city.Labels(900)
	for i := 300; i < len(labelled); i++ {
		labelled[i].Label = map[string]string{"crash": "none", "none": "crash"}[labelled[i].Label]
	}
	check(t, sample.WriteLabels(s.path("labels.csv"), labelled))
	if record := s.run(job.Options{}); !flagged(record, job.Rejected) || s.live(manifest.Classifier).Number != 1 {
		t.Errorf("with swapped labels: %v", record)
	}
	check(t, sample.WriteLabels(s.path("labels.csv"), s.city.Labels(900)))
	if record := s.run(job.Options{}); s.live(manifest.Classifier).Number != 2 {
		t.Errorf("with right labels: %v", record)
	}
	if must(job.Rollback(t.Context(), s.config(), manifest.Classifier, 0)); due(s.run(job.Options{})) != "report" || s.live(manifest.Classifier).Number != 1 {
		t.Error("the rollback did not hold")
	}
}

func testEmptyDumps(t *testing.T, s *site) {
	header, _, _ := strings.Cut(string(must(os.ReadFile(s.path("crashes.csv")))), "\n")
	s.write("crashes.csv", header+"\n")
	s.write("dumps/01.jsonl", "")
	s.write("dumps/02.jsonl", "\r\n\r\n")
	if record := s.run(job.Options{}); !flagged(record, job.EmptyFiles) || !flagged(record, job.NoNewInput) || due(record) != "ingest tweets, ingest crashes" {
		t.Errorf("got %v", record)
	}
	s.writeDump(1, s.day(1))
	if record := s.run(job.Options{}); flagged(record, job.EmptyFiles) || len(s.located()) != 3000 {
		t.Errorf("once the dump was filled: %v", record)
	}
}

func testSecondRun(t *testing.T, s *site) {
	defer must(durable.Claim(s.path("out"), durable.RunKind))()
	if _, err := job.Run(t.Context(), s.config(), job.Options{}); !errors.Is(err, durable.ErrLocked) {
		t.Errorf("got %v", err)
	}
}

func testCutModel(t *testing.T, s *site) {
	s.writeDump(1, s.day(1))
	s.write("out/models/versions/locator-0001/model.txt", "tree\n")
	if _, err := job.Run(t.Context(), s.config(), job.Options{}); err == nil || !strings.Contains(err.Error(), "cut or altered") {
		t.Errorf("with a cut model: %v", err)
	}
	check(t, os.RemoveAll(s.path("out/models/versions/locator-0001")))
	if s.run(job.Options{}); len(s.located()) != 3000 {
		t.Error("the advice to remove the model did not mend the job")
	}
}

func testUnreadable(t *testing.T, s *site) {
	s.writeDump(1, s.day(1))
	late := s.day(0)[0]
	late.ID = "1"
	s.writeDump(2, []table.Tweet{late})
	sound := string(must(os.ReadFile(s.path("dumps/02.jsonl"))))
	s.write("dumps/02.jsonl", strings.Repeat(sound, 3)+"damaged\ndamaged\n")
	var rivals strings.Builder
	for user := range 1001 {
		fmt.Fprintf(&rivals, `{"id":5,"user_id":%d,"text":"a"}`+"\n", user)
	}
	s.write("dumps/03.jsonl", rivals.String())
	check(t, os.Rename(s.path("labels.csv"), s.path("moved.csv")))
	s.write("crashes.csv", "<html>Service unavailable</html>")
	for range 2 {
		record, err := job.Run(t.Context(), s.config(), job.Options{})
		for _, name := range []string{"02.jsonl", "03.jsonl", "labels.csv", "crashes.csv"} {
			if !strings.Contains(fmt.Sprint(err), name) {
				t.Errorf("the error does not name %s: %v", name, err)
			}
		}
		if page := string(must(os.ReadFile(s.path("out/report.html")))); record.Status != job.Failed || len(s.located()) != 3000 || !strings.Contains(page, "02.jsonl could not be used") {
			t.Fatalf("%d rows after %v", len(s.located()), record)
		}
	}
	s.write("dumps/02.jsonl", sound)
	check(t, errors.Join(os.Remove(s.path("dumps/03.jsonl")), os.Rename(s.path("moved.csv"), s.path("labels.csv")), sample.WriteCrashes(s.path("crashes.csv"), s.city.Crashes())))
	if record := s.run(job.Options{}); flagged(record, job.Unreadable) || len(s.located()) != 3001 {
		t.Errorf("once all was mended: %v", record)
	}
}
