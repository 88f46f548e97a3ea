package locators

import (
	"bytes"
	"fmt"
	"math"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/pair"
	"github.com/tweetloc/tweetloc/models/locator"
)

func spot(n int) geo.Point { return geo.Point{Lat: 40 + float64(n)/10, Lon: -74} }

// regulars returns synthetic tweets by 21 authors who keep to one of seven spots. All say "lunch", and every other names its spot.
func regulars(n int) []table.Tweet {
	tweets := make([]table.Tweet, n)
	for i := range tweets {
		tweets[i] = table.Tweet{
			ID: fmt.Sprint(i), UserID: fmt.Sprint("user", i%21), CreatedAt: time.Unix(1e9+int64(i)*3000, 0),
			Point: spot(i%7).Moved(float64(i%13)/500, 0), Text: fmt.Sprintf("lunch note%d", i),
		}
		if i%2 == 0 {
			tweets[i].Text += fmt.Sprint(" #secretdiner", i%7)
		}
	}
	return tweets
}

func searching(method string, r RetrievalSettings) Settings {
	return Settings{Method: method, RetrievalSettings: r}
}

func TestSearchingMethodsTrainSaveLoadAndLocate(t *testing.T) {
	all := []Settings{
		searching("individual", RetrievalSettings{Vote: 5}),
		searching("individual", RetrievalSettings{Vote: 9, Alpha: new(0.5), Retrieval: "dfr"}),
		searching("l2geo", RetrievalSettings{}),
		searching("l2geo", RetrievalSettings{Features: "idf", Vote: 101, Alpha: new(0.1)}),
	}
	for _, formula := range index.Formulas {
		all = append(all, searching("individual", RetrievalSettings{Retrieval: string(formula)}), searching("aggregated", RetrievalSettings{Retrieval: string(formula)}))
	}
	for _, name := range []string{"mart", "random-forest", "ranknet", "listnet", "adarank"} {
		all = append(all, searching("l2geo", RetrievalSettings{Ranker: name, Features: "common"}))
	}
	queries := []table.Tweet{{Text: "#SecretDiner3"}, {Text: "unheard of"}, {Text: "lunch", UserID: "user9"}}
	for _, settings := range all {
		if settings.MaxQueries = 90; settings.Method == "l2geo" {
			settings.Trees = 8
		}
		trained, _, err := Train(t.Context(), regulars(300), settings)
		if err != nil {
			t.Fatal(err)
		}
		loaded, err := locator.Load(trained.Manifest, locator.Options{MinConfidence: new(0.0)})
		if err != nil {
			t.Fatal(err)
		}
		answers := loaded.Locate(queries)
		if geo.Km(answers[0].Point, spot(3)) > 1 || answers[1].Point.Valid() {
			t.Errorf("%+v: %+v", settings, answers)
		}
		if settings.Method == "l2geo" && settings.Vote == 0 && geo.Km(answers[2].Point, spot(2)) > 1 {
			t.Errorf("%+v has not learnt that authors keep to their spot: %+v", settings, answers[2])
		}
		if asked := Queries(loaded, regulars(340)[300:]); !slices.Equal(loaded.Guess(asked), trained.Guess(asked)) {
			t.Errorf("%+v guesses differently once loaded", settings)
		}
		for _, file := range trained.Manifest.Files {
			if bytes.Contains(file.Data, []byte("secretdiner")) || file.Export && settings.Method != "l2geo" {
				t.Errorf("%+v: %s holds text, or is for export", settings, file.Name)
			}
		}
	}
}

