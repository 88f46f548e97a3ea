package locators

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/locator"
)

// lakeport is a synthetic city in which every tweet has a point: a history, later tweets, and a places model.
type lakeport struct {
	history, later []table.Tweet
	model          *locator.Model
	summary        Summary
}

var (
	quickPlaces = Settings{MaxQueries: 6000, Trees: 60, Timezone: sample.Timezone}
	anyGuess    = locator.Options{MinConfidence: new(0.0)}

	harbour, hill = sample.Centre.Moved(4, 4), sample.Centre.Moved(-4, -4)
	movingDay     = sample.Start.Add(4 * 24 * time.Hour)
)

var trainedLakeport = sync.OnceValues(func() (city lakeport, err error) {
	var tweets []table.Tweet
	for tweet := range sample.New(sample.Settings{Tweets: 6000, Days: 10}).Tweets() {
		if tweet.Kind != sample.CrossPost {
			tweet.Point = tweet.Truth
		}
		tweets = append(tweets, tweet.Tweet)
	}
	cut := len(tweets) * 4 / 5
	city.history, city.later = tweets[:cut:cut], tweets[cut:]
	for hour := 24; hour < 7*24; hour += 2 {
		mover := table.Tweet{ID: fmt.Sprint(hour), CreatedAt: sample.Start.Add(time.Duration(hour) * time.Hour), UserID: "mover", Text: fmt.Sprint("hmm ", hour), Point: harbour}
		if mover.CreatedAt.After(movingDay) {
			mover.Point = hill
		}
		bot := table.Tweet{ID: fmt.Sprint("b", hour), CreatedAt: mover.CreatedAt, UserID: "gauge", Text: "Barometer steady, drizzle 0 mm, humidity 80%", Point: sample.Centre.Moved(9, -9)}
		city.history = append(city.history, mover, bot)
	}
	trained, summary, err := Train(context.Background(), city.history, quickPlaces)
	if err != nil {
		return city, err
	}
	city.summary = summary
	city.model, err = locator.Load(trained.Manifest, anyGuess)
	return city, err
})

func placesCity(t *testing.T) lakeport {
	t.Helper()
	city, err := trainedLakeport()
	if err != nil {
		t.Fatal(err)
	}
	return city
}

func withoutPoints(tweets []table.Tweet) []table.Tweet {
	hidden := slices.Clone(tweets)
	for i := range hidden {
		hidden[i].Point = geo.Point{}
	}
	return hidden
}

func boxAround(p geo.Point, km float64) geo.Box {
	return geo.Box{West: p.Lon, South: p.Lat, East: p.Lon, North: p.Lat}.Widened(km)
}

func TestPlacesIsAccurateAndCalibrated(t *testing.T) {
	city := placesCity(t)
	verdict := Judge(city.model, city.later)
	if verdict.All.Right < 0.35 || verdict.NewAuthors.Right < 0.2 || verdict.NewAuthors.Right >= verdict.All.Right {
		t.Errorf("too few are right:\n%s", verdict)
	}
	if verdict.All.CalibrationError > 0.07 || verdict.NewAuthors.CalibrationError > 0.07 || verdict.All.Precision < 0.7 {
		t.Errorf("confidence misleads:\n%s", verdict)
	}
}

func TestAnswersAreRoundedAndInsideTheirBoxes(t *testing.T) {
	city := placesCity(t)
	tweets := withoutPoints(city.later)
	for i, answer := range city.model.Locate(tweets) {
		if tweets[i].Retweet != (answer.Source == "") || answer.Point != answer.Point.Rounded() {
			t.Fatalf("%+v gets %+v", tweets[i], answer)
		}
		box := tweets[i].Place.Box
		if width, height := box.SizeKm(); !tweets[i].Retweet && min(width, height) > 0.6 && !box.Contains(answer.Point) {
			t.Fatalf("%v lies outside %v", answer.Point, box)
		}
	}
}

func TestRulesAroundTheMethod(t *testing.T) {
	model, now := placesCity(t).model, sample.Start.Add(9*24*time.Hour)
	for _, c := range []struct {
		name   string
		tweet  table.Tweet
		source string
		near   geo.Point
	}{
		{"own point", table.Tweet{Point: hill}, table.SourceGPS, hill},
		{"retweet", table.Tweet{Point: hill, Retweet: true}, "", geo.Point{}},
		{"town centre", table.Tweet{Point: sample.Centre, UserID: "mover", CreatedAt: now}, table.SourceInferred, hill},
		{"box outside the area", table.Tweet{UserID: "mover", Place: table.Place{Box: boxAround(geo.Point{Lat: 48.8, Lon: 2.3}, 5)}}, "", geo.Point{}},
		{"small box", table.Tweet{UserID: "mover", CreatedAt: now, Place: table.Place{Box: boxAround(harbour.Moved(-2, 0), 0.3)}}, table.SourceInferred, harbour.Moved(-2, 0)},
		{"a town's box that is a point", table.Tweet{UserID: "mover", CreatedAt: now, Place: table.Place{Type: "city", Box: boxAround(harbour, 0)}}, table.SourceInferred, hill},
		{"before the author moved", table.Tweet{UserID: "mover", CreatedAt: movingDay.Add(-time.Hour)}, table.SourceInferred, harbour},
		{"after the author moved", table.Tweet{UserID: "mover", CreatedAt: now}, table.SourceInferred, hill},
		{"undated", table.Tweet{UserID: "mover"}, table.SourceInferred, geo.Point{}},
	} {
		c.tweet.Text = "hmm"
		if got := model.LocateOne(c.tweet); got.Source != c.source || c.near.Valid() && geo.Km(got.Point, c.near) > 1 {
			t.Errorf("%s: got %+v, want %q near %v", c.name, got, c.source, c.near)
		}
	}
}

