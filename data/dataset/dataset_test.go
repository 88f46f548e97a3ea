package dataset_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/durable/faults"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func read(t *testing.T, dir string) []table.Tweet {
	return must(dataset.ReadRows(t.Context(), dir, table.Tweets))
}

func names(dir string) (found []string) {
	for _, part := range must(dataset.Open(dir)).Parts {
		found = append(found, part.Name)
	}
	return found
}

func unchanged(record arrow.RecordBatch) (arrow.RecordBatch, error) { return record, nil }

func TestRowsInAnyOrderGoToTheirDays(t *testing.T) {
	rows := append(sample.New(sample.Settings{Tweets: 200, Days: 40}).Rows(), table.Tweet{ID: "undated"})
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	dir := t.TempDir()
	must(dataset.WriteTable(t.Context(), dir, dataset.Tweets, dataset.Of(table.TweetRecord(rows[:100]), table.TweetRecord(rows[100:]))))
	for _, part := range must(dataset.Open(dir)).Parts {
		for _, tweet := range read(t, part.Path) {
			if filepath.Dir(dataset.PartName(tweet.CreatedAt, 0)) != filepath.Dir(part.Name) {
				t.Errorf("%s holds a tweet of %v", part.Name, tweet.CreatedAt)
			}
		}
	}
	if got := len(read(t, dir)); got != len(rows) {
		t.Errorf("%d of %d rows came back", got, len(rows))
	}
}

func TestTransformMirrorsItsInputAndKeepsTheOldOutputOnFailure(t *testing.T) {
	in, out := t.TempDir(), t.TempDir()
	rows := sample.New(sample.Settings{Tweets: 10_000, Days: 2}).Rows()
	must(dataset.WriteTable(t.Context(), in, dataset.Tweets, dataset.Of(table.TweetRecord(rows))))
	must(dataset.Transform(t.Context(), in, out, dataset.Classified, unchanged))
	_, err := dataset.Transform(t.Context(), in, out, dataset.Classified, func(arrow.RecordBatch) (arrow.RecordBatch, error) { return nil, io.ErrNoProgress })
	if !errors.Is(err, io.ErrNoProgress) || !reflect.DeepEqual(read(t, out), rows) || !slices.Equal(names(in), names(out)) {
		t.Errorf("got %v and parts %v", err, names(out))
	}
	if _, err := dataset.Transform(t.Context(), in, in, dataset.Classified, unchanged); err == nil {
		t.Error("the input was replaced")
	}
	geotagged := must(dataset.ReadRows(t.Context(), in, dataset.Geotagged))
	if !reflect.DeepEqual(geotagged, slices.DeleteFunc(rows, func(t table.Tweet) bool { return !t.Point.Valid() })) {
		t.Errorf("got %d geotagged tweets", len(geotagged))
	}
}

func TestEmptyTableKeepsItsColumns(t *testing.T) {
	in, out := t.TempDir(), t.TempDir()
	must(dataset.WriteTable(t.Context(), in, dataset.Tweets, dataset.Of(table.TweetRecord(nil))))
	must(dataset.Transform(t.Context(), in, out, dataset.Classified, unchanged))
	var schema *arrow.Schema
	for record, err := range dataset.Read(t.Context(), out) {
		schema = must(record, err).Schema()
	}
	if !table.TweetSchema.Equal(schema) {
		t.Errorf("got %v", schema)
	}
}

func TestWriteFileReplacesOnlyItsOwnKind(t *testing.T) {
	path, records := filepath.Join(t.TempDir(), "out"), dataset.Of(table.TweetRecord(nil))
	must(dataset.WriteFile(t.Context(), path, "scores", records))
	must(dataset.WriteFile(t.Context(), path, "scores", records))
	if _, err := dataset.WriteFile(t.Context(), path, "features", records); err == nil {
		t.Error("scores were replaced by features")
	}
}

