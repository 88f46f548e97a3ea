// Package intake is what the readers of tweets, crashes and labels share: their settings, the reading of ids,
// points and times, the parallel loop over files, and the account of every record that was read.
package intake

import (
	"time"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"

	"github.com/tweetloc/tweetloc/etl/dates"
	"github.com/tweetloc/tweetloc/internal/usage"
)

// defaultMaxBad is the share of a file's records that may be set aside before the file is refused.
const defaultMaxBad = 0.05

// Settings say how to read files that do not explain themselves. The zero value gives the defaults.
type Settings struct {
	Columns   map[string]string `toml:"columns" json:"columns,omitempty" name:"column" placeholder:"ROLE=NAME" help:"The column that plays a role, such as lat=Y_COORD. An empty name leaves the role out. May be repeated."`
	Timezone  string            `toml:"timezone" json:"timezone,omitempty" placeholder:"ZONE" help:"The zone of times written without one, such as America/Chicago."`
	DateOrder string            `toml:"date_order" json:"date_order,omitempty" placeholder:"dmy|mdy|ymd" help:"How to read 01/02/03 (default: as the file's other dates show)."`
	Encoding  string            `toml:"encoding" json:"encoding,omitempty" placeholder:"NAME" help:"The encoding of text with no byte order mark, such as windows-1252 (default: UTF-8)."`
	MaxBad    *float64          `toml:"max_bad" json:"max_bad,omitempty" placeholder:"SHARE" help:"Fail if more than this share of a file's records are bad (default: 0.05)."`
	Source    string            `toml:"source" json:"source,omitempty" placeholder:"NAME" help:"Who issued the crash reports. A report replaces one with the same id and source."`

	// Unattended has an ingest list the files that are empty or unreadable, and take the rest, instead of failing.
	Unattended bool `toml:"-" json:"-" kong:"-"`
	// Earlier are settings with which the table may have taken the same inputs. The rows that they gave make way for the new ones.
	Earlier []Settings `toml:"-" json:"-" kong:"-"`
}

// Options are Settings that have been checked.
type Options struct {
	Settings
	Zone     *time.Location // nil if none was given
	Order    dates.Order
	encoding encoding.Encoding
	maxBad   float64
}

// Options checks the settings.
func (s Settings) Options() (o Options, err error) {
	o = Options{Settings: s, Order: dates.Order(s.DateOrder), maxBad: defaultMaxBad}
	if s.Timezone != "" {
		if o.Zone, err = usage.Timezone(s.Timezone); err != nil {
			return o, err
		}
	}
	switch o.Order {
	case dates.Unknown, dates.DayFirst, dates.MonthFirst, dates.YearFirst:
	default:
		return o, usage.Errorf("--date-order is %q: give dmy, mdy or ymd", s.DateOrder)
	}
	if s.Encoding != "" {
		if o.encoding, err = htmlindex.Get(s.Encoding); err != nil {
			return o, usage.Errorf("--encoding %q is not known: give a name such as windows-1252, latin1, shift_jis or utf-16le", s.Encoding)
		}
		if o.encoding == unicode.UTF8 {
			o.encoding = nil // its decoder would hide invalid bytes
		}
	}
	if s.MaxBad != nil {
		if o.maxBad = *s.MaxBad; !(o.maxBad >= 0 && o.maxBad <= 1) {
			return o, usage.Errorf("--max-bad is %v: give a share from 0 to 1", o.maxBad)
		}
	}
	return o, nil
}
