package etl

import (
	"bytes"
	"context"
	"fmt"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/intake/intaketest"
)

const dump = `{"id":1,"created_at":"2016-07-25T12:00:00.5Z","user_id":7,"text":"a &amp;amp; #b @c","lang":"en","source":"App","retweeted_status":{"id":3,"user":{"id":4}},"lat":41.25,"lon":-87.5,` +
	`"place":{"full_name":"Town","place_type":"city","bounding_box":{"coordinates":[[[-88,41],[-87,42],[-87,41]]]}}}
{"text":"no id or time"}
{"delete":{"status":{"id":9}}}
`

func sameAfterIngestingAgain[T any](t *testing.T, content string, rows func(arrow.RecordBatch) ([]T, error),
	ingest func(context.Context, []string, string, intake.Settings) (*Summary, error),
) {
	var tables [2]string
	input := intaketest.File(t, content)
	for i := range tables {
		dir := t.TempDir()
		if _, err := ingest(t.Context(), []string{input}, dir, intake.Settings{}); err != nil {
			t.Fatal(err)
		}
		read, err := dataset.ReadRows(t.Context(), dir, rows)
		if err != nil || len(read) != 2 {
			t.Fatal(read, err)
		}
		tables[i], input = fmt.Sprint(read), dir
	}
	if tables[0] != tables[1] {
		t.Errorf("got %s\nfrom %s", tables[1], tables[0])
	}
}

func TestOurOwnTablesReadBackUnchanged(t *testing.T) {
	sameAfterIngestingAgain(t, dump, table.Tweets, IngestTweets)
	sameAfterIngestingAgain(t, "RD_NO,CRASH_DATE,WEATHER,LATITUDE,LONGITUDE\na,07/01/2024 23:30,\"RAIN, \"\"HEAVY\"\"\",41.5,-87.5\nb,07/02/2024,,,\n", table.Crashes, IngestCrashes)
}

func TestStreamPassesOnRowsAndNotices(t *testing.T) {
	var out bytes.Buffer
	summary, err := StreamTweets(t.Context(), []string{intaketest.File(t, dump+dump+"{torn")}, &out, intake.Settings{})
	if err != nil || summary.Rows != 4 || summary.Notices != 2 || len(summary.Problems) != 1 {
		t.Fatal(summary, err)
	}
	got := ""
	for record, err := range dataset.ReadStream(&out) {
		if err != nil {
			t.Fatal(err)
		}
		r := table.NewReader(record)
		for i := range int(record.NumRows()) {
			got += r.Strings(table.TweetID)(i)[:1] + r.Strings("notice")(i) + " "
		}
	}
	if want := "1 h 1 h 9delete 9delete "; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
