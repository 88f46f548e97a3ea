package etl_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/intake/intaketest"
	"github.com/tweetloc/tweetloc/etl/merge"
)

const shares = 3

// cluster does what the Spark module does, in memory.
type cluster struct {
	*testing.T
	dir     string
	parcels map[string][]byte // by lane and number
}

func (c *cluster) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

// post runs a step, and files the parcels that it writes.
func (c *cluster) post(step func(io.Writer) error) {
	var out bytes.Buffer
	c.must(step(&out))
	for r := bufio.NewReader(&out); ; {
		var lane string
		var number, length int
		if _, err := fmt.Fscanln(r, &lane, &number, &length); err != nil {
			return
		}
		content := make([]byte, length)
		_, err := io.ReadFull(r, content)
		c.must(err)
		if address := fmt.Sprint(lane, " ", number); strings.HasPrefix(lane, "utc_date") {
			c.parcels[lane] = append(c.parcels[lane], content...)
		} else {
			c.parcels[address] = append(content, c.parcels[address]...) // their order must not matter
		}
	}
}

func (c *cluster) take(address ...any) io.Reader {
	key := strings.TrimSpace(fmt.Sprintln(address...))
	defer delete(c.parcels, key)
	return bytes.NewReader(c.parcels[key])
}

func (c *cluster) copyOf(names ...string) string {
	held := c.TempDir()
	for _, name := range names {
		content, err := os.ReadFile(filepath.Join(c.dir, name))
		c.must(err)
		c.must(os.MkdirAll(filepath.Join(held, path.Dir(name)), 0o700))
		c.must(os.WriteFile(filepath.Join(held, name), content, 0o600))
	}
	return held
}

func files(dir, glob string) []string {
	found, _ := filepath.Glob(filepath.Join(dir, glob))
	for i := range found {
		found[i] = filepath.ToSlash(found[i][len(dir)+1:])
	}
	return found
}

func (c *cluster) deal(dumps []string) {
	c.parcels = map[string][]byte{}
	for number, dump := range dumps {
		c.post(func(w io.Writer) error {
			_, err := etl.DealTweets(c.Context(), dump, number, intake.Settings{}, merge.NewDealer(w, shares))
			return err
		})
	}
}

func (c *cluster) recall() (concerned []string) {
	var gathered bytes.Buffer
	all, err := merge.ReadInterest(c.Context(), c.take("interest", 0))
	c.must(err)
	c.post(all.Gather)
	_, _ = gathered.ReadFrom(c.take("interest", 0))
	interest := func() merge.Interest {
		read, err := merge.ReadInterest(c.Context(), bytes.NewReader(gathered.Bytes()))
		c.must(err)
		return read
	}
	concerned, err = interest().Concerned(c.Context(), c.dir)
	c.must(err)
	held := []string{}
	for _, part := range concerned {
		held = append(held, c.copyOf(part))
	}
	for first, dir := range append(held, c.copyOf(files(c.dir, "_notices/*")...)) {
		c.post(func(w io.Writer) error { return interest().Recall(c.Context(), dir, first, merge.NewDealer(w, shares)) })
	}
	return concerned
}

func (c *cluster) settle() (summaries []*etl.Summary) {
	for share := range shares {
		c.post(func(w io.Writer) error { return merge.Relay(c.Context(), c.take("ask", share), w, c.TempDir()) })
	}
	for share := range shares {
		c.post(func(w io.Writer) error {
			summary, err := etl.SettleTweets(c.Context(), c.take("share", share), w, share, shares, c.TempDir())
			summaries = append(summaries, summary)
			return err
		})
	}
	return summaries
}

// store takes each day to have one part, as days of few rows do.
func (c *cluster) store(concerned []string) {
	place := func(parcels io.Reader, first int, edited []string, held ...string) {
		made := c.TempDir()
		c.must(merge.Store(c.Context(), parcels, c.copyOf(held...), first, made))
		for _, name := range edited {
			c.must(os.Remove(filepath.Join(c.dir, name)))
		}
		for _, name := range append(files(made, "*/part-*"), files(made, "_notices/*")...) {
			c.must(os.MkdirAll(filepath.Join(c.dir, path.Dir(name)), 0o700))
			c.must(os.Rename(filepath.Join(made, name), filepath.Join(c.dir, name)))
		}
	}
	place(c.take("_notices", 0), len(files(c.dir, "_notices/*")), nil)
	for number, part := range concerned {
		if c.parcels[fmt.Sprint("edit ", number)] != nil {
			place(io.MultiReader(c.take(path.Dir(part)), c.take("edit", number)), number, []string{part}, part)
		}
	}
	for _, day := range slices.Collect(maps.Keys(c.parcels)) {
		place(c.take(day), 0, nil, files(c.dir, day+"/*")...)
	}
}

