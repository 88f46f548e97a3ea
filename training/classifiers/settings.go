package classifiers

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/internal/usage"
)

// Settings shape training. The zero value gives the defaults.
type Settings struct {
	Method  string `toml:"method" json:"method" help:"stacked (default), logistic, bayes, tree, forest or random." placeholder:"NAME"`
	Balance bool   `toml:"balance" json:"balance,omitempty" help:"Drop examples at random until all labels are equally common, as the thesis does."`
	Goal    `embed:""`
}

// Goal holds the settings that all methods of a comparison share.
type Goal struct {
	Label           string   `toml:"label" json:"label,omitempty" help:"The label of incident tweets, whose threshold is tuned (default: crash, or else the rarer of two)." placeholder:"LABEL"`
	Only            []string `toml:"only" json:"only,omitempty" help:"Use only the examples with these labels." placeholder:"LABEL"`
	ExpectedRate    float64  `toml:"expected_rate" json:"expected_rate,omitempty" help:"The share of incidents among the tweets to be classified, such as 0.01 (default: as in the examples)." placeholder:"P"`
	TargetPrecision float64  `toml:"target_precision" json:"target_precision,omitempty" help:"Set the threshold to reach this precision, such as 0.9 (default: to reach the best F1)." placeholder:"P"`
	Seed            uint64   `toml:"seed" json:"seed" help:"Seed of the random choices." placeholder:"N"`
}

func (s Settings) method() string { return cmp.Or(s.Method, defaultMethod) }

// Check refuses impossible settings.
func (s Settings) Check() error {
	if _, known := methods[s.method()]; !known {
		return usage.Errorf("there is no classifier method %q: choose from %s", s.Method, strings.Join(slices.Sorted(maps.Keys(methods)), ", "))
	}
	if !(s.ExpectedRate >= 0 && s.ExpectedRate < 1) {
		return usage.Errorf("--expected-rate is %v: it must lie between 0 and 1, as 0.01 does for 1%%", s.ExpectedRate)
	}
	if s.Method == "random" && s.ExpectedRate+s.TargetPrecision > 0 {
		return usage.Errorf("the random method has no threshold to set: leave out --expected-rate and --target-precision, or name other methods")
	}
	if !(s.TargetPrecision >= 0 && s.TargetPrecision < 1) {
		return usage.Errorf("--target-precision is %v: it must lie between 0 and 1, as 0.9 does for 90%%", s.TargetPrecision)
	}
	return nil
}
