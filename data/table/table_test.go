package table_test

import (
	"encoding/hex"
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
)

func checkRoundTrip[T any](t *testing.T, rows []T, to func([]T) arrow.RecordBatch, from func(arrow.RecordBatch) ([]T, error)) {
	t.Helper()
	last := len(rows) - 1
	taken, err := table.Take(to(rows), []int{last, 1, 2, 0})
	if err != nil {
		t.Fatal(err)
	}
	for record, want := range map[arrow.RecordBatch][]T{to(rows): rows, to(rows).NewSlice(1, 3): rows[1:3], taken: {rows[last], rows[1], rows[2], rows[0]}} {
		if got, err := from(record); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%d rows of %T came back as others: %v", len(want), want, err)
		}
	}
}

func TestRowsComeBack(t *testing.T) {
	city := sample.New(sample.Settings{Tweets: 800, Days: 1})
	checkRoundTrip(t, append(city.Rows(), table.Tweet{}), table.TweetRecord, table.Tweets)
	crashes := append(city.Crashes(), table.Crash{ID: "bare", Other: []table.Attribute{{Name: "", Value: "v"}, {Name: "k"}}})
	crashes[2].Other = []table.Attribute{{Name: "weather", Value: "rain"}}
	checkRoundTrip(t, crashes, table.CrashRecord, table.Crashes)
	checkRoundTrip(t, []table.Link{{TweetID: "1", CrashID: "a", Delay: -7 * time.Second}, {DistanceKm: 0.5}, {LocationSource: "gps"}}, table.LinkRecord, table.Links)
}

func TestUnknownIsNullAndPointsAreWKB(t *testing.T) {
	record := table.TweetRecord([]table.Tweet{{}, {Point: geo.Point{Lat: 2, Lon: 1}}})
	for i, column := range record.Columns() {
		if name := record.ColumnName(i); column.IsValid(0) != (name == "hashtags" || name == "mentions" || name == "is_retweet") {
			t.Errorf("%s is %s", name, column.ValueStr(0))
		}
	}
	if got := hex.EncodeToString(table.Find(record, table.Geometry).(*array.Binary).Value(1)); got != "0101000000000000000000f03f0000000000000040" {
		t.Errorf("POINT (1 2) is %s", got)
	}
}

func TestInferredPointNeverPassesForTheTweetsOwn(t *testing.T) {
	point := geo.Point{Lat: 2, Lon: 1}
	located := table.WithLocations(table.TweetRecord([]table.Tweet{{UserID: "u", Text: "a"}}), "m", func(int) table.Location {
		return table.Location{Point: point, Source: table.SourceInferred, Confidence: math.NaN()}
	})
	tweets, _ := table.Tweets(located)
	rows, _ := table.LocatedRows(located)
	if tweets[0].Point.Valid() || rows[0].Point != point || located.Schema().HasField(table.UserID) {
		t.Errorf("got %+v and %+v", tweets, rows)
	}
}

func TestOtherToolsColumns(t *testing.T) {
	for _, c := range []struct {
		name     string
		dataType arrow.DataType
		value    string
		want     table.Tweet
		refusal  string
	}{
		{"tweet_id", arrow.PrimitiveTypes.Int64, `"9007199254740993"`, table.Tweet{ID: "9007199254740993"}, ""},
		{"tweet_id", arrow.PrimitiveTypes.Float64, `1e18`, table.Tweet{}, `"tweet_id" holds float64`},
		{"text", arrow.BinaryTypes.LargeString, `"a"`, table.Tweet{Text: "a"}, ""},
		{"text", arrow.BinaryTypes.Binary, `"YQ=="`, table.Tweet{Text: "a"}, ""},
		{"app", &arrow.DictionaryType{IndexType: arrow.PrimitiveTypes.Int8, ValueType: arrow.BinaryTypes.String}, `"b"`, table.Tweet{App: "b"}, ""},
		{"user_id", arrow.PrimitiveTypes.Float64, `null`, table.Tweet{}, ""},
		{"created_at", arrow.FixedWidthTypes.Timestamp_ns, `"2024-05-06T00:00:00Z"`, table.Tweet{CreatedAt: sample.Start}, ""},
		{"created_at", arrow.BinaryTypes.String, `"5/6/24"`, table.Tweet{}, "must hold timestamps"},
	} {
		values, _, err := array.FromJSON(memory.DefaultAllocator, c.dataType, strings.NewReader("["+c.value+"]"))
		if err != nil {
			t.Fatal(err)
		}
		blank := table.NewRecord(table.StringColumn(table.Text, 1, func(int) string { return "" }))
		got, err := table.Tweets(table.With(blank, table.Column{Name: c.name, Values: values}))
		if c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal)) || c.refusal == "" && !reflect.DeepEqual(got, []table.Tweet{c.want}) {
			t.Errorf("%s of %s: got %+v, %v", c.name, c.dataType, got, err)
		}
	}
	if _, err := table.Tweets(table.CrashRecord(nil)); err == nil {
		t.Error("crashes were read as tweets")
	}
}

func TestCrashTimesNeedAZone(t *testing.T) {
	record := table.CrashRecord([]table.Crash{{ID: "a", OccurredAt: time.Unix(1e9, 0)}})
	zoned := table.Find(record, table.OccurredAt).Data()
	naive := array.MakeFromData(array.NewData(&arrow.TimestampType{Unit: arrow.Microsecond}, 1, zoned.Buffers(), nil, 0, 0))
	if _, err := table.Crashes(table.With(record, table.Column{Name: table.OccurredAt, Values: naive})); err == nil || !strings.Contains(err.Error(), "--timezone") {
		t.Errorf("got %v", err)
	}
}
