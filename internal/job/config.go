package job

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/internal/explicit"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/models/link"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/training/classifiers"
	"github.com/tweetloc/tweetloc/training/locators"
)

const (
	defaultHistoryDays = 365
	defaultMargin      = 0.02
	defaultKeep        = 5
)

// Config is the job's config file. Each stage's section holds the settings of that stage's command.
type Config struct {
	Out      string `toml:"out"`
	Timezone string `toml:"timezone"`
	Title    string `toml:"title"`
	Inputs   struct {
		Tweets  []string `toml:"tweets"`
		Crashes []string `toml:"crashes"`
		Labels  []string `toml:"labels"`
	} `toml:"inputs"`
	Ingest struct {
		Tweets  intake.Settings `toml:"tweets"`
		Crashes intake.Settings `toml:"crashes"`
		Labels  intake.Settings `toml:"labels"`
	} `toml:"ingest"`
	Locator struct {
		locators.Settings
		locator.Options
	} `toml:"locator"`
	Classifier struct {
		classifiers.Settings
		classifier.Options
	} `toml:"classifier"`
	Link   link.Settings `toml:"link"`
	Models struct {
		HistoryDays int     `toml:"history_days"`
		Margin      float64 `toml:"margin"`
		Keep        int     `toml:"keep"`
	} `toml:"models"`

	dir string // of the file, to which its paths are relative
}

// Load reads and checks a config file.
func Load(path string) (*Config, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("reading --config: %w", err)
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	c := &Config{dir: dir}
	c.Models.HistoryDays, c.Models.Margin, c.Models.Keep = defaultHistoryDays, defaultMargin, defaultKeep
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), content)
	var written map[string]any
	if err = cmp.Or(err, toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(c), toml.Unmarshal(text, &written)); err != nil {
		return nil, usage.Errorf("%s: %w", path, explain(err))
	}
	if err := cmp.Or(c.complete(), explicit.Keys(written, c)); err != nil {
		return nil, usage.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// complete passes shared settings on to the stages, and checks them all before any stage has run.
func (c *Config) complete() error {
	switch _, zoneErr := usage.Timezone(c.Timezone); {
	case c.Out == "":
		return errors.New(`out is missing: it names the output folder, as in out = "out"`)
	case len(c.Inputs.Tweets) == 0:
		return errors.New(`inputs.tweets is missing: it names the dumps, as in tweets = ["dumps/*.jsonl.gz"]`)
	case zoneErr != nil:
		return fmt.Errorf(`timezone is %q: it must be a name such as "America/Chicago"`, c.Timezone)
	case c.Models.HistoryDays < 1 || c.Models.Keep < 1:
		return errors.New("models.history_days and models.keep must be at least 1")
	case !(0 <= c.Models.Margin && c.Models.Margin <= 1):
		return fmt.Errorf("models.margin is %v: it must be from 0 to 1, as 0.02 is for two points", c.Models.Margin)
	}
	c.Locator.Timezone = cmp.Or(c.Locator.Timezone, c.Timezone)
	c.Ingest.Crashes.Timezone = cmp.Or(c.Ingest.Crashes.Timezone, c.Timezone)
	c.Ingest.Tweets.Unattended, c.Ingest.Crashes.Unattended = true, true // one bad night must not stop the later ones
	c.Link.Label = cmp.Or(c.Link.Label, c.Classifier.Label, c.Link.IncidentLabel())
	c.Classifier.Label = cmp.Or(c.Classifier.Label, c.Link.Label)
	for section, settings := range map[string]intake.Settings{"tweets": c.Ingest.Tweets, "crashes": c.Ingest.Crashes, "labels": c.Ingest.Labels} {
		if _, err := settings.Options(); err != nil {
			return inSection("ingest."+section, err)
		}
	}
	return cmp.Or(
		inSection("locator", c.Locator.Settings.Check()), inSection("locator", c.Locator.Options.Check()),
		inSection("classifier", c.Classifier.Check()), inSection("link", c.Link.Check()),
	)
}

// Path returns the path of something in the output folder.
func (c *Config) Path(names ...string) string {
	return filepath.Join(c.resolve(c.Out), filepath.Join(names...))
}

func (c *Config) resolve(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(c.dir, path)
}

// relative names a file in the same way from any working folder, and after the config's folder is moved. One outside that folder keeps its whole path.
func (c *Config) relative(path string) string {
	if name, err := filepath.Rel(c.dir, path); err == nil && filepath.IsLocal(name) {
		path = name
	}
	return filepath.ToSlash(path)
}
