// Package crashes reads police crash reports: the tables of known publishers by their headers, and any other by its column names.
package crashes

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/source"
	"github.com/tweetloc/tweetloc/etl/tabular"
)

// UnnamedSource starts the source of reports whose publisher is not known. The rest of it is made from
// the names of the table's id and time columns, so that the same kind of export always has the same source.
const UnnamedSource = "table-"

var (
	errNoDate = errors.New("the row has no date")
	errZone   = errors.New("the row's time zone is not a known one")
)

type batch = intake.Batch[table.Crash]

// NewReader returns a reader of crash reports.
func NewReader(settings intake.Settings) (intake.Reader[table.Crash], error) {
	columns := tabular.Columns{Roles: roles, Required: []int{occurred}, Chosen: settings.Columns}
	options, err := settings.Options()
	return intake.Reader[table.Crash]{Noun: "crashes", Options: options,
		Pieces: func(ctx context.Context, file *source.File) iter.Seq2[intake.Piece[table.Crash], error] {
			return intake.Tables(ctx, file, options, columns, occurred, clock, func(t intake.Table) func([]string, *batch) error {
				return newMaker(t, options).add
			})
		}}, errors.Join(err, columns.Check())
}

// maker makes crashes of the rows of one block.
type maker struct {
	intake.Table
	layout
	columnOf map[string]int
	others   []int
	own      bool // the table is one of ours
	given    *time.Location
	zones    map[string]*time.Location
}

func newMaker(t intake.Table, options intake.Options) *maker {
	m := &maker{Table: t, columnOf: map[string]int{}, given: options.Zone, zones: map[string]*time.Location{}}
	for i, name := range slices.Backward(t.Header) {
		m.columnOf[tabular.Key(name)] = i
	}
	m.layout = layoutOf(m.columnOf)
	m.Order = cmp.Or(m.Order, m.order)
	m.own = slices.Contains(t.Header, table.OccurredAt) && slices.Contains(t.Header, "local_date") && slices.Contains(t.Header, "other")
	seen := map[string]bool{"": true}
	for i, name := range t.Header {
		role := slices.Index(t.Binding, i)
		if !seen[name] && (role < 0 || role == zone || role == point && tabular.Key(name) == "location") {
			m.others = append(m.others, i)
		}
		seen[name] = true
	}
	if m.source = cmp.Or(options.Source, m.source); m.source == "" {
		kind := intake.DeriveID(tabular.Key(t.Cell(t.Header, id)), tabular.Key(t.Cell(t.Header, occurred)))
		m.source = UnnamedSource + kind[1:7]
	}
	return m
}

func (m *maker) add(cells []string, b *batch) error {
	if slices.ContainsFunc(cells, func(cell string) bool { return !utf8.ValidString(cell) }) {
		return intake.ErrEncoding
	}
	value := func(role int) string { return tabular.Value(m.Cell(cells, role)) }
	byKey := func(keys ...string) string {
		for _, key := range keys {
			if at, found := m.columnOf[key]; found && tabular.Value(cells[at]) != "" {
				return tabular.Value(cells[at])
			}
		}
		return ""
	}
	c := table.Crash{ID: exactID(value(id)), Street: value(street), Severity: value(severity), Source: cmp.Or(value(issuer), m.source)}
	date := value(occurred)
	if m.own {
		date = cmp.Or(date, byKey("localdate"))
	}
	wall, err := m.setTime(&c, date, value(clock), value(zone), &b.Counts)
	if err != nil {
		return err
	}
	var faults intake.Counts
	if c.Point = faults.Point(value(lat), value(lon)); !c.Point.Valid() {
		c.Point = faults.Pair(value(point), intake.ByForm)
	}
	if c.Point.Valid() {
		b.Counts.Points++
	} else if faults.BadPoints > 0 {
		b.Counts.BadPoints++
	}
	if m.refine != nil {
		m.refine(&c.Street, &c.Severity, byKey)
	}
	c.Other = make([]table.Attribute, 0, len(m.others))
	for _, at := range m.others {
		if cell := tabular.Value(cells[at]); cell != "" {
			c.Other = append(c.Other, table.Attribute{Name: strings.ToValidUTF8(m.Header[at], "\ufffd"), Value: cell})
		}
	}
	if m.own {
		restore(&c, byKey)
	}
	if c.ID == "" {
		c.ID = deriveID(&c, wall)
		b.Counts.DerivedIDs++
	}
	b.Add(c)
	return nil
}

// setTime also returns the time as it was written.
func (m *maker) setTime(c *table.Crash, date, clockText, zoneName string, counts *intake.Counts) (wall time.Time, _ error) {
	if date == "" {
		return wall, errNoDate
	}
	stamp, err := m.Stamp(date, clockText, m.Binding[clock] >= 0)
	if err != nil {
		return wall, err
	}
	local, err := m.location(cmp.Or(zoneName, m.zone))
	if err != nil {
		return wall, err
	}
	if wall = stamp.Wall; stamp.HasClock || !stamp.Midnight() {
		stamp = stamp.Local(local)
	}
	c.LocalDate = stamp.Date()
	switch known := stamp.Zoned || local != nil; {
	case stamp.HasClock && known:
		var doubtful bool
		if c.OccurredAt, doubtful = stamp.In(local); doubtful {
			counts.ClockChanges++
		}
		c.OccurredAt = c.OccurredAt.Truncate(time.Microsecond)
	case stamp.HasClock && m.Binding[zone] < 0:
		return wall, intake.NeedZone(strings.TrimSpace(date + " " + clockText))
	default:
		counts.NoTimeOfDay++
	}
	return wall, nil
}

// location returns the named zone, or with no name the one that the user gave, if any.
func (m *maker) location(name string) (*time.Location, error) {
	if name == "" {
		return m.given, nil
	}
	if m.zones[name] == nil {
		loaded, err := time.LoadLocation(name)
		if err != nil || loaded == time.Local {
			return nil, errZone
		}
		m.zones[name] = loaded
	}
	return m.zones[name], nil
}

// restore takes back the columns that only our own tables have.
func restore(c *table.Crash, byKey func(...string) string) {
	c.Source = cmp.Or(byKey("source"), c.Source)
	if day, err := time.Parse(time.DateOnly, byKey("localdate")); err == nil {
		c.LocalDate = day
	}
	var pairs []struct{ Key, Value string }
	if json.Unmarshal([]byte(cmp.Or(byKey("other"), "[]")), &pairs) == nil {
		c.Other = c.Other[:0]
		for _, pair := range pairs {
			c.Other = append(c.Other, table.Attribute{Name: pair.Key, Value: pair.Value})
		}
	}
}

// exactID also knows a rounded id that has been written out in full again, such as 2005120000000.
func exactID(id string) string {
	const shortestRounded, keptDigits = 12, 15 // by a spreadsheet
	id = intake.ExactID(id)
	if intake.IsDigits(id) && len(id) >= shortestRounded && (strings.HasSuffix(id, "000000") || len(id) > keptDigits+2 && strings.Trim(id[keptDigits:], "0") == "") {
		return ""
	}
	return id
}

// deriveID depends neither on the time zone, which a user may correct, nor on the order or spelling of the columns.
func deriveID(c *table.Crash, wall time.Time) string {
	content := make([]string, 0, len(c.Other)+1)
	for _, other := range c.Other {
		content = append(content, tabular.Key(other.Name)+"="+other.Value)
	}
	slices.Sort(content)
	return intake.DeriveID(append(content, fmt.Sprintf("%d %.6f", wall.Unix(), c.Point), c.Street, c.Severity)...)
}
