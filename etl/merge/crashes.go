package merge

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/crashes"
)

// Crashes is the kind of the crashes table.
var Crashes = &Kind[table.Crash]{
	name: dataset.Crashes, idColumn: table.CrashID, record: table.CrashRecord, rows: table.Crashes,
	encode: encodeCrash, decode: decodeCrash, same: sameCrash, revises: revisesCrash, versioned: true,

	id:       func(c *table.Crash) *string { return &c.ID },
	position: func(c *table.Crash) (time.Time, geo.Point) { return c.OccurredAt, c.Point },
	identity: crashIdentity,
	combine: func(held, arrived *table.Crash) {
		id := held.ID
		*held = *arrived
		held.ID = id
	},
}

func crashIdentity(c *table.Crash) []string {
	return []string{c.Source, fmt.Sprint(c.OccurredAt.UnixMicro(), c.LocalDate.Unix(), c.Point)}
}

func encodeCrash(e *encoder, c *table.Crash) {
	e.strings(c.ID, c.Street, c.Severity, c.Source)
	e.time(c.OccurredAt)
	e.time(c.LocalDate)
	e.point(c.Point)
	e.count(len(c.Other))
	for _, other := range c.Other {
		e.strings(other.Name, other.Value)
	}
}

func decodeCrash(d *decoder, c *table.Crash) {
	c.ID, c.Street, c.Severity, c.Source = d.string(), d.string(), d.string(), d.string()
	c.OccurredAt, c.LocalDate, c.Point = d.time(), d.time(), d.point()
	count := d.count()
	c.Other = slices.Grow(c.Other[:0], count)
	for range count {
		c.Other = append(c.Other, table.Attribute{Name: d.string(), Value: d.string()})
	}
}

// The ids of an unnamed source may be mere row numbers, or another town's, so its reports must also agree in time or place.
const (
	sameSceneKm = 1
	sameTownKm  = 100
)

// apartKm is 0 if either point is unknown.
func apartKm(a, b *table.Crash) float64 {
	if !a.Point.Valid() || !b.Point.Valid() {
		return 0
	}
	return geo.Km(a.Point, b.Point)
}

func sameCrash(a, b *table.Crash) bool {
	if a.Source != b.Source || !strings.HasPrefix(a.Source, crashes.UnnamedSource) {
		return a.Source == b.Source
	}
	near := float64(sameTownKm)
	if a.OccurredAt.IsZero() {
		near = sameSceneKm
	}
	return a.OccurredAt.Equal(b.OccurredAt) && a.LocalDate.Equal(b.LocalDate) && apartKm(a, b) <= near
}

func revisesCrash(a, b *table.Crash) bool {
	switch {
	case a.Source != b.Source:
		return false
	case a.LocalDate.Equal(b.LocalDate):
		return apartKm(a, b) <= sameTownKm
	case a.Point.Valid() && b.Point.Valid():
		return apartKm(a, b) <= sameSceneKm
	}
	return a.Street == b.Street && slices.Equal(a.Other, b.Other) && (a.Street != "" || len(a.Other) > 0)
}
