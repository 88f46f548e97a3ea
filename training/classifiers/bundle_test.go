package classifiers_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/dmitryikh/leaves"
	"github.com/parquet-go/parquet-go"

	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/export/bundle"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/training/classifiers"
)

// stranger classifies as docs/classifier-bundle.md says, from a bundle's files and with no package of ours.
type stranger struct {
	Labels      []string
	WordPattern string `json:"word_pattern"`
	Views       []struct {
		Name string
		Unit bool
		Bias []float32
		Vote float64
	}
	TreeTerms   []int `json:"tree_terms"`
	Calibration struct{ Bias, Weights []float64 }
	Incident    int
	Threshold   float64

	pattern *regexp.Regexp
	numbers map[string]int
	rows    []map[string]any
	trees   *leaves.Ensemble
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func readBundle(t *testing.T, dir string) *stranger {
	s := &stranger{numbers: map[string]int{}}
	if err := json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "classifier.json"))), s); err != nil {
		t.Fatal(err)
	}
	s.pattern = regexp.MustCompile(s.WordPattern)
	s.trees = must(leaves.LGEnsembleFromReader(bufio.NewReader(bytes.NewReader(must(os.ReadFile(filepath.Join(dir, "model.txt"))))), false))
	terms := parquet.NewReader(bytes.NewReader(must(os.ReadFile(filepath.Join(dir, "terms.parquet")))))
	for row := (map[string]any{}); terms.Read(&row) == nil; row = map[string]any{} {
		s.numbers[row["term"].(string)], s.rows = len(s.rows), append(s.rows, row)
	}
	return s
}

func (s *stranger) terms(text string) (numbers []int) {
	add := func(term string) {
		if number, known := s.numbers[term]; known && !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	folded := strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) {
			return '0'
		}
		return unicode.ToLower(r)
	}, strings.NewReplacer("'", "", "’", "").Replace(text))
	previous := ""
	for _, match := range s.pattern.FindAllStringSubmatch(folded, -1) {
		word := match[0]
		if group := slices.Index(match[1:3], word); group >= 0 {
			word = []string{"<link>", "<mention>"}[group]
		}
		add(word)
		add(previous + " " + word)
		previous = word
		for letters := []rune("<" + match[3] + ">"); len(letters) >= 4; letters = letters[1:] {
			add("~" + string(letters[:4]))
		}
	}
	return numbers
}

func (s *stranger) features(text string) (row []float64) {
	margins := func(scores []float64) {
		for class, score := range scores {
			if len(scores) > 2 || class == 1 {
				row = append(row, score-slices.Max(slices.Delete(slices.Clone(scores), class, class+1)))
			}
		}
	}
	value := func(term int, column string) float64 { return float64(s.rows[term][column].(float32)) }
	terms, totals := s.terms(text), make([]float64, len(s.Labels))
	for _, view := range s.Views {
		length, scores := 0.0, make([]float64, len(s.Labels))
		for _, term := range terms {
			length = math.Hypot(length, value(term, view.Name+"_scale"))
		}
		if !view.Unit || length == 0 {
			length = 1
		}
		for class := range scores {
			scores[class] = float64(view.Bias[class])
			for _, term := range terms {
				scores[class] += value(term, view.Name+"_scale") / length * value(term, fmt.Sprint(view.Name, "_weight_", class))
			}
			totals[class] += scores[class]
		}
		margins(scores)
	}
	margins(totals)
	for class := range s.Labels {
		added, support := []float64{0, 0}, 0.0
		for _, term := range terms {
			added = append(added, value(term, s.Views[0].Name+"_scale")*value(term, fmt.Sprint(s.Views[0].Name, "_weight_", class)))
			support += max(0, added[len(added)-1])
		}
		if slices.Sort(added); len(s.Labels) > 2 || class == 1 {
			row = append(row, added[len(added)-1], added[len(added)-2], added[0], support)
		}
	}
	for _, character := range []string{`(?s).`, `\p{Lu}`, `\p{Nd}`, ` `, `@`, `#`} {
		row = append(row, float64(len(regexp.MustCompile(character).FindAllString(text, -1))))
	}
	for _, term := range s.TreeTerms {
		if row = append(row, 0); slices.Contains(terms, term) {
			row[len(row)-1] = value(term, s.Views[0].Name+"_scale")
		}
	}
	return row
}

func (s *stranger) classify(t *testing.T, row []float64) (label string, probability float64) {
	raw, odds, sum := make([]float64, s.trees.NRawOutputGroups()), slices.Clone(s.Calibration.Bias), 0.0
	if err := s.trees.Predict(row, 0, raw); err != nil {
		t.Fatal(err)
	}
	for v, view := range s.Views {
		for j := range raw {
			raw[j] += view.Vote * row[v*len(raw)+j]
		}
	}
	for class := range odds {
		for j, score := range raw {
			odds[class] += score * s.Calibration.Weights[j*len(odds)+class]
		}
		odds[class] = math.Exp(odds[class])
		sum += odds[class]
	}
	if s.Incident >= 0 {
		if odds[s.Incident]/sum >= s.Threshold {
			return s.Labels[s.Incident], odds[s.Incident] / sum
		}
		odds[s.Incident] = 0
	}
	return s.Labels[slices.Index(odds, slices.Max(odds))], slices.Max(odds) / sum
}

func TestTheBundleAloneClassifiesRawText(t *testing.T) {
	labelled := sample.New(sample.Settings{}).Labels(700)
	texts := []string{"ÉCRASÉ: 2-car crash on I-94 @Anna’s https://t.co/x 🚗", "交通事故", "?"}
	for _, row := range labelled[500:] {
		texts = append(texts, row.Text)
	}
	for _, classes := range []int{2, 3} {
		for i, row := range labelled {
			if classes == 3 && row.Label == "none" && len(row.Text) > 45 {
				labelled[i].Label = "long"
			}
		}
		modelDir, bundleDir := filepath.Join(t.TempDir(), "model"), filepath.Join(t.TempDir(), "bundle")
		saved, _, err := classifiers.Train(t.Context(), labelled[:500], classifiers.Settings{})
		if err != nil || saved.Save(modelDir) != nil {
			t.Fatal("not saved: ", err)
		}
		must(bundle.Export(modelDir, bundleDir))
		model, elsewhere := must(classifier.Open(modelDir, classifier.Options{})), readBundle(t, bundleDir)
		ours, predictions := model.Features(texts), model.Classify(texts)
		for i, text := range texts {
			row, want := elsewhere.features(text), make([]float64, len(saved.Features))
			for k := ours.Starts[i]; k < ours.Starts[i+1]; k++ {
				want[ours.Columns[k]] = float64(ours.Values[k])
			}
			if !slices.EqualFunc(row, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-4 }) {
				t.Fatalf("%q has features %v, want %v", text, row, want)
			}
			if label, p := elsewhere.classify(t, row); len(elsewhere.Labels) != classes || label != predictions[i].Label || math.Abs(p-predictions[i].Probability) > 1e-5 {
				t.Errorf("%q is %s at %v, want %v", text, label, p, predictions[i])
			}
		}
	}
}
