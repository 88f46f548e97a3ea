package etl_test

import (
	"bytes"
	"fmt"
	"slices"
	"testing"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl"
)

func TestSettleTweets(t *testing.T) {
	const held, other = "utc_date=0001-01-01/part-00003.parquet", "utc_date=0001-01-01/part-00004.parquet"
	rows := []struct{ id, user, text, notice, part string }{
		{id: "1", text: "untouched", part: held},
		{id: "2", text: "deleted tonight", part: held},
		{id: "2", notice: "delete"},
		{id: "3", text: "", part: other},
		{id: "3", text: "filled in"},
		{id: "4", notice: "delete", part: "_notices"},
		{id: "4", text: "deleted on an earlier night"},
		{id: "5", user: "7", text: "new"},
		{id: "5", user: "7", text: "new"},
		{id: "6", user: "8", text: "by an author who has left"},
		{user: "8", notice: "delete"},
	}
	column := func(name string, value func(i int) string) table.Column {
		return table.StringColumn(name, len(rows), value)
	}
	record := table.NewRecord(
		column(table.TweetID, func(i int) string { return rows[i].id }), column(table.UserID, func(i int) string { return rows[i].user }),
		column(table.Text, func(i int) string { return rows[i].text }), column("notice", func(i int) string { return rows[i].notice }),
		column("part", func(i int) string { return rows[i].part }),
	)
	var in, out bytes.Buffer
	if _, err := dataset.WriteStream(&in, func(yield func(arrow.Record, error) bool) { yield(record, nil) }); err != nil {
		t.Fatal(err)
	}
	outcome, err := etl.SettleTweets(t.Context(), &in, &out)
	if err != nil || outcome.New != 1 || outcome.Updated != 1 || outcome.Deleted != 1 || outcome.Withheld != 2 {
		t.Fatalf("got %+v, %v", outcome, err)
	}
	var got []string
	for record, err := range dataset.ReadStream(&out) {
		if err != nil {
			t.Fatal(err)
		}
		r := table.NewReader(record)
		for i := range int(record.NumRows()) {
			got = append(got, fmt.Sprintf("%s|%s|%s", r.Strings(table.TweetID)(i), r.Strings(table.Text)(i), r.Strings("part")(i)))
		}
	}
	want := []string{"2||_notices", "||_notices", "1|untouched|" + held, "3|filled in|" + other, "5|new|utc_date=0001-01-01"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
