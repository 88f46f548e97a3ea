package classifiers

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/models/manifest"
)

// topic is a label with its share of the texts and the words that lean to it.
type topic struct {
	label string
	share float64
	words string
}

func roads(crashShare float64) []topic {
	return []topic{{"crash", crashShare, "crash collision wreck overturned"}, {"none", 1 - crashShare, "lunch coffee concert sunny"}}
}

// written returns synthetic texts: four words of filler and three of a topic, each of which strays to any topic by the given chance.
func written(seed uint64, n int, topics []topic, stray float64, space string) (rows []table.Labelled) {
	random := rand.New(rand.NewPCG(seed, 0))
	filler := strings.Fields("main north today big near road city people again late bridge park 今日 駅前 🙂 #news @anna http://t.co/x")
	for range n {
		own, draw := 0, random.Float64()
		for ; own < len(topics)-1 && draw > topics[own].share; own++ {
			draw -= topics[own].share
		}
		var words []string
		for i := range 7 {
			from := strings.Fields(topics[own].words)
			if i%2 == 0 {
				from = filler
			} else if random.Float64() < stray {
				from = strings.Fields(topics[random.IntN(len(topics))].words)
			}
			words = append(words, from[random.IntN(len(from))])
		}
		rows = append(rows, table.Labelled{Text: strings.ReplaceAll(strings.Join(words, space), "/x", "/x "), Label: topics[own].label})
	}
	return rows
}

func trained(t *testing.T, rows []table.Labelled, settings Settings) (*manifest.Model, *classifier.Model) {
	t.Helper()
	saved, _, err := Train(t.Context(), rows, settings)
	if err != nil {
		t.Fatal(err)
	}
	model, err := classifier.Load(saved, classifier.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return saved, model
}

func TestEveryMethodLearnsAndGivesTheSameBytesAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	rows, fresh := written(1, 300, roads(0.3), 0.1, " "), written(2, 600, roads(0.3), 0.1, " ")
	texts := each(fresh, func(row table.Labelled) string { return row.Text })
	for method := range methods {
		runtime.GOMAXPROCS(1)
		first, _ := trained(t, rows, Settings{Method: method})
		runtime.GOMAXPROCS(4)
		saved, model := trained(t, rows, Settings{Method: method})
		if saved.ID != first.ID {
			t.Errorf("%s: the model depends on the thread count", method)
		}
		if accuracy := Judge(model, fresh).Accuracy; method == "random" && math.Abs(accuracy-0.5) > 0.07 || method != "random" && accuracy < 0.9 {
			t.Errorf("%s: accuracy %v", method, accuracy)
		}
		batch := model.Classify(texts)
		if alone := model.Classify(texts[599:]); alone[0] != batch[599] {
			t.Errorf("%s: %v alone, but %v in a batch", method, alone, batch[599])
		}
		leaves, err := classifier.Load(saved, classifier.Options{Scorer: "leaves"})
		if hasTrees := len(saved.Features) > 0; hasTrees != (err == nil) || hasTrees && !slices.Equal(leaves.Classify(texts), batch) {
			t.Errorf("%s: leaves disagrees (%v)", method, err)
		}
	}
}

func TestPredictionsAsJSON(t *testing.T) {
	got, err := json.Marshal([]classifier.Prediction{{Label: "crash", Probability: 0.75}, {Probability: math.NaN()}})
	if want := `[{"label":"crash","label_probability":0.75},{"label":null,"label_probability":null}]`; err != nil || string(got) != want {
		t.Errorf("got %s (%v), want %s", got, err, want)
	}
}

func TestTextsThatShareNoWord(t *testing.T) {
	rows := each(allRows(26), func(i int) table.Labelled {
		return table.Labelled{Text: []string{"crash", "lunch"}[i%2] + string(rune('a'+i)), Label: []string{"crash", "none"}[i%2]}
	})
	_, model := trained(t, rows, Settings{})
	if got := model.Classify([]string{"crashes", "lunches"}); got[0].Label != "crash" || got[1].Label != "none" {
		t.Error(got)
	}
}

func TestManyLabelsWithoutSpaces(t *testing.T) {
	topics := []topic{{"事故", 0.25, "事故 衝突 追突"}, {"火事", 0.25, "火災 消防 炎上"}, {"น้ำท่วม", 0.25, "น้ำท่วม ฝนตกหนัก"}, {"погода", 0.25, "солнце дождь"}}
	_, model := trained(t, written(1, 200, topics, 0, ""), Settings{})
	if metrics := Judge(model, written(2, 200, topics, 0, "")); metrics.Accuracy < 0.97 || metrics.Incident != "" {
		t.Error(metrics)
	}
}

func TestADozenExamplesAreEnough(t *testing.T) {
	_, model := trained(t, written(1, 14, roads(0.5), 0, " "), Settings{})
	if metrics := Judge(model, written(2, 200, roads(0.5), 0, " ")); metrics.Accuracy < 0.75 {
		t.Error(metrics)
	}
}

func TestStatedRateAndPrecisionHoldInAStream(t *testing.T) {
	rows, stream := written(1, 3000, roads(0.5), 0.2, " "), written(2, 10_000, roads(0.03), 0.2, " ")
	judged := func(goal Goal) Metrics {
		_, model := trained(t, rows, Settings{Method: "logistic", Goal: goal})
		return Judge(model, stream)
	}
	unaware, aware := judged(Goal{}), judged(Goal{ExpectedRate: 0.03})
	if aware.F1 < unaware.F1+0.1 || aware.CalibrationError > 0.005 || unaware.CalibrationError < 0.02 {
		t.Errorf("with the rate:\n%s\nwithout:\n%s", aware, unaware)
	}
	if strict := judged(Goal{ExpectedRate: 0.03, TargetPrecision: 0.9}); strict.Precision < 0.85 || strict.Recall < 0.3 {
		t.Errorf("at a target precision of 0.9:\n%s", strict)
	}
}

