package crashes

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	_ "time/tzdata"

	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/intake/intaketest"
)

func show(b *batch) (text string) {
	for _, c := range b.Rows {
		when := c.OccurredAt.Format("01-02T15:04Z")
		if c.OccurredAt.IsZero() {
			when = "-"
		}
		text += fmt.Sprintf("%.6s %s %s %v %s/%s/%.5s;", c.ID, c.LocalDate.Format("01-02"), when, c.Point, c.Street, c.Severity, c.Source)
	}
	return text
}

var nairobi = intake.Settings{Timezone: "Africa/Nairobi"}

const localMidnights = "id,date,time\n1,2024/01/01 21:00:00+00,1530\n2,2024/01/01 21:00:00+00,\n3,2024/01/02 21:00:00+00,900\n"

// All of these reports are made up.
var tables = []struct {
	name          string
	settings      intake.Settings
	content, want string
}{
	{"Chicago keeps its own zone", nairobi, "CRASH_RECORD_ID,CRASH_DATE,STREET_DIRECTION,STREET_NAME,LATITUDE,LONGITUDE\na,07/01/2024 11:30:00 PM,N,ELM ST,41.5,-87.5\nb,45474.5,,,0,0\n",
		"a 07-01 07-02T04:30Z {41.5 -87.5} N ELM ST//chica;b 07-01 07-01T17:00Z {0 0} //chica;"},
	{"Chicago saved in Europe", intake.Settings{}, "RD_NO;CRASH_DATE;LATITUDE;LONGITUDE\na;01.07.2024 12:00;41,5;-87,5\nb;13.07.2024 12:00;;\n",
		"a 07-01 07-01T17:00Z {41.5 -87.5} //chica;b 07-13 07-13T17:00Z {0 0} //chica;"},
	{"New York", intake.Settings{}, "DATE,TIME,LOCATION,NUMBER OF PERSONS KILLED,UNIQUE KEY\n01/02/2024,0:00,\"(40.5, -73.5)\",1,7\n01/02/2024,,,0,8\n",
		"7 01-02 01-02T05:00Z {40.5 -73.5} /fatal/new-y;8 01-02 - {0 0} //new-y;"},
	{"New York's API", intake.Settings{}, `[{"crash_date":"2024-01-02T00:00:00.000","crash_time":"9:35","collision_id":"7"},{"crash_date":"2024-01-02T00:00:00.000","crash_time":"9:35","collision_id":"8","latitude":"40.5","longitude":"-73.5"}]`,
		"7 01-02 01-02T14:35Z {0 0} //new-y;8 01-02 01-02T14:35Z {40.5 -73.5} //new-y;"},
	{"STATS19", intake.Settings{}, "accident_index,accident_severity,date,time\n20A,2.0,01/07/2024,15:30\n", "20A 07-01 07-01T14:30Z {0 0} /serious/stats;"},
	{"US-Accidents", intake.Settings{}, "ID,Start_Time,Start_Lat,Start_Lng,Timezone\nA-1,2024-01-02 12:00:00,34,-118,US/Pacific\nA-2,2024-01-02 12:00:00,34,-118,\n",
		"A-1 01-02 01-02T20:00Z {34 -118} //us-ac;A-2 01-02 - {34 -118} //us-ac;"},
	{"a later row shows the order", nairobi, "id,date\n1,01/02/2024 12:00\n2,13/02/2024 12:00\n", "1 02-01 02-01T09:00Z {0 0} //table;2 02-13 02-13T09:00Z {0 0} //table;"},
	{"midnights are dates", intake.Settings{}, "id,date\n1,2024-01-02T00:00:00Z\n2,2024-01-02T00:00:00Z\n3,2024-01-03T00:00:00Z\n",
		"1 01-02 - {0 0} //table;2 01-02 - {0 0} //table;3 01-03 - {0 0} //table;"},
	{"STATS19 through R", intake.Settings{}, "ï..Accident_Index,Accident Date,Time\n20A,2024-07-01T00:00:00Z,1899-12-31T15:30:00Z\n", "20A 07-01 07-01T14:30Z {0 0} //stats;"},
	{"a spreadsheet swapped day and month", nairobi, "id,date\n1,13/03/2024\n2,45294\n3,45325\n4,45385\n",
		"1 03-13 - {0 0} //table;2 03-01 - {0 0} //table;3 03-02 - {0 0} //table;4 03-04 - {0 0} //table;"},
	{"serial numbers that merely come early in the month", nairobi, "id,date\n1,13/03/2024\n2,45352\n3,45353\n4,45355\n",
		"1 03-13 - {0 0} //table;2 03-01 - {0 0} //table;3 03-02 - {0 0} //table;4 03-04 - {0 0} //table;"},
	{"local midnights in UTC", nairobi, localMidnights, "1 01-02 01-02T12:30Z {0 0} //table;2 01-02 - {0 0} //table;3 01-03 01-03T06:00Z {0 0} //table;"},
	{"a bare date", intake.Settings{}, "id,date\n1,2024-01-02\n", "1 01-02 - {0 0} //table;"},
	{"a zone in the value", nairobi, `{"features":[{"attributes":{"id":1,"date":1704234600000},"geometry":{"x":36.5,"y":-1.5}}]}`, "1 01-03 01-02T22:30Z {-1.5 36.5} //table;"},
	{"times with a dot", nairobi, "id,date,time\n1,2024-01-02,0.30\n2,2024-01-02,15.30\n", "1 01-02 01-01T21:30Z {0 0} //table;2 01-02 01-02T12:30Z {0 0} //table;"},
	{"an unknown time of day", nairobi, "id,date,time\n1,2024-01-02,9999\n", "1 01-02 - {0 0} //table;"},
	{"grid references are no degrees", nairobi, "id,date,x,y,location\n1,2024-01-02,397228,137185,POINT (36.5 -1.5)\n", "1 01-02 - {-1.5 36.5} //table;"},
}

