// Package locator says where tweets were posted, with a model that package locators trained.
package locator

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/manifest"
)

// DefaultMinConfidence is the confidence below which an answer has no point.
const DefaultMinConfidence = 0.5

const (
	rulesFile       = "rules.json"
	calibrationFile = "calibration.json"
	areaFile        = "area.parquet"
)

// Options shape a model's answers.
type Options struct {
	MinConfidence *float64 `toml:"min_confidence" json:"min_confidence,omitempty" placeholder:"P" help:"Leave the point null below this confidence (default: 0.5)."`
	Scorer        string   `toml:"scorer" json:"scorer,omitempty" placeholder:"NAME" help:"Score trees with native (default) or leaves."`
	Explain       bool     `toml:"explain" json:"explain,omitempty" help:"Add the terms and evidence behind each answer, and the runners-up."`
}

// Check returns a usage error for an impossible option.
func (o Options) Check() error {
	if p := o.minConfidence(); !(p >= 0 && p <= 1) {
		return usage.Errorf("--min-confidence is %v: it must be from 0 to 1", p)
	}
	if !slices.Contains([]string{"", "native", "leaves"}, o.Scorer) {
		return usage.Errorf("--scorer is %q: it must be native or leaves", o.Scorer)
	}
	return nil
}

func (o Options) minConfidence() float64 { return *cmp.Or(o.MinConfidence, new(DefaultMinConfidence)) }

// Rules are the settings and findings that a model applies around its method.
type Rules struct {
	Timezone string   `json:"timezone"`
	NoAuthor bool     `json:"no_author"`
	RadiusKm float64  `json:"radius_km"` // an answer within it is right
	BoxTrust float64  `json:"box_trust"` // how often a place box holds its tweet's point
	Centres  []Centre `json:"town_centres"`
}

// Model locates tweets. It is safe for many goroutines.
type Model struct {
	Method      Method
	Rules       Rules
	Calibration Calibration
	Manifest    *manifest.Model // nil until Seal

	options Options
	centres CentreSet
	cells   []geo.Point // the centres of those with any history: the model's area
	area    cell.Atlas
}

// New returns an uncalibrated model of a method that was fitted to history.
func New(method Method, rules Rules, history []table.Tweet) *Model {
	cells := make([]cell.ID, len(history))
	for i := range history {
		cells[i] = cell.Of(history[i].Point.Rounded())
	}
	slices.Sort(cells)
	m := &Model{Method: method, Rules: rules}
	for _, id := range slices.Compact(cells) {
		m.cells = append(m.cells, id.Centre())
	}
	m.centres, m.area = NewCentreSet(rules.Centres), cell.NewAtlas(m.cells)
	return m
}

// With returns the model with other options. The scorer stays as it was loaded.
func (m *Model) With(options Options) (*Model, error) {
	if _, can := m.Method.(explainer); options.Explain && !can {
		return nil, usage.Errorf("--explain needs a model trained with --method places")
	}
	changed := *m
	changed.options = options
	return &changed, options.Check()
}

// Seal gives the model its Manifest, which holds all its files, and any others, and can be saved.
func (m *Model) Seal(description manifest.Description, others ...manifest.File) error {
	files, features, err := m.Method.Files()
	list := fileList{slices.Concat(files, others), err}
	list.json(rulesFile, false, m.Rules)
	list.json(calibrationFile, slices.ContainsFunc(files, func(file manifest.File) bool { return file.Export }), m.Calibration)
	lat, lon, _ := table.PointColumns(len(m.cells), func(i int) geo.Point { return m.cells[i] })
	list.table(areaFile, table.NewRecord(lat, lon))
	if list.err != nil {
		return list.err
	}
	description.Kind, description.Features = manifest.Locator, features
	m.Manifest, err = manifest.New(description, list.files...)
	return err
}

// Open loads the model in a folder.
func Open(dir string, options Options) (*Model, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	stored, err := manifest.Open(dir, manifest.Locator)
	if err != nil {
		return nil, err
	}
	m, err := Load(stored, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return m, nil
}

// Load is Open for a model that is already in memory.
func Load(stored *manifest.Model, options Options) (*Model, error) {
	load, known := loaders[stored.Method]
	if !known {
		return nil, fmt.Errorf("this tweetloc does not know the method %q: use a newer one", stored.Method)
	}
	m, saved := &Model{Manifest: stored}, &savedModel{Model: stored, Scorer: options.Scorer}
	err := cmp.Or(saved.json(rulesFile, &m.Rules), saved.json(calibrationFile, &m.Calibration), m.loadArea(saved))
	if err = cmp.Or(err, m.Calibration.check()); err != nil {
		return nil, err
	}
	if saved.Zone, err = time.LoadLocation(m.Rules.Timezone); err != nil {
		return nil, err
	}
	if m.Method, err = load(saved); err != nil {
		return nil, err
	}
	m.centres, m.area = NewCentreSet(m.Rules.Centres), cell.NewAtlas(m.cells)
	return m.With(options)
}

func (m *Model) loadArea(saved *savedModel) error {
	record, err := saved.table(areaFile)
	if err != nil {
		return err
	}
	reader := table.NewReader(record, table.Lat, table.Lon)
	point := reader.Points()
	for i := range int(record.NumRows()) {
		m.cells = append(m.cells, point(i))
	}
	return reader.Err()
}
