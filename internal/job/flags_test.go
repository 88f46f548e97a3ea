package job

import (
	"slices"
	"testing"
)

func TestNightsAreFlagged(t *testing.T) {
	usual := Intake{Read: 10_000, New: 9_990, Points: 100, SetAside: 10}
	backlog := Intake{Read: 900_000, New: 900_000, Points: 9_000}
	for _, c := range []struct {
		tonight Intake
		want    []Flag
	}{
		{Intake{Read: 13_000, New: 12_000, Points: 90, SetAside: 25}, nil},
		{Intake{Read: 10_000}, []Flag{NoNewInput}},
		{Intake{Read: 3_000, New: 3_000, Points: 30}, []Flag{Volume}},
		{Intake{Read: 10_000, New: 10_000, Points: 5}, []Flag{PointShare}},
		{Intake{Read: 10_000, New: 9_800, Points: 100, SetAside: 200}, []Flag{BadRecords}},
	} {
		j := &job{state: &state{Tonight: c.tonight, Nights: []Intake{backlog, usual, usual}}, record: &Record{}}
		j.closeNight()
		var got []Flag
		for _, warning := range j.record.Warnings {
			got = append(got, warning.Flag)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %v, want %v", c.tonight, got, c.want)
		}
	}
}
