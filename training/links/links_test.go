package links

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/models/link"
)

var start = time.Date(2024, 3, 4, 9, 0, 0, 0, time.UTC)

// busyCity is synthetic. Its tweets and crashes crowd into one downtown and one rush hour,
// but only the planted tweets have anything to do with a crash. The last day is cut short.
func busyCity(seed uint64, days, planted int) (reports link.Reports, feed link.Feed) {
	random := rand.New(rand.NewPCG(seed, 0))
	draw := func() (geo.Point, time.Time) {
		for {
			at := start.AddDate(0, 0, random.IntN(days)).Add(8*time.Hour + time.Duration(random.NormFloat64()*2*float64(time.Hour)))
			if at.Before(start.AddDate(0, 0, days-1).Add(8 * time.Hour)) {
				return geo.Point{Lat: 41.88, Lon: -87.63}.Moved(2*random.NormFloat64(), 2*random.NormFloat64()), at.Truncate(time.Minute)
			}
		}
	}
	for i := range 40 * days {
		point, at := draw()
		feed.Crashes = append(feed.Crashes, link.Crash{Point: point, Time: at})
		report := link.Report{Point: point.Moved(0.2, 0.1), Time: at.Add(time.Duration(6+random.IntN(10)) * time.Minute), Inferred: true}
		if i >= planted {
			report.Point, report.Time = draw()
			report.Inferred = i%2 == 0
		}
		reports.Rows = append(reports.Rows, report)
		reports.Period.Add(report.Time)
	}
	slices.SortFunc(feed.Crashes, func(a, b link.Crash) int { return a.Time.Compare(b.Time) })
	feed.Coverage = link.NewCoverage(feed.Crashes)
	return reports, feed
}

func measure(t *testing.T, reports link.Reports, feed link.Feed) Result {
	t.Helper()
	e := evaluator{feed: feed, zone: time.UTC}
	reports.Rows = slices.Clone(reports.Rows)
	if err := e.add(t.Context(), "city", reports); err != nil {
		t.Fatal(err)
	}
	return e.Results[0]
}

func TestPlantedLinksBeatChanceWhereTheyAre(t *testing.T) {
	reports, feed := busyCity(1, 14, 140)
	result := measure(t, reports, feed)
	for _, test := range []struct {
		sample, minutes int
		want            bool
	}{{located, 15, true}, {both, 30, true}, {geotagged, 30, false}, {located, 5, false}} {
		point := result.Samples[test.sample].Curve[test.minutes-1]
		if point.Accuracy.beatsChance() != test.want || point.Detection.beatsChance() != test.want {
			t.Errorf("%s at %d minutes: %s and %s", sampleNames[test.sample], test.minutes, point.Accuracy.cells(), point.Detection.cells())
		}
	}
}

func TestUnrelatedTweetsLinkOftenButRarelyBeatChance(t *testing.T) {
	const cities = 150
	alarms, lift := 0, 0.0
	for seed := range uint64(cities) {
		reports, feed := busyCity(seed, 7, 0)
		rate := measure(t, reports, feed).Samples[both].Curve[29].Detection
		if lift += rate.Chance.Lift / cities; rate.beatsChance() {
			alarms++
		}
		if rate.Observed < 0.05 {
			t.Fatalf("only %v of the crashes link: the city is too quiet to test anything", rate.Observed)
		}
	}
	if alarms > cities/40 || math.Abs(lift) > 0.007 {
		t.Errorf("%d of %d cities beat chance, with a mean lift of %.4f", alarms, cities, lift)
	}
}

func TestRatesEqualBruteForce(t *testing.T) {
	reports, feed := busyCity(2, 5, 50)
	result := measure(t, reports, feed)
	for _, point := range result.Samples[both].Curve {
		tweets, crashes := map[int]bool{}, map[int]bool{}
		for j, crash := range feed.Crashes {
			for i, report := range reports.Rows {
				delay := report.Time.Sub(crash.Time).Minutes()
				if delay >= 0 && delay <= float64(point.Minutes) && geo.Km(report.Point, crash.Point) <= 1 {
					tweets[i], crashes[j] = true, true
				}
			}
		}
		if point.Accuracy.Observed != float64(len(tweets))/200 || point.Detection.Observed != float64(len(crashes))/float64(result.Crashes) {
			t.Errorf("%+v, want %d tweets and %d crashes linked", point, len(tweets), len(crashes))
		}
	}
}

func TestTweetsAfterTheFeedStopsAreNotMisses(t *testing.T) {
	reports, feed := busyCity(5, 7, 40*7)
	stop := start.AddDate(0, 0, 5).Add(7 * time.Hour)
	feed.Crashes = slices.DeleteFunc(feed.Crashes, func(c link.Crash) bool { return c.Time.After(stop) })
	feed.Coverage = link.NewCoverage(feed.Crashes)
	if accuracy := measure(t, reports, feed).Samples[both].Curve[29].Accuracy; accuracy.Observed < 0.98 {
		t.Errorf("every tweet follows a crash, but the accuracy is %s", accuracy.cells())
	}
}

func TestShiftsKeepTheClockAcrossSummerTime(t *testing.T) {
	zone, err := time.LoadLocation("America/Chicago")
	if err != nil {
		t.Skip(err)
	}
	reports, feed := busyCity(3, 56, 0)
	days := newCalendar(reports.Period, feed, zone, "")
	for places := 1; places <= days.shifts(); places++ {
		for _, crash := range feed.Crashes {
			if !days.holds(crash.Time) {
				continue
			}
			from, to := crash.Time.In(zone), days.shifted(crash.Time, places).In(zone)
			if from.Equal(to) || !days.holds(to) || from.Format("Mon 15:04") != to.Format("Mon 15:04") {
				t.Fatalf("%v went to %v", from, to)
			}
		}
	}
	if days.shifts() != 6 {
		t.Errorf("%d shifts, want 6 by weeks", days.shifts())
	}
}

func TestTooFewDaysGiveNoChanceAndNoSharedDayAnError(t *testing.T) {
	reports, feed := busyCity(4, 3, 10)
	if result := measure(t, reports, feed); result.Warning == "" || result.Samples[both].Curve[29].Accuracy.Chance != nil {
		t.Errorf("three days gave a chance, or no warning: %q", result.Warning)
	}
	if (&evaluator{zone: time.UTC}).add(t.Context(), "city", reports) == nil {
		t.Error("an empty feed gave no error")
	}
}

func TestOnePlaceAndTimeForAllIsRefused(t *testing.T) {
	const rows = 4500 // whose square is just over link.MostLinks
	point := geo.Point{Lat: 41.88, Lon: -87.63}
	reports := link.Reports{Rows: slices.Repeat([]link.Report{{Point: point, Time: start}}, rows)}
	reports.Period.Add(start)
	e := evaluator{feed: link.Feed{Crashes: slices.Repeat([]link.Crash{{Point: point, Time: start}}, rows)}, zone: time.UTC}
	if err := e.add(t.Context(), "heap", reports); !errors.Is(err, link.ErrTooManyLinks) {
		t.Errorf("evaluating: %v", err)
	}
	if _, err := link.Join(t.Context(), reports.Rows, e.feed.Crashes, link.Settings{}); !errors.Is(err, link.ErrTooManyLinks) {
		t.Errorf("joining: %v", err)
	}
}
