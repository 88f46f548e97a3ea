package job_test

import (
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tweetloc/tweetloc/internal/job"
	"github.com/tweetloc/tweetloc/internal/usage"
)

func TestConfigAsWindowsSavesIt(t *testing.T) {
	s := &site{t: t, dir: t.TempDir()}
	s.write("job.toml", quickConfig)
	want := s.config()
	for _, content := range []string{
		"\uFEFF" + strings.ReplaceAll(quickConfig, "\n", "\r\n"),
		must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(quickConfig)),
	} {
		if s.write("job.toml", content); !reflect.DeepEqual(s.config(), want) {
			t.Errorf("got %+v", s.config())
		}
	}
}

func TestWrongConfigNamesItsFault(t *testing.T) {
	s := &site{t: t, dir: t.TempDir()}
	for _, c := range []struct{ old, wrong, want string }{
		{"trees", "tres", "line 10: unknown key locator.tres"},
		{"trees = 8", `trees = "many"`, "line 10: locator.trees must be a whole number"},
		{`["crashes.csv"]`, `"crashes.csv"`, "line 5: inputs.crashes must be a list"},
		{"trees = 8", "min_confidence = 50", "min_confidence under [locator]"},
		{"trees = 8", "trees = 0", "locator.trees"},
		{"[locator]", "[ingest.tweets]\ntimezone = \"Local\"\n[locator]", "timezone under [ingest.tweets]"},
		{"logistic", "magic", "magic"},
		{"America/Chicago", "Chicago", "timezone"},
		{`out = "out"`, "", "out is missing"},
		{"[locator]", "[models]\nmargin = nan\n[locator]", "models.margin"},
	} {
		s.write("job.toml", strings.Replace(quickConfig, c.old, c.wrong, 1))
		if _, err := job.Load(s.path("job.toml")); !usage.Is(err) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%q: got %v, want %q", c.wrong, err, c.want)
		}
	}
}

func TestDocsListEveryKey(t *testing.T) {
	docs := string(must(os.ReadFile("../../docs/config.md")))
	var visit func(reflect.Type)
	visit = func(section reflect.Type) {
		for field := range section.Fields() {
			key, _, _ := strings.Cut(field.Tag.Get("toml"), ",")
			if field.Type.Kind() == reflect.Struct {
				visit(field.Type)
			} else if field.IsExported() && key != "-" && (key == "" || !strings.Contains(docs, "`"+key+"`")) {
				t.Errorf("docs/config.md lacks the key %q of %s.%s", key, section, field.Name)
			}
		}
	}
	visit(reflect.TypeFor[job.Config]())
}