func TestAnUnsureGuessKeepsItsConfidenceButNoPoint(t *testing.T) {
	model, _ := placesCity(t).model.With(locator.Options{})
	for _, text := range []string{"", "so tired of this drizzle"} { // the second shares a word with a bot
		got := model.LocateOne(table.Tweet{Text: text, UserID: "newcomer", CreatedAt: sample.Start.Add(9 * 24 * time.Hour)})
		if got.Point.Valid() || got.Source != "" || !(got.Confidence < 0.5) {
			t.Errorf("%q gets %+v", text, got)
		}
	}
}

func TestConfidenceFadesAsTheModelAges(t *testing.T) {
	model, last := placesCity(t).model, 1.0
	for _, days := range []int{30, 100, 1000} {
		got := model.LocateOne(table.Tweet{Text: "hmm", UserID: "mover", CreatedAt: sample.Start.AddDate(0, 0, days)}).Confidence
		if got >= last {
			t.Errorf("after %d days confidence is %.3f, up from %.3f", days, got, last)
		}
		last = got
	}
}

func TestExplain(t *testing.T) {
	model, err := placesCity(t).model.With(locator.Options{Explain: true})
	if err != nil {
		t.Fatal(err)
	}
	got := model.LocateOne(table.Tweet{Text: "Barometer steady, drizzle 0 mm, humidity 80%", UserID: "gauge"})
	if !slices.Contains(got.Why.Terms, "Barometer") || !slices.Contains(got.Why.Evidence, "author") || len(got.Why.RunnersUp) == 0 {
		t.Fatalf("got %+v", got.Why)
	}
	for _, other := range got.Why.RunnersUp {
		if other.Confidence > got.Confidence || geo.Km(other.Point, got.Point) <= 1 {
			t.Errorf("runner-up %+v beside %+v", other, got)
		}
	}
}

func TestLeavesAndSingleCallsGiveTheSameAnswers(t *testing.T) {
	city := placesCity(t)
	viaLeaves, err := locator.Load(city.model.Manifest, locator.Options{MinConfidence: new(0.0), Scorer: "leaves"})
	if err != nil {
		t.Fatal(err)
	}
	tweets := withoutPoints(city.later[:200])
	for i, want := range city.model.Locate(tweets) {
		if got := viaLeaves.LocateOne(tweets[i]); got.Point != want.Point || math.Abs(got.Confidence-want.Confidence) > 1e-9 {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}

func TestAModelHoldsNoTextAndNamesItsCentres(t *testing.T) {
	city := placesCity(t)
	if centres := city.summary.Centres; len(centres) != 1 || centres[0].Point != sample.Centre {
		t.Errorf("centres are %+v", centres)
	}
	for _, file := range city.model.Manifest.Files {
		if bytes.Contains(bytes.ToLower(file.Data), []byte("barometer")) || bytes.Contains(file.Data, []byte("mover")) {
			t.Errorf("%s holds a word or an author", file.Name)
		}
	}
}

func TestNoAuthorGivesTheSameModelWhoeverPostedAndOnAnyThreads(t *testing.T) {
	history, settings := slices.Clone(placesCity(t).history[:800]), Settings{NoAuthor: true, MaxQueries: 500, Trees: 5}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var ids []string
	for _, threads := range []int{1, 3} {
		runtime.GOMAXPROCS(threads)
		model, _, err := Train(t.Context(), history, settings)
		if err != nil {
			t.Fatal(err)
		}
		ids = append(ids, model.Manifest.ID)
		for i := range history {
			history[i].UserID = fmt.Sprint(i % 7)
		}
	}
	if ids[0] != ids[1] {
		t.Errorf("model ids differ: %v", ids)
	}
}

func TestOneModelServesFarApartCities(t *testing.T) {
	towns := map[string]geo.Point{"taveuni": {Lat: -16.8, Lon: 179.9999}, "svalbard": {Lat: 78.22, Lon: 15.63}, "quito": {Lat: -0.001, Lon: -78.5}}
	var tweets []table.Tweet
	for i := range 600 {
		name := []string{"taveuni", "svalbard", "quito"}[i%3]
		tweets = append(tweets, table.Tweet{ID: fmt.Sprint(i), Text: fmt.Sprint("hello from ", name, " ", i), Point: towns[name].Moved(float64(i%17-8)/25, float64(i%13-6)/25)})
	}
	model, _, err := Train(t.Context(), tweets, Settings{})
	if err != nil {
		t.Fatal(err)
	}
	for name, point := range towns {
		if got := model.LocateOne(table.Tweet{Text: "hello from " + name}); geo.Km(got.Point, point) > 1 {
			t.Errorf("%s is put at %+v", name, got)
		}
	}
}

func TestTooFewTweets(t *testing.T) {
	history := placesCity(t).history
	for _, tweets := range [][]table.Tweet{nil, withoutPoints(history), history[:MinTweets-1]} {
		if _, _, err := Train(t.Context(), tweets, Settings{}); !errors.Is(err, ErrTooFew) {
			t.Errorf("%d tweets: %v", len(tweets), err)
		}
	}
}

func TestRepeatedTextsAreNotHeldBack(t *testing.T) {
	earlier := []table.Tweet{{Text: "I'm at Blue Grill http://t.co/a"}}
	got := Novel(earlier, []table.Tweet{{Text: "i'm at blue grill! http://t.co/b"}, {Text: "new"}, {Text: "NEW"}})
	if len(got) != 1 || got[0].Text != "new" {
		t.Errorf("got %+v", got)
	}
}
