package job_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/job"
)

// quickConfig keeps the models small, since the tests train hundreds.
const quickConfig = `out = "out"
timezone = "America/Chicago"
[inputs]
tweets = ["dumps/*.jsonl"]
crashes = ["crashes.csv"]
labels = ["labels.csv"]
[classifier]
method = "logistic"
[locator]
trees = 8
max_queries = 200
`

// site is a folder with a config and the inputs of a synthetic city, which a test adds to night by night.
type site struct {
	t    *testing.T
	dir  string
	city *sample.City
}

func newSite(t *testing.T, city sample.Settings, moreConfig string) *site {
	s := &site{t, t.TempDir(), sample.New(city)}
	s.write("job.toml", quickConfig+moreConfig)
	check(t, sample.WriteLabels(s.path("labels.csv"), s.city.Labels(300)))
	check(t, sample.WriteCrashes(s.path("crashes.csv"), s.city.Crashes()))
	return s
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s *site) path(names ...string) string { return filepath.Join(s.dir, filepath.Join(names...)) }

func (s *site) write(name, content string) {
	check(s.t, os.MkdirAll(filepath.Dir(s.path(name)), 0o777))
	check(s.t, os.WriteFile(s.path(name), []byte(content), 0o666))
}

func (s *site) day(n int) (rows []table.Tweet) {
	for tweet := range s.city.Day(n) {
		rows = append(rows, tweet.Tweet)
	}
	return rows
}

func (s *site) writeDump(n int, rows []table.Tweet) {
	var dump bytes.Buffer
	for _, row := range rows {
		check(s.t, sample.WriteJSON(&dump, row))
	}
	if len(rows) > 0 {
		s.write(fmt.Sprintf("dumps/%02d.jsonl", n), dump.String())
	}
}

func (s *site) config() *job.Config { return must(job.Load(s.path("job.toml"))) }

func (s *site) run(options job.Options) *job.Record {
	s.t.Helper()
	record, err := job.Run(s.t.Context(), s.config(), options)
	check(s.t, err)
	return record
}

func (s *site) live(kind string) *job.Version {
	versions := must(job.List(s.config())).Versions
	return versions[slices.IndexFunc(versions, func(v job.Listed) bool { return v.Live && v.Kind == kind })].Version
}

func (s *site) located() []table.Located {
	rows := must(dataset.ReadRows(s.t.Context(), s.path("out/located"), table.LocatedRows))
	slices.SortFunc(rows, func(a, b table.Located) int { return strings.Compare(a.ID, b.ID) })
	return rows
}

// files lists the output's files.
func (s *site) files() (names []string) {
	check(s.t, fs.WalkDir(os.DirFS(s.path("out")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, name)
		}
		return err
	}))
	return names
}

// describe makes rows comparable in spite of NaN.
func describe(rows []table.Located) string {
	var text strings.Builder
	for _, row := range rows {
		fmt.Fprintln(&text, row.ID, row.Point, row.Source, row.Confidence, row.Label, row.Probability)
	}
	return text.String()
}

func flagged(record *job.Record, flag job.Flag) bool {
	return slices.ContainsFunc(record.Warnings, func(w job.Warning) bool { return w.Flag == flag })
}

func summaryOf(record *job.Record, stage string) any {
	return record.Stages[slices.IndexFunc(record.Stages, func(s job.StageRecord) bool { return s.Name == stage })].Summary
}

// due names the stages that ran or would run.
func due(record *job.Record) string {
	var names []string
	for _, stage := range record.Stages {
		if stage.Reason != "" {
			names = append(names, stage.Name)
		}
	}
	return strings.Join(names, ", ")
}
