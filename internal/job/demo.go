package job

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/internal/usage"
)

const (
	demoKind       = "demo"
	demoConfigName = "tweetloc.toml"
	demoCityName   = "city.json"
	demoConfig     = `# The job for Lakeport, a synthetic city. Paths are relative to this file.
out = "out"
title = "Lakeport, a synthetic city"
timezone = "` + sample.Timezone + `"

[inputs]
tweets = ["dumps/*.jsonl.gz"]
crashes = ["crashes.csv"]
labels = ["labels.csv"]
`
	mostDemoDays = 1000 // each is a file in every table
	// mostChecked bounds the true points that are held to check the answers against.
	mostChecked = 1_000_000
)

// DemoSummary is a demo's run, with its answers checked against the synthetic city's true points.
type DemoSummary struct {
	City    sample.Settings `json:"synthetic_city"`
	Config  string          `json:"config"`
	Run     *Record         `json:"run"`
	Hidden  int             `json:"tweets_without_point"`
	Located int             `json:"located"`
	Right   int             `json:"within_1_km"`
}

// Demo writes a synthetic city's dumps and a config into dir, and runs the job on them unless dumpsOnly is set.
func Demo(ctx context.Context, dir string, settings sample.Settings, dumpsOnly bool) (*DemoSummary, error) {
	if settings.Tweets < 0 || settings.Days < 0 {
		return nil, usage.Errorf("--tweets and --days cannot be negative")
	}
	if settings.Days > mostDemoDays {
		return nil, usage.Errorf("--days is %d: the limit is %d", settings.Days, mostDemoDays)
	}
	if !(settings.Geotagged >= 0 && settings.Geotagged <= sample.MostGeotagged) {
		return nil, usage.Errorf("--geotagged is %v: it must be a share of at most %v", settings.Geotagged, sample.MostGeotagged)
	}
	city := sample.New(settings)
	summary := &DemoSummary{City: city.Settings, Config: filepath.Join(dir, demoConfigName)}
	release, err := durable.Claim(dir, demoKind)
	if err != nil {
		return nil, err
	}
	defer release()
	if err := writeDemo(ctx, dir, city); err != nil {
		return nil, err
	}
	if dumpsOnly {
		return summary, nil
	}
	config, err := Load(summary.Config)
	if err != nil {
		return nil, err
	}
	if summary.Run, err = Run(ctx, config, Options{}); err != nil {
		return nil, err
	}
	return summary, summary.check(ctx, city, config.Path(dataset.Located))
}

// writeDemo keeps a config that is already there, which its user may have edited.
func writeDemo(ctx context.Context, dir string, city *sample.City) error {
	earlier := city.Settings
	if err := readJSON(filepath.Join(dir, demoCityName), &earlier); err != nil {
		return err
	}
	if earlier != city.Settings {
		return fmt.Errorf("%s holds another synthetic city (--tweets %d --days %d --geotagged %v --seed %d): remove it, or choose another --out", dir, earlier.Tweets, earlier.Days, earlier.Geotagged, earlier.Seed)
	}
	if err := durable.WriteJSON(filepath.Join(dir, demoCityName), city.Settings); err != nil {
		return err
	}
	if durable.Exists(filepath.Join(dir, demoConfigName)) {
		return nil
	}
	if err := city.WriteDumps(ctx, dir); err != nil {
		return err
	}
	return durable.WriteFile(filepath.Join(dir, demoConfigName), []byte(demoConfig))
}

func (s *DemoSummary) check(ctx context.Context, city *sample.City, located string) error {
	truth := map[string]geo.Point{}
	for tweet := range city.Tweets() {
		if !tweet.Point.Valid() && !tweet.Retweet {
			if truth[tweet.ID] = tweet.Truth; len(truth) == mostChecked {
				break
			}
		}
	}
	s.Hidden = len(truth)
	for record, err := range dataset.Read(ctx, located, table.TweetID, table.Lat, table.Lon) {
		if err != nil {
			return err
		}
		r := table.NewReader(record)
		id, point := r.Strings(table.TweetID), r.Points()
		for i := range int(record.NumRows()) {
			if actual, hidden := truth[id(i)]; hidden && point(i).Valid() {
				if s.Located++; geo.Km(actual, point(i)) <= 1 {
					s.Right++
				}
			}
		}
	}
	return nil
}

func (s *DemoSummary) String() string {
	if s.Run == nil {
		return fmt.Sprintf("Wrote %d synthetic tweets. To run the job on them: tweetloc run --config %s", s.City.Tweets, s.Config)
	}
	return fmt.Sprintf(`Lakeport is a synthetic city of %d tweets over %s. Its figures say nothing about real tweets.

%s
Leaving aside those that had the town's centre for a point: of %d tweets that had none, %d were located, and %d of those lie within 1 km of the truth.

  report.html  the map and the charts: open it in a browser
  located/     every tweet, with its own or an inferred point and its label (GeoParquet)
  incidents/   events seen in tweets, and whether the police reported them
  links/       pairs of a tweet and a crash report
  export/      the models as LightGBM text

To run the job again: tweetloc run --config %s`, s.City.Tweets, plural(s.City.Days, "day"), s.Run, s.Hidden, s.Located, s.Right, s.Config)
}