// untidyDump draws on few ids and authors, so that its records meet one another and those of other nights.
func untidyDump(random *rand.Rand) string {
	start := time.Date(2024, 5, 6, 0, 0, 0, 0, time.UTC)
	when := func(n int) time.Time { return start.Add(time.Duration(n) * 20 * time.Minute) }
	id := func(n int) int64 { return (when(n).UnixMilli()-1288834974657)<<22 + 1 }
	author := func(n int) int { return 1 + n%40 }
	var dump strings.Builder
	for range 120 {
		n, other := random.IntN(300), random.IntN(300)
		at, user, more := fmt.Sprintf(`"created_at":%q,`, when(n).Format(time.RFC3339)), author(n), ""
		switch kind := random.IntN(100); {
		case kind < 6:
			fmt.Fprintf(&dump, `{"delete":{"status":{"id":%d}}}`+"\n", id(n))
			continue
		case kind < 8:
			fmt.Fprintf(&dump, `{"scrub_geo":{"user_id":%d,"up_to_status_id":%d}}`+"\n", user, id(other))
			continue
		case kind < 9:
			fmt.Fprintf(&dump, `{"user_delete":{"id":%d}}`+"\n", user)
			continue
		case kind < 11: // a compliance job's line, whose id may be a tweet's or a user's
			fmt.Fprintf(&dump, `{"id":"%d","action":"delete",%s"reason":"deleted"}`+"\n", id(n), at)
			continue
		case kind < 14:
			user = 100 + other
		case kind < 50:
			more = `"lat":41.5,"lon":-87.5,`
		}
		if n%3 == 0 {
			more += fmt.Sprintf(`"retweeted_status":{"id":%d,"user":{"id":%d}},`, id(n/2+1), author(n/2+1))
		}
		fmt.Fprintf(&dump, `{"id":%d,%s%s"user":{"id":%d},"text":"tweet%s"}`+"\n", id(n), at, more, user, strings.Repeat("!", other%3))
	}
	return dump.String()
}

func contentOf(t *testing.T, dir string) (content []string) {
	for _, part := range files(dir, "*/part-*") {
		rows, err := dataset.ReadRows(t.Context(), filepath.Join(dir, part), table.Tweets)
		if err != nil {
			t.Fatal(err)
		}
		for _, row := range rows {
			content = append(content, fmt.Sprintln(part, row))
		}
	}
	for _, name := range files(dir, "_notices/*") {
		notices, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		content = slices.AppendSeq(content, strings.Lines(string(notices)))
	}
	slices.Sort(content)
	return content
}

func countsOf(outcomes ...*etl.Summary) (counts [7]int64) {
	for _, o := range outcomes {
		for i, count := range []int64{o.New, o.Repeated, o.Collisions, o.Withheld, o.Updated, o.Deleted, o.Scrubbed} {
			counts[i] += count
		}
	}
	return counts
}

func TestAClusterMakesTheTableOfOneMachine(t *testing.T) {
	random, single := rand.New(rand.NewPCG(1, 2)), t.TempDir()
	c := &cluster{T: t, dir: t.TempDir()}
	var nights []*etl.Summary
	for night := range 5 {
		dumps := []string{intaketest.File(t, untidyDump(random)), intaketest.File(t, untidyDump(random))}
		want, err := etl.IngestTweets(t.Context(), dumps, single, intake.Settings{})
		c.must(err)
		c.deal(dumps)
		concerned := c.recall()
		got := c.settle()
		c.store(concerned)
		if nights = append(nights, want); countsOf(got...) != countsOf(want) {
			t.Fatalf("night %d: got the counts %v, want %v", night, countsOf(got...), countsOf(want))
		}
		if got, want := contentOf(t, c.dir), contentOf(t, single); !slices.Equal(got, want) {
			t.Fatalf("night %d: got\n%s\nwant\n%s", night, got, want)
		}
	}
	if counts := countsOf(nights...); slices.Contains(counts[:], 0) {
		t.Errorf("some fate befell no row: %v", counts)
	}
}

func TestAClusterNamesTheDumpThatIsUnreadable(t *testing.T) {
	var rivals strings.Builder
	for user := range 1100 {
		fmt.Fprintf(&rivals, `{"id":5,"user":{"id":%d},"text":"one id for all"}`+"\n", user+1)
	}
	c := &cluster{T: t}
	c.deal([]string{intaketest.File(t, `{"id":4,"text":"fine"}`), intaketest.File(t, rivals.String())})
	var blamed []intake.Unreadable
	for _, summary := range c.settle() {
		blamed = append(blamed, summary.Unreadable...)
	}
	summary, err := etl.DealTweets(t.Context(), intaketest.File(t, "\x1f\x8b\x08cut"), 7, intake.Settings{}, merge.NewDealer(io.Discard, shares))
	c.must(err)
	if blamed = append(blamed, summary.Unreadable...); len(blamed) != 2 || blamed[0].Path != "1" || blamed[1].Path != "7" {
		t.Errorf("got %+v", blamed)
	}
}

func TestACutParcelIsAnError(t *testing.T) {
	c := &cluster{T: t}
	c.deal([]string{intaketest.File(t, untidyDump(rand.New(rand.NewPCG(1, 2))))})
	parcel := c.parcels["share 0"]
	if _, err := etl.SettleTweets(t.Context(), bytes.NewReader(parcel[:len(parcel)-9]), io.Discard, 0, shares, t.TempDir()); err == nil || !strings.Contains(err.Error(), "damaged") {
		t.Errorf("got %v", err)
	}
}