func TestStreamThatFailsCannotPassForWhole(t *testing.T) {
	rows := sample.New(sample.Settings{Tweets: 50}).Rows()
	for _, failure := range []error{nil, io.ErrNoProgress} {
		var pipe bytes.Buffer
		_, _ = dataset.WriteStream(&pipe, func(yield func(arrow.RecordBatch, error) bool) {
			_ = yield(table.TweetRecord(rows).NewSlice(0, 20), nil) && yield(table.TweetRecord(rows).NewSlice(20, 50), failure)
		})
		dir := t.TempDir()
		_, err := dataset.WriteTable(t.Context(), dir, dataset.Tweets, dataset.Map(t.Context(), dataset.ReadStream(&pipe), unchanged))
		if (err == nil) != (failure == nil) || err == nil && !reflect.DeepEqual(read(t, dir), rows) {
			t.Errorf("after %v: got %v, or other rows", failure, err)
		}
	}
}

// edit applies changes such as "0=ab" (part 0 gets the ids a and b) and "0=" (part 0 is removed).
func edit(dir string, changes ...string) (err error) {
	e, err := dataset.Edit(dir, dataset.Tweets, table.TweetSchema)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, e.Close()) }()
	for _, change := range changes {
		name := dataset.PartName(sample.Start.AddDate(0, 0, int(change[0]-'0')), 0)
		var rows []table.Tweet
		for _, id := range change[2:] {
			rows = append(rows, table.Tweet{ID: string(id)})
		}
		if rows == nil {
			e.Remove(name)
			continue
		}
		w, err := e.Stage(name)
		if err == nil {
			err = errors.Join(w.Write(table.TweetRecord(rows)), w.Close())
		}
		if err != nil {
			return err
		}
	}
	return e.Commit()
}

func TestEditIsAllOrNothingAfterAnyFault(t *testing.T) {
	ids := func(dir string) (all string) {
		for _, tweet := range read(t, dir) {
			all += tweet.ID
		}
		return all
	}
	faults.Each(func(fault faults.Fault) bool {
		dir := t.TempDir()
		must(0, edit(dir, "0=ab", "1=c"))
		reached, err := fault.During(func() error { return edit(dir, "0=", "1=", "0=c", "2=ab") })
		if got := ids(dir); reached == (err == nil) || !slices.Contains([]string{"abc", "c", "", "cab"}, got) {
			t.Errorf("%v: got %v, and the table holds %q", fault, err, got)
		}
		must(0, edit(dir))
		if got := ids(dir); got != "cab" && (got != "abc" || err == nil) {
			t.Errorf("%v: mended to %q", fault, got)
		}
		for _, entry := range must(os.ReadDir(dir)) {
			if name := entry.Name(); name != "_tweetloc.json" && !strings.HasPrefix(name, "utc_date=2024") {
				t.Errorf("%v: left %s", fault, name)
			}
		}
		return reached
	})
}

func TestUpdateWritesOnlyTheDaysThatDiffer(t *testing.T) {
	dir, rows := t.TempDir(), sample.New(sample.Settings{Tweets: 30, Days: 3}).Rows()
	must(dataset.Update(t.Context(), dir, dataset.Tweets, dataset.Of(table.TweetRecord(rows))))
	first := filepath.Join(dir, names(dir)[0])
	before := must(os.Stat(first))
	must(dataset.Update(t.Context(), dir, dataset.Tweets, dataset.Of(table.TweetRecord(rows[:7]), table.TweetRecord(rows[7:15]))))
	if !os.SameFile(before, must(os.Stat(first))) || !reflect.DeepEqual(read(t, dir), rows[:15]) {
		t.Error("the first day was written again, or the others are wrong")
	}
	must(dataset.Update(t.Context(), dir, dataset.Tweets, dataset.Of(table.TweetRecord(nil))))
	if left := read(t, dir); len(left) != 0 {
		t.Errorf("%d rows are left", len(left))
	}
}
