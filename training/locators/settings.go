package locators

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/internal/usage"
)

// Answers are rounded to about the least radius, and beyond the greatest a straight line is no distance.
const minRadiusKm, maxRadiusKm = 0.5, 2000

// Settings shape training. A zero field takes its default.
type Settings struct {
	Method     string   `toml:"method" json:"method" placeholder:"NAME" help:"The method (default: places)."`
	NoAuthor   bool     `toml:"no_author" json:"no_author,omitempty" help:"Use and store nothing about who posted."`
	Timezone   string   `toml:"-" json:"timezone,omitempty" placeholder:"ZONE" help:"The zone of hours and weekdays (default: UTC)."`
	Trees      int      `toml:"trees" json:"trees,omitempty" placeholder:"N" help:"Grow this many trees (default: up to 200 for places; l2geo stops early)."`
	MaxQueries int      `toml:"max_queries" json:"max_queries,omitempty" placeholder:"N" help:"For places and l2geo: train the trees on at most this many tweets. All are still indexed."`
	Centres    []string `toml:"centres" json:"centres,omitempty" name:"centre" sep:"none" placeholder:"LAT,LON" help:"Treat this point as a town's centre. Repeatable."`
	NotCentres []string `toml:"not_centres" json:"not_centres,omitempty" name:"not-centre" sep:"none" placeholder:"LAT,LON" help:"Treat this point as a real one. Repeatable."`
	Seed       uint64   `toml:"seed" json:"seed,omitempty" placeholder:"N" help:"Seed for all that is drawn at random."`
	RadiusKm   float64  `toml:"radius" json:"radius,omitempty" name:"radius" placeholder:"KM" help:"Confidence is the probability of lying this near (default: 1; 161 for quadtree)."`

	RetrievalSettings
	CellSettings
	QuadtreeSettings
}

// Check returns a usage error for an impossible setting.
func (s Settings) Check() error {
	if _, known := trainers[s.method()]; !known {
		return usage.Errorf("--method is %q: it must be one of %s", s.Method, strings.Join(Methods(), ", "))
	}
	if s.Trees < 0 || s.MaxQueries < 0 {
		return usage.Errorf("--trees and --max-queries cannot be negative")
	}
	if s.RadiusKm != 0 && !(s.RadiusKm >= minRadiusKm && s.RadiusKm <= maxRadiusKm) {
		return usage.Errorf("--radius is %v: it must be from %v to %v km", s.RadiusKm, minRadiusKm, maxRadiusKm)
	}
	if err := cmp.Or(s.checkEffect(), s.CellSettings.check(), s.QuadtreeSettings.check()); err != nil {
		return err
	}
	if _, err := usage.Timezone(s.Timezone); err != nil {
		return err
	}
	_, err := parsePoints(slices.Concat(s.Centres, s.NotCentres))
	return cmp.Or(err, s.checkRetrieval())
}

// checkEffect refuses a flag that the method would ignore.
func (s Settings) checkEffect() error {
	chosen := []string{s.method()}
	return cmp.Or(
		usage.NeedsMethod("--trees", s.Trees != 0, chosen, "places", "l2geo"),
		usage.NeedsMethod("--retrieval", s.Retrieval != "", chosen, "individual", "aggregated"),
		usage.NeedsMethod("--vote", s.Vote != 0, chosen, "individual", "l2geo"),
		usage.NeedsMethod("--ranker", s.Ranker != "", chosen, "l2geo"),
		usage.NeedsMethod("--features", s.Features != "", chosen, "l2geo"),
		usage.NeedsMethod("--depth", s.Depth != 0, chosen, "l2geo"),
		usage.NeedsMethod("--kernel", s.KernelKm != 0, chosen, "naive-bayes", "kl"),
		usage.NeedsMethod("--smoothing", s.Smoothing != 0 && s.Classifier != "bayes", chosen, "naive-bayes", "kl"),
		usage.NeedsMethod("--bucket", s.Bucket != 0, chosen, "quadtree"),
		usage.NeedsMethod("--grid", s.Grid != "", chosen, "quadtree"),
		usage.NeedsMethod("--classifier", s.Classifier != "", chosen, "quadtree"),
		usage.NeedsMethod("--balanced", s.Balanced, chosen, "quadtree"),
		usage.NeedsMethod("--likeliest-leaf", s.LikeliestLeaf, chosen, "quadtree"),
		usage.NeedsMethod("merging words", s.thresholds() != nil, chosen, "quadtree"),
	)
}

// Radius returns the distance in km within which an answer counts as right.
func (s Settings) Radius() float64 { return cmp.Or(s.RadiusKm, trainers[s.method()].radiusKm) }

func (s Settings) method() string { return cmp.Or(s.Method, DefaultMethod) }

func parsePoints(texts []string) ([]geo.Point, error) {
	var points []geo.Point
	for _, text := range texts {
		latText, lonText, _ := strings.Cut(text, ",")
		lat, latErr := strconv.ParseFloat(strings.TrimSpace(latText), 64)
		lon, lonErr := strconv.ParseFloat(strings.TrimSpace(lonText), 64)
		point := geo.Point{Lat: lat, Lon: lon}
		if latErr != nil || lonErr != nil || !point.Valid() {
			return nil, usage.Errorf("%q is no point: --centre and --not-centre take one such as 29.7629,-95.3832", text)
		}
		points = append(points, point)
	}
	return points, nil
}
