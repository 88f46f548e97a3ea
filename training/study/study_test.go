package study

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/training/locators"
)

func city() []table.Tweet {
	rows := sample.New(sample.Settings{Tweets: 4000}).Rows()
	return slices.DeleteFunc(rows, func(tweet table.Tweet) bool { return !tweet.Point.Valid() })
}

// noise returns synthetic tweets whose text, time and author say nothing of the point. Only their place gives it away.
func noise(n int) []table.Tweet {
	random, tweets := rand.New(rand.NewPCG(1, 2)), make([]table.Tweet, n)
	for i := range tweets {
		point := sample.Centre.Moved(40*random.Float64(), 40*random.Float64())
		tweets[i] = table.Tweet{
			ID: fmt.Sprint(i), UserID: fmt.Sprint("u", random.IntN(n/10)), CreatedAt: sample.Start.Add(time.Duration(i) * time.Minute), Point: point,
			Text:  fmt.Sprintf("only%d w%d w%d", i, random.IntN(30), random.IntN(30)),
			Place: table.Place{Type: "poi", Box: geo.Box{West: point.Lon, South: point.Lat, East: point.Lon, North: point.Lat}.Widened(0.2)},
		}
	}
	return tweets
}

func run(t *testing.T, tweets []table.Tweet, settings Settings) *Results {
	t.Helper()
	r, err := Run(t.Context(), tweets, settings)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func (r Result) on(group Group) Figures {
	return r.Figures[slices.IndexFunc(r.Figures, func(f Figures) bool { return f.Group == group })]
}

func TestNoSplitShowsAQueryItsOwnPoint(t *testing.T) {
	tweets := noise(600)
	for _, tweet := range tweets[:600] {
		again, retweet := tweet, tweet
		again.ID, again.Text, again.CreatedAt = "again"+tweet.ID, strings.ToUpper(tweet.Text)+" https://t.co/x", tweet.CreatedAt.Add(time.Second)
		retweet.ID, retweet.Text, retweet.Retweet = "rt"+tweet.ID, "RT "+tweet.Text, true
		if tweets = append(tweets, retweet); len(tweets)%3 == 0 {
			tweets = append(tweets, again)
		}
	}
	methods := []string{"individual", "aggregated --retrieval idf", "naive-bayes", "quadtree --bucket 20"}
	for _, settings := range []Settings{{}, {Split: byAuthor}, {Folds: 3}, {Split: byAuthor, Folds: 3}} {
		settings.Methods = methods
		for _, method := range run(t, tweets, settings).Methods {
			if right := method.on(All).Right; right > 0.05 {
				t.Errorf("%s: %s places %.2f of random points", settings.describe(), method.Name, right)
			}
		}
	}
	if r := run(t, tweets, Settings{Methods: methods[:1], Folds: 3, KeepRepeats: true}); r.Methods[1].on(All).Right < 0.1 {
		t.Errorf("even with repeats kept, only %.2f are placed, so the test proves nothing", r.Methods[1].on(All).Right)
	}
}

func TestSplits(t *testing.T) {
	tweets := noise(1000)
	tweets[5].UserID = ""
	for _, s := range []Settings{{Split: byTime}, {Split: byAuthor}, {Split: byFolds, Folds: 7}, {Split: byAuthor, Folds: 3}} {
		positions, _ := s.positions(tweets)
		tested := map[string]bool{}
		for number := range max(1, s.Folds) {
			f, err := s.fold(tweets, positions, number)
			if all := len(f.past) + len(f.validation) + len(f.test); err != nil || all != len(tweets) || math.Abs(float64(len(f.validation))-100) > 20 {
				t.Fatalf("%s: %d tweets, of which %d validate: %v", s.describe(), all, len(f.validation), err)
			}
			seen := authorsOf(slices.Concat(f.past, f.validation))
			for _, tweet := range f.test {
				if tested[tweet.ID] || s.Split == byAuthor && seen[tweet.UserID] || s.Split == byTime && !tweet.CreatedAt.After(f.past[len(f.past)-1].CreatedAt) {
					t.Fatalf("%s: tweet %s must not be tested", s.describe(), tweet.ID)
				}
				tested[tweet.ID] = true
			}
		}
		if s.Folds > 0 && len(tested) < len(tweets)-1 {
			t.Errorf("%s tests only %d tweets", s.describe(), len(tested))
		}
	}
}

func TestABusyAuthorDoesNotEmptyTheSplit(t *testing.T) {
	tweets := noise(600)
	for i := range 250 {
		tweets[2*i].UserID = "bot"
	}
	for seed := range uint64(5) {
		if r := run(t, tweets, Settings{Methods: []string{constantGuess}, Split: byAuthor, Folds: 8, Seed: seed}); r.Tested != len(tweets) {
			t.Errorf("seed %d tests %d tweets", seed, r.Tested)
		}
	}
}

func TestFiguresByHand(t *testing.T) {
	none := Answer{math.NaN(), math.NaN()}
	method := Result{Answers: []Answer{{0.5, 0.9}, {200, 0.2}, none, {3, 0.6}, {1, 0.6}}}
	got := method.measure(cohort{All, []int{0, 1, 2, 3, 4}, []float64{1, 1, 1, 1, 1}, 5}, 1)
	want := Figures{
		Group: All, Tweets: 5, Coverage: 0.8, Right: 0.4, Answered: &Errors{MeanKm: 51.125, MedianKm: 1, P90Km: 200, Within1: 0.5, Within161: 0.75},
		Curve: []Threshold{{0.9, 0.2, 1}, {0.6, 0.6, 2.0 / 3}, {0.2, 0.8, 0.5}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v %+v, want %+v %+v", got, got.Answered, want, want.Answered)
	}

	// Thirty tweets on one spot are right, and the one far away is wrong: half the leaves.
	r := Results{Settings: Settings{RadiusKm: 1}, Subjects: slices.Repeat([]Subject{{point: sample.Centre}}, 31), Methods: []Result{{Answers: make([]Answer, 31)}}}
	r.Subjects[0].point, r.Methods[0].Answers[0].ErrorKm = sample.Centre.Moved(100, 0), 100
	r.measure(0)
	if got := r.Methods[0].on(EqualLeaves); math.Abs(got.Right-0.5) > 1e-9 || math.Abs(got.Answered.MeanKm-50) > 1e-9 {
		t.Errorf("with equal leaves %v are right, at a mean of %v km", got.Right, got.Answered.MeanKm)
	}
}

func TestNDCGOfNoQueryIsMissing(t *testing.T) {
	unjudged := row{Figures: &Figures{Tweets: 3, Ranking: &Ranking{Unjudged: 3}}}
	if got := ndcgAt(10)(unjudged); !math.IsNaN(got) {
		t.Errorf("got %v", got)
	}
}

func TestSharingAndThreadsChangeNothing(t *testing.T) {
	tweets := city()
	for i := len(tweets) - 20; i < len(tweets); i++ {
		tweets[i].UserID = "newcomer"
	}
	methods := []string{"individual", "individual --vote 3 --alpha 0.5", "l2geo --features idf --trees 5", "l2geo --features common --trees 5", "places --no-author --trees 5"}
	together := run(t, tweets, Settings{Methods: methods, Baseline: "individual", MaxQueries: 300})
	if got := together.Methods[1].Figures; got[0].Group != NewAuthors || got[0].Tweets+got[1].Tweets != together.Tested {
		t.Errorf("the groups are %+v", got)
	}
	constant, individual, l2geo := together.Methods[0].on(All), together.Methods[1].on(All), together.Methods[4].on(All)
	if individual.Right <= constant.Right || constant.Against.Right > 0.01 || individual.Against != nil || l2geo.Against.NDCG == nil || l2geo.Ranking.NDCG[0] == 0 {
		t.Errorf("constant %+v, individual %+v, l2geo %+v", constant, individual, l2geo)
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for i, method := range methods {
		if alone := run(t, tweets, Settings{Methods: []string{method}, MaxQueries: 300}); fmt.Sprint(alone.Methods[1].Answers) != fmt.Sprint(together.Methods[i+1].Answers) {
			t.Errorf("%s answers otherwise alone", method)
		}
	}
}

func TestASavedModelIsJudgedOnNewerTweetsOnly(t *testing.T) {
	tweets := noise(600)
	model, _, err := locators.Train(t.Context(), tweets[:400], locators.Settings{Method: "individual"})
	if err != nil {
		t.Fatal(err)
	}
	r, err := Judge("saved", model, tweets, Settings{})
	if err != nil || r.Tested != 200 || r.Methods[1].on(All).Right > 0.05 || r.Methods[0].on(KnownAuthors).Coverage != 1 {
		t.Errorf("got %v, %v", r, err)
	}
	if _, err := Judge("saved", model, tweets[100:400], Settings{}); !errors.Is(err, locators.ErrNotFresh) {
		t.Errorf("on its own tweets: %v", err)
	}
}

func TestASavedModelIsNotJudgedOnItsOwnTweetsWithoutTrueTimes(t *testing.T) {
	for name, stamp := range map[string]time.Time{"undated": {}, "one instant": time.Unix(1e9, 0)} {
		tweets := noise(600)
		for i := range tweets {
			tweets[i].CreatedAt = stamp
		}
		model, _, err := locators.Train(t.Context(), tweets[:400], locators.Settings{Method: "individual"})
		if err != nil {
			t.Fatal(err)
		}
		for first := range 20 {
			if r, err := Judge("saved", model, tweets[first*3:first*3+3], Settings{}); !errors.Is(err, locators.ErrNotFresh) {
				t.Fatalf("%s: a few of the model's own tweets give %v, %v", name, r, err)
			}
		}
		for i := range tweets[400:] {
			tweets[400+i].CreatedAt = time.Time{}
		}
		if r, err := Judge("saved", model, tweets[200:], Settings{}); err != nil || r.Tested != 200 {
			t.Errorf("%s: other undated tweets beside its own give %v, %v", name, r, err)
		}
	}
}

func TestPlans(t *testing.T) {
	for _, name := range Names() {
		p, err := Settings{Study: name}.plan()
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if want := len(studies[name].methods) + 1; len(p.candidates) != want || (p.RadiusKm == 161) != (name == "quadtree") {
			t.Errorf("%s has %d methods, want %d, and a radius of %v", name, len(p.candidates), want, p.RadiusKm)
		}
	}
	if six := Chapter6(); len(six) != 6 || six[2].Name != "C4-HA" || six[2].Settings.Vote != 39 {
		t.Errorf("chapter 6 is %+v", six)
	}
	for want, settings := range map[string]Settings{
		"--study is":            {Study: "chapter9"},
		"--method is":           {Methods: []string{"guess"}},
		"unknown flag --votes":  {Methods: []string{"l2geo --votes 3"}},
		"--bucket has no":       {Methods: []string{"kl --bucket 3"}},
		"outside --methods":     {Methods: []string{"kl --radius 3"}},
		"empty entry":           {Methods: []string{"kl", " "}},
		"to two methods":        {Methods: []string{"a: kl", "a: places"}},
		"--split is":            {Split: "day"},
		"with --split folds or": {Split: byTime, Folds: 3},
		"--radius is":           {RadiusKm: -1},
	} {
		if err := settings.Check(false); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v gives %v, want %q", settings, err, want)
		}
	}
}