func TestL2GeoIsTheSameAtAnyThreadCountAndThroughLeaves(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var models [2]*locator.Model
	for i, threads := range []int{1, 5} {
		runtime.GOMAXPROCS(threads)
		trained, _, err := Train(t.Context(), regulars(400), Settings{Method: "l2geo", Trees: 5})
		if err == nil {
			models[i], err = locator.Load(trained.Manifest, locator.Options{Scorer: []string{"native", "leaves"}[i]})
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	asked := Queries(models[0], regulars(440)[400:])
	if a, b := models[0], models[1]; a.Manifest.ID != b.Manifest.ID || len(a.Manifest.Features) != 28 || !slices.Equal(a.Guess(asked), b.Guess(asked)) {
		t.Errorf("%s and %s differ; features %v", a.Manifest.ID, b.Manifest.ID, a.Manifest.Features)
	}
}

func TestCredibilityIsOfEarlierRoundsAlone(t *testing.T) {
	measure := func(past []table.Tweet) [rounds]pair.Credibility {
		after, err := newFitting(Settings{}, History{Tweets: past}, nil).credibility(t.Context(), pair.Retrieval, 1)
		if err != nil {
			t.Fatal(err)
		}
		return after
	}
	// The rounds start at 8, 11, 14 and 17, and only the first two tweets ever match.
	past := make([]table.Tweet, 20)
	for i := range past {
		past[i] = table.Tweet{UserID: "other", Point: spot(0), Text: fmt.Sprint("note", i)}
	}
	past[0].UserID, past[0].Text, past[1].UserID, past[1].Text = "ann", "alpha beta gamma", "bob", "delta"
	past[8].Text, past[9].Text, past[18].Text, past[19].Text = "alpha", "beta", "gamma", "delta"
	past[9].Point, past[19].Point = spot(1), spot(1)
	after := measure(past)
	if ann, bob := after[2][0], after[2][1]; ann != 0.5 || !math.IsNaN(float64(bob)) {
		t.Errorf("before the last round: %v", after[2])
	}
	if ann, bob := after[3][0], after[3][1]; ann != float32(2)/3 || bob != 0 {
		t.Errorf("after it: %v", after[3])
	}
}

func TestTuningPicksTheLeastError(t *testing.T) {
	task := newFitting(Settings{}, History{Tweets: regulars(10)}, regulars(1))
	model, err := task.tune(t.Context(), "made up", "best", func(_ *corpus.Query, model index.Model) geo.Point {
		return spot(0).Moved(math.Abs(model.K1-1.5)+math.Abs(model.B-0.2), 0)
	})
	if want := (index.Model{Formula: index.BM25, K1: 1.5, B: 0.2}); err != nil || model != want {
		t.Errorf("got %+v, %v", model, err)
	}
}

func TestSharingChangesNoGuess(t *testing.T) {
	tweets := regulars(400)
	shared := NewBench(History{Tweets: tweets[:300]}, tweets[300:350])
	for _, settings := range []Settings{
		searching("individual", RetrievalSettings{Vote: 3}),
		searching("individual", RetrievalSettings{Vote: 7, Alpha: new(1.0)}),
		searching("individual", RetrievalSettings{Retrieval: "pl2"}),
		searching("l2geo", RetrievalSettings{Features: "common"}),
		searching("l2geo", RetrievalSettings{Features: "common", Vote: 3}),
		searching("l2geo", RetrievalSettings{Features: "doc_geo"}),
	} {
		if settings.Method == "l2geo" {
			settings.Trees = 5
		}
		alone := newFitting(settings, History{Tweets: tweets[:300]}, tweets[300:350])
		method, err := trainers[settings.Method].fit(t.Context(), alone)
		if err != nil {
			t.Fatal(err)
		}
		model, err := shared.Fit(t.Context(), settings)
		if err != nil {
			t.Fatal(err)
		}
		asked := Queries(model, tweets[350:])
		ranking := func(m locator.Method) []cell.ID { return m.(*locator.Individual).Ranking(&asked[0]) }
		if !slices.Equal(model.Guess(asked), (&locator.Model{Method: method}).Guess(asked)) || !slices.Equal(ranking(model.Method), ranking(method)) {
			t.Errorf("%+v", settings)
		}
	}
}

func TestEveryMethodTrainsLoadsAndTakesUpAnotherHistory(t *testing.T) {
	moved := regulars(300)
	for i := range moved {
		moved[i].Point.Lon++
	}
	for _, method := range Methods() {
		model, _, err := Train(t.Context(), regulars(300), Settings{Method: method, MaxQueries: 90})
		if err == nil {
			model, err = locator.Load(model.Manifest, anyGuess)
		}
		if err == nil {
			model, _, err = Reindex(t.Context(), model, moved)
		}
		if err != nil {
			t.Fatalf("%s: %v", method, err)
		}
		if got := model.Rehearse([]table.Tweet{{Text: "#secretdiner3"}}, false)[0]; math.Abs(got.Point.Lon-moved[0].Point.Lon) > 0.1 {
			t.Errorf("%s answers from its old history: %+v", method, got)
		}
	}
}
