package job_test

import (
	"os"
	"strings"
	"testing"
	"time"

	"github.com/tweetloc/tweetloc/export/report"
	"github.com/tweetloc/tweetloc/internal/job"
)

func testReport(t *testing.T, s *site) {
	shows := func(texts ...string) string {
		t.Helper()
		page := string(must(os.ReadFile(s.path("out/report.html"))))
		for _, text := range texts {
			if !strings.Contains(page, text) {
				t.Errorf("the report lacks %q", text)
			}
		}
		return page
	}
	page := shows("<b>"+report.Count(len(s.day(0)))+"</b> tweets", "Police crash reports", " km</text>", "Precision against coverage", "Calibration",
		"Error distribution", "Feature importance", "Detection rate against chance", "Data quality", "Run 1,")
	for _, tweet := range s.day(0) {
		if strings.Contains(page, ">"+tweet.UserID) || strings.Contains(page, tweet.ID) || strings.Contains(page, tweet.Text) {
			t.Fatalf("the report shows something of %+v", tweet)
		}
	}

	rows := s.day(1)
	rows[0].CreatedAt, rows[1].CreatedAt = rows[0].CreatedAt.AddDate(70, 0, 0), rows[1].CreatedAt.AddDate(-9, 0, 0)
	s.writeDump(1, rows)
	s.write("dumps/01.jsonl", string(must(os.ReadFile(s.path("dumps/01.jsonl"))))+"{\"text\": \"cut\n")
	s.write("job.toml", "title = \"<script>Town\"\n"+quickConfig)
	s.write("out/runs/000002.json", "damaged")
	s.run(job.Options{})
	shows("<h1>&lt;script&gt;Town</h1>", "Run 3,", "New tweets a night", "<td>01.jsonl</td>",
		"Tweets from 6 May 2024 to 7 May 2024, and 2 dated far from the rest.")

	check(t, os.Chtimes(s.path("out/report.html"), time.Time{}, time.Now().Add(-24*time.Hour)))
	if got := due(s.run(job.Options{})); got != "report" {
		t.Errorf("a night without input ran %q", got)
	}
	shows("<b>Warning:</b> there were no new tweets")

	s.write("job.toml", quickConfig)
	if got := due(s.run(job.Options{})); got != "report" {
		t.Errorf("a new title ran %q", got)
	}
}
