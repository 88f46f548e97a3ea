package table

import (
	"fmt"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/geo"
)

// Columns of the crashes table.
const (
	CrashID    = "crash_id"
	OccurredAt = "occurred_at"
)

// CrashRecord copies crashes into a record of the crashes table.
func CrashRecord(crashes []Crash) arrow.RecordBatch {
	n := len(crashes)
	lat, lon, geometry := PointColumns(n, func(i int) geo.Point { return crashes[i].Point })
	return NewRecord(
		StringColumn(CrashID, n, func(i int) string { return crashes[i].ID }),
		TimeColumn(OccurredAt, n, func(i int) time.Time { return crashes[i].OccurredAt }),
		lat, lon,
		dateColumn("local_date", n, func(i int) time.Time { return crashes[i].LocalDate }),
		StringColumn("street", n, func(i int) string { return crashes[i].Street }),
		StringColumn("severity", n, func(i int) string { return crashes[i].Severity }),
		StringColumn("source", n, func(i int) string { return crashes[i].Source }),
		attributeColumn("other", n, func(i int) []Attribute { return crashes[i].Other }),
		geometry,
	)
}

// Crashes reads a record that has at least crash_id and occurred_at. The strings share the record's memory.
func Crashes(record arrow.RecordBatch) ([]Crash, error) {
	r := NewReader(record, CrashID, OccurredAt)
	if column := Find(record, OccurredAt); column != nil {
		if stamps, ok := column.DataType().(*arrow.TimestampType); ok && stamps.TimeZone == "" { // police keep local time
			return nil, fmt.Errorf("column %q has no time zone: convert the table with `tweetloc ingest crashes --timezone ZONE`", OccurredAt)
		}
	}
	id, occurredAt, localDate, point := r.Strings(CrashID), r.Times(OccurredAt), r.Times("local_date"), r.Points()
	street, severity, source, other := r.Strings("street"), r.Strings("severity"), r.Strings("source"), r.attributes("other")
	return rowsOf(r, func(i int) Crash {
		return Crash{
			ID: id(i), OccurredAt: occurredAt(i), LocalDate: localDate(i), Point: point(i),
			Street: street(i), Severity: severity(i), Source: source(i), Other: other(i),
		}
	})
}