func TestTables(t *testing.T) {
	for _, c := range tables {
		got, report, err := intaketest.Read(t, NewReader, c.settings, c.content, show)
		if err != nil || report.SetAside > 0 || got != c.want {
			t.Errorf("%s: %v %v\n got %s\nwant %s", c.name, err, report.Problems, got, c.want)
		}
	}
}

func TestRoundedIDsAreDerivedAlikeInAnyZone(t *testing.T) {
	const content = "id,date\n2.00512E+12,2024-01-02 12:00\n2005120000000,2024-01-02 13:00\n2005120000000,2024-01-02 14:00\n"
	ids := func(b *batch) (text string) {
		for _, c := range b.Rows {
			text += c.ID + " "
		}
		return text
	}
	first, _, _ := intaketest.Read(t, NewReader, nairobi, content, ids)
	second, _, err := intaketest.Read(t, NewReader, intake.Settings{Timezone: "UTC"}, content, ids)
	if err != nil || first != second || len(slices.Compact(strings.Fields(first))) != 3 {
		t.Errorf("got %s and %s, %v", first, second, err)
	}
}

func TestNothingIsGuessed(t *testing.T) {
	for content, want := range map[string]string{
		"id,date\n1,2024-01-02 12:00\n":                       "line 2: the time \"2024-01-02 12:00\" has no time zone: give --timezone",
		"id,date\n1,01/01/2024 12:00Z\n2,01/02/2024 12:00Z\n": "--date-order",
		localMidnights: "seems to be a local midnight: give --timezone",
		"id,date,time\n1,2024-01-02,13\n2,2024-01-02,7\n3,2024-01-03,0\n": "an hour without minutes",
		"id,when\n1,2024-01-02\n": "--column time=NAME",
	} {
		if _, _, err := intaketest.Read(t, NewReader, intake.Settings{}, content, show); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func FuzzReader(f *testing.F) {
	for _, c := range tables {
		f.Add(c.content)
	}
	reader, _ := NewReader(nairobi)
	f.Fuzz(func(t *testing.T, content string) {
		for _, row := range intaketest.Rows(t, reader, content) {
			if row.ID == "" || row.LocalDate.IsZero() || !row.OccurredAt.IsZero() && row.OccurredAt.Sub(row.LocalDate).Abs().Hours() > 48 {
				t.Errorf("unsound row %+v", row)
			}
		}
	})
}
