package study

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/training/locators"
)

const (
	constantGuess = "constant"
	maxFolds      = 50
)

// Settings say what to compare, and how. A zero field takes its default.
type Settings struct {
	Methods     []string `json:"methods,omitempty" aliases:"method" placeholder:"METHOD" help:"Methods to compare, each with any flags of train locator, such as 'places,l2geo --vote 13' (default: places,individual)."`
	Study       string   `json:"study,omitempty" placeholder:"NAME" help:"A paper's comparison: chapter3, chapter4, chapter5, chapter6 or quadtree."`
	Baseline    string   `json:"baseline,omitempty" placeholder:"METHOD" help:"Test for significance against this (default: the study's own, or the constant guess)."`
	Split       string   `json:"split,omitempty" placeholder:"HOW" help:"Hold tweets back by time (default), by author, or in random folds."`
	Folds       int      `json:"folds,omitempty" placeholder:"K" help:"Test each of K folds of tweets, or of authors, in turn (default: 10 with --split folds)."`
	KeepRepeats bool     `json:"keep_repeats,omitempty" help:"Also test on texts that were seen before, as the thesis does."`
	RadiusKm    float64  `json:"radius,omitempty" name:"radius" placeholder:"KM" help:"An answer this near is right (default: 1; 161 if all methods are quadtrees)."`
	Timezone    string   `json:"timezone,omitempty" placeholder:"ZONE" help:"The zone of hours and weekdays (default: UTC)."`
	MaxQueries  int      `json:"max_queries,omitempty" placeholder:"N" help:"Train each ranker on at most this many tweets."`
	Centres     []string `json:"centres,omitempty" name:"centre" sep:"none" placeholder:"LAT,LON" help:"Treat this point as a town's centre. Repeatable."`
	NotCentres  []string `json:"not_centres,omitempty" name:"not-centre" sep:"none" placeholder:"LAT,LON" help:"Treat this point as a real one. Repeatable."`
	Seed        uint64   `json:"seed,omitempty" placeholder:"N" help:"Seed for all that is drawn at random."`
}

// Candidate is one configuration of one method.
type Candidate struct {
	Name     string // the paper's name for it, or else Flags
	Flags    string // what follows --method in train locator
	Settings locators.Settings
}

// parseCandidate reads a method and its flags, which may follow a name and a colon.
func parseCandidate(text string) (Candidate, error) {
	name, flags, named := strings.Cut(text, ": ")
	if !named {
		flags = text
	}
	words := strings.Fields(flags)
	if len(words) == 0 {
		return Candidate{}, usage.Errorf("--methods has an empty entry")
	}
	c := Candidate{Name: strings.TrimSpace(name), Flags: strings.Join(words, " ")}
	if !named {
		c.Name = c.Flags
	}
	parser, err := kong.New(&c.Settings, kong.NoDefaultHelp())
	if err != nil {
		return c, err
	}
	if _, err = parser.Parse(append([]string{"--method"}, words...)); err == nil {
		err = c.Settings.Check()
	}
	if err != nil {
		return c, usage.Errorf("in %q, %v", text, err)
	}
	if len(c.Settings.Centres)+len(c.Settings.NotCentres) > 0 || c.Settings.RadiusKm != 0 || c.Settings.Timezone != "" {
		return c, usage.Errorf("in %q: --radius, --timezone and the centres hold for all methods alike, so give them outside --methods", text)
	}
	return c, nil
}

// plan is Settings with every default filled in.
type plan struct {
	Settings
	candidates []Candidate // the constant guess first
	baseline   int
}

// Check returns a usage error for a setting that is impossible, or that means nothing in judging a saved model.
func (s Settings) Check(saved bool) error {
	if !saved {
		_, err := s.plan()
		return err
	}
	if !reflect.DeepEqual(s, Settings{KeepRepeats: s.KeepRepeats, Seed: s.Seed}) {
		return usage.Errorf("--model judges a model as it was trained, so it goes only with --keep-repeats, --seed and --out")
	}
	return nil
}

func (s Settings) plan() (*plan, error) {
	named, known := studies[s.Study]
	if !known && s.Study != "" {
		return nil, usage.Errorf("--study is %q: it must be one of %s", s.Study, strings.Join(Names(), ", "))
	}
	if s.Study == "" && len(s.Methods) == 0 {
		s.Methods = []string{locators.DefaultMethod, "individual"}
	}
	if s.Split == "" && s.Folds != 0 {
		s.Split = byFolds
	}
	if s.Split = cmp.Or(s.Split, named.split, byTime); s.Split == byFolds {
		s.Folds = cmp.Or(s.Folds, 10)
	}
	switch {
	case !slices.Contains([]string{byTime, byAuthor, byFolds}, s.Split):
		return nil, usage.Errorf("--split is %q: it must be time, author or folds", s.Split)
	case s.Folds != 0 && (s.Folds < 2 || s.Folds > maxFolds || s.Split == byTime):
		return nil, usage.Errorf("--folds is %d: it must be from 2 to %d, with --split folds or author", s.Folds, maxFolds)
	}
	p := &plan{Settings: s}
	for _, text := range slices.Concat([]string{constantGuess}, named.methods, s.Methods) {
		if _, err := p.add(text); err != nil {
			return nil, err
		}
	}
	var err error
	if p.baseline, err = p.add(cmp.Or(s.Baseline, named.baseline, constantGuess)); err != nil {
		return nil, err
	}
	if p.RadiusKm == 0 {
		compared := p.candidates[min(1, len(p.candidates)-1):]
		p.RadiusKm = slices.MinFunc(compared, func(a, b Candidate) int { return cmp.Compare(a.Settings.Radius(), b.Settings.Radius()) }).Settings.Radius()
	}
	for i := range p.candidates {
		p.share(&p.candidates[i].Settings)
	}
	return p, p.candidates[0].Settings.Check()
}

// add returns the number of a candidate, which it adds unless one has that name.
func (p *plan) add(text string) (int, error) {
	if i := slices.IndexFunc(p.candidates, func(c Candidate) bool { return c.Name == text }); i >= 0 {
		return i, nil
	}
	next, err := parseCandidate(text)
	i := slices.IndexFunc(p.candidates, func(c Candidate) bool { return c.Name == next.Name })
	switch {
	case err != nil:
	case i < 0:
		i, p.candidates = len(p.candidates), append(p.candidates, next)
	case p.candidates[i].Flags != next.Flags:
		err = usage.Errorf("--methods gives the name %q to two methods", next.Name)
	}
	return i, err
}

// share gives a candidate the settings that hold for all.
func (p *plan) share(s *locators.Settings) {
	s.RadiusKm, s.Timezone, s.Centres, s.NotCentres = p.RadiusKm, p.Timezone, p.Centres, p.NotCentres
	s.MaxQueries, s.Seed = cmp.Or(s.MaxQueries, p.MaxQueries), cmp.Or(s.Seed, p.Seed)
}

// describe says how tweets are held back.
func (s Settings) describe() string {
	switch {
	case s.Split == byFolds:
		return fmt.Sprintf("in %d random folds", s.Folds)
	case s.Folds > 0:
		return fmt.Sprintf("in %d folds of authors", s.Folds)
	}
	return "held back by " + s.Split
}