func TestALowTargetPrecisionBuysNoFalseAlarmsForNothing(t *testing.T) {
	_, summary, err := Train(t.Context(), written(1, 300, roads(0.3), 0, " "), Settings{Method: "logistic", TargetPrecision: 0.5})
	if err != nil || summary.HeldBack.Recall != 1 || summary.HeldBack.Precision < 0.95 {
		t.Error(summary, err)
	}
}

// Copies of texts with arbitrary labels can be predicted only through a leak.
func TestCopiesNeverStraddleASplit(t *testing.T) {
	var rows []table.Labelled
	for _, row := range written(1, 150, roads(0.5), 1, " ") {
		for n := range 4 {
			rows = append(rows, table.Labelled{Text: fmt.Sprintf("RT @user%d: %s http://t.co/%c", n, row.Text, 'a'+n), Label: row.Label})
		}
	}
	rows = append(rows, table.Labelled{Text: "Same words", Label: "crash"}, table.Labelled{Text: "same WORDS!", Label: "none"})
	_, summary, err := Train(t.Context(), rows, Settings{})
	if err != nil || summary.HeldBack.AveragePrecision > 0.7 || summary.Audit.Repeated != 451 || !slices.Equal(summary.Audit.Conflicts, []string{"same WORDS!"}) {
		t.Error(summary, err)
	}
	c, _ := newCorpus(Goal{}, rows[:102], rows[102:])
	for _, s := range append(c.folds(7), c.withoutFile(0)) {
		for _, tested := range pick(c.examples, s.test) {
			if slices.ContainsFunc(s.train, func(row int) bool { return c.examples[row].gist == tested.gist }) {
				t.Fatalf("%q is on both sides", tested.text)
			}
		}
	}
}

func TestRefusals(t *testing.T) {
	rows := written(1, 60, roads(0.5), 0, " ")
	three := written(1, 60, []topic{{"a", 0.3, "x"}, {"b", 0.3, "y"}, {"c", 0.4, "z"}}, 0, " ")
	for want, test := range map[string]struct {
		rows     []table.Labelled
		settings Settings
	}{
		"share a term":                      {rows: each(allRows(12), func(i int) table.Labelled { return table.Labelled{Text: string(rune('a' + i)), Label: rows[i].Label} })},
		"no labelled texts":                 {},
		`every text has the label "crash"`:  {rows: written(1, 30, roads(1), 0, " ")},
		"too few examples: 6 different":     {rows: slices.Repeat(rows[:6], 9)},
		`too few examples of the label "x"`: {rows: append(rows[:60:60], table.Labelled{Text: "typo", Label: "x"})},
		`"Crash" and "crash" differ only`:   {rows: append(written(2, 9, []topic{{"Crash", 1, "wreck"}}, 0, " "), rows...)},
		`incident label "Crash"`:            {rows, Settings{Label: "Crash"}},
		`--only names "fire"`:               {rows, Settings{Only: []string{"fire"}}},
		"need --label":                      {three, Settings{ExpectedRate: 0.1}},
		"between 0 and 1":                   {rows, Settings{ExpectedRate: 5}},
		`no classifier method "svm"`:        {rows, Settings{Method: "svm"}},
		"lower --target-precision":          {written(1, 300, roads(0.5), 1, " "), Settings{Method: "bayes", ExpectedRate: 0.001, TargetPrecision: 0.9}},
	} {
		if _, _, err := Train(t.Context(), test.rows, test.settings); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestMetricsAgreeWithAWorkedExample(t *testing.T) {
	c := corpus{labels: []string{"crash", "none"}, examples: []example{{class: 0}, {class: 1}, {class: 0}, {class: 0}, {class: 1}}}
	probabilities := each([]float64{0.9, 0.8, 0.8, 0.3, 0.1}, func(p float64) []float64 { return []float64{p, 1 - p} })
	got := c.measure(choose(classifier.Decision{Threshold: 0.85}, probabilities))
	// Recall rises by a third at precisions 1, 2/3 (a tie) and 3/4.
	if got.Precision != 1 || got.Recall != 1.0/3 || got.F1 != 0.5 || got.Accuracy != 0.6 ||
		math.Abs(got.AveragePrecision-(1+2.0/3+0.75)/3) > 1e-12 || got.Classes[0].Predicted["none"] != 2 {
		t.Error(got)
	}
}

func TestCompare(t *testing.T) {
	files := []File{{"north", written(1, 200, roads(0.2), 0.1, " ")}, {"south", written(2, 100, roads(0.2), 0.1, " ")}}
	for split, parts := range map[string]int{"folds": 5, "files": 2, "thesis": 1} {
		comparison, err := Compare(t.Context(), files, Study{Methods: []string{"bayes"}, Baseline: "random", Split: split})
		if err != nil {
			t.Fatal(err)
		}
		random, bayes, tested := comparison.Results[0], comparison.Results[1], 300
		if split == "thesis" {
			tested = (2*comparison.Audit.Labels["crash"] + 4) / 5
		}
		if len(bayes.Parts) != parts || bayes.Examples != tested || random.McNemarP != 1 || bayes.McNemarP > 0.05 || bayes.F1 < 0.85 ||
			comparison.Tables()["predictions"].NumRows() != int64(2*tested) {
			t.Errorf("%s:\n%s", split, comparison)
		}
	}
}
