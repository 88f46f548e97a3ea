package dates

import (
	"errors"
	"testing"
	"time"
	_ "time/tzdata"
)

func show(s Stamp) string {
	switch {
	case !s.HasClock:
		return s.Wall.Format(time.DateOnly)
	case s.Zoned:
		return s.Wall.Add(-s.Offset).Format(time.RFC3339Nano)
	}
	return s.Wall.Format("2006-01-02 15:04:05.999")
}

var forms = map[string]string{
	"Wed Mar 22 07:41:49 +0000 2017":          "2017-03-22T07:41:49Z",
	"Wed Mar 22 07:41:49 -0500 2017":          "2017-03-22T12:41:49Z",
	"Wed Mar 22 07:41:49 EDT 2017":            "2017-03-22T11:41:49Z",
	"Wed, 22 Mar 2017 07:41:49 +0000":         "2017-03-22T07:41:49Z",
	"Wed Mar 22 2017 07:41:49 GMT+0100 (CET)": "2017-03-22T06:41:49Z",
	"2017-03-22T07:41:49.250Z":                "2017-03-22T07:41:49.25Z",
	"2017-03-22 07:41:49+05:30":               "2017-03-22T02:11:49Z",
	"2017/03/22 04:00:00+00":                  "2017-03-22T04:00:00Z",
	"2017-03-22 07:41:49 UTC":                 "2017-03-22T07:41:49Z",
	"2017-03-22 07:41:49 CST":                 "2017-03-22 07:41:49",
	"2017-03-22T07:41:49.000":                 "2017-03-22 07:41:49",
	"20170322T074149Z":                        "2017-03-22T07:41:49Z",
	"03/22/2017 12:05:00 AM":                  "2017-03-22 00:05:00",
	"3/22/17 12:05\u202fPM":                   "2017-03-22 12:05:00",
	"22.03.2017 19.05":                        "2017-03-22 19:05:00",
	"2017 Mar 22 07:41:49 PM":                 "2017-03-22 19:41:49",
	"March 22nd, 2017 at 3 p.m.":              "2017-03-22 15:00:00",
	"22-Mar-17":                               "2017-03-22",
	"05/05/2017":                              "2017-05-05",
	"20170322":                                "2017-03-22",
	"43549.61319":                             "2019-03-25 14:43:00",
	"43549,5":                                 "2019-03-25 12:00:00",
	"1490168509":                              "2017-03-22T07:41:49Z",
	"1490168509250":                           "2017-03-22T07:41:49.25Z",
}

func TestParse(t *testing.T) {
	for text, want := range forms {
		if got, err := Parse(text, Unknown); err != nil || show(got) != want {
			t.Errorf("%q: got %s, %v, want %s", text, show(got), err, want)
		}
	}
	for _, text := range []string{"", "soon", "2017", "2017-02-30T00:00:00Z", "13/13/2017", "2017-03-22 25:00", "1.49017E+12", "12:30", "1899-11-30", "2017-03-22 7"} {
		if got, err := Parse(text, Unknown); err == nil {
			t.Errorf("%q: got %s, want an error", text, show(got))
		}
	}
}

func TestOrder(t *testing.T) {
	if _, err := Parse("01/02/03", Unknown); !errors.Is(err, ErrAmbiguous) {
		t.Errorf("got %v, want ErrAmbiguous", err)
	}
	for order, want := range map[Order]string{DayFirst: "2003-02-01", MonthFirst: "2003-01-02", YearFirst: "2001-02-03"} {
		if got, err := Parse("01/02/03", order); err != nil || show(got) != want {
			t.Errorf("%s: got %s, %v, want %s", order, show(got), err, want)
		}
	}
}

func TestWithClock(t *testing.T) {
	date, _ := Parse("2021-09-11T00:00:00.000", Unknown)
	for text, want := range map[string]string{
		"": "", "0:00": " 00:00:00", "2:39 PM": " 14:39:00", "930": " 09:30:00", "0005": " 00:05:00", "1530.0": " 15:30:00", "15.30": " 15:30:00",
		"0.75": " 18:00:00", "6.9444444444444447E-4": " 00:01:00", "1899-12-30T15:30:00": " 15:30:00",
	} {
		if got, err := date.WithClock(text); err != nil || show(got) != "2021-09-11"+want {
			t.Errorf("%q: got %s, %v, want%s", text, show(got), err, want)
		}
	}
}

func TestClockChanges(t *testing.T) {
	for _, c := range []struct {
		zone, wall, want string
		doubtful         bool
	}{
		{"America/Chicago", "2024-03-10 01:59", "07:59", false},
		{"America/Chicago", "2024-03-10 02:30", "08:30", true},
		{"America/Chicago", "2024-03-10 03:00", "08:00", false},
		{"America/Chicago", "2024-11-03 01:30", "06:30", true},
		{"America/Chicago", "2024-11-03 01:30 CST", "07:30", false},
		{"America/Chicago", "2024-11-03 02:00", "08:00", false},
		{"Europe/London", "2024-10-27 01:30", "00:30", true},
	} {
		zone, _ := time.LoadLocation(c.zone)
		stamp, _ := Parse(c.wall, Unknown)
		if got, doubtful := stamp.In(zone); got.Format("15:04") != c.want || doubtful != c.doubtful {
			t.Errorf("%s in %s: got %s, %v", c.wall, c.zone, got, doubtful)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range forms {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = Stamp{}.WithClock(text)
		got, err := Parse(text, Unknown)
		if want, failed := time.Parse(time.RFC3339Nano, text); failed == nil && err == nil && !got.Wall.Add(-got.Offset).Equal(want) {
			t.Errorf("%q: got %s, want %s", text, show(got), want)
		}
	})
}
