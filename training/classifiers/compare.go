package classifiers

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/progress"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/training/metrics"
)

// File is one file of labelled texts.
type File struct {
	Name string
	Rows []table.Labelled
}

// Study says what to compare, and how. The zero value gives the defaults.
type Study struct {
	Methods  []string `json:"methods" aliases:"method" help:"The methods to compare (default: all)." placeholder:"NAME"`
	Baseline string   `json:"baseline" help:"The method that McNemar's test sets the others against (default: the first)." placeholder:"NAME"`
	Split    string   `json:"split" help:"folds (default): five folds. files: leave one file out. thesis: balance the labels, then test on 20%." placeholder:"NAME"`
	Model    string   `json:"model,omitempty" help:"Judge this saved classifier on all the examples, instead of training any." placeholder:"MODEL"`
	Goal     `embed:""`
}

// Comparison is the outcome of a Study.
type Comparison struct {
	Study   Study    `json:"study"`
	Audit   Audit    `json:"audit"`
	Results []Result `json:"results"`

	tested corpus // the test sides, one after another
	files  []string
}

// Result is how one method did on all test sides together.
type Result struct {
	Method string `json:"method"`
	Metrics
	// McNemarP is the chance of so uneven a split of the texts that only one of this method and the baseline got right.
	McNemarP float64 `json:"mcnemar_p"`
	Parts    []Part  `json:"parts"`

	answers outcomes
}

// Part is how a method did on one test side.
type Part struct {
	Name string `json:"name"`
	Metrics
}

// Compare trains each method, calibration and threshold included, on each training side, and tests it on the other.
func Compare(ctx context.Context, files []File, study Study) (Comparison, error) {
	if study.Model != "" {
		return judgeSaved(files, study)
	}
	if err := study.complete(); err != nil {
		return Comparison{}, err
	}
	c, err := newCorpus(study.Goal, each(files, func(f File) []table.Labelled { return f.Rows })...)
	if err != nil {
		return Comparison{}, err
	}
	if study.Split == "thesis" {
		c = c.balanced(study.Seed)
	}
	comparison := Comparison{Study: study, Audit: c.audit(), files: each(files, func(f File) string { return f.Name })}
	splits, names, err := study.splits(c, comparison.files)
	if err != nil {
		return Comparison{}, err
	}
	comparison.tested = c.subset(testRows(splits))

	task := progress.Start(ctx, "compare classifiers", int64(len(splits)*len(study.Methods)))
	defer task.Done()
	for _, method := range study.Methods {
		result := Result{Method: method}
		for i, s := range splits {
			answers, err := trainAndTest(ctx, c, s, Settings{Method: method, Goal: study.Goal})
			if err != nil {
				return Comparison{}, fmt.Errorf("training %s without %s: %w", method, names[i], err)
			}
			result.Parts = append(result.Parts, Part{names[i], c.subset(s.test).measure(answers)})
			result.answers = outcomes{append(result.answers.probabilities, answers.probabilities...), append(result.answers.chosen, answers.chosen...)}
			task.Add(1)
		}
		result.Metrics = comparison.tested.measure(result.answers)
		comparison.Results = append(comparison.Results, result)
	}
	baseline := comparison.right(comparison.Results[slices.Index(study.Methods, study.Baseline)])
	for i, result := range comparison.Results {
		comparison.Results[i].McNemarP = metrics.McNemar(comparison.right(result), baseline)
	}
	return comparison, nil
}

// complete fills in the defaults, and refuses impossible settings.
func (s *Study) complete() error {
	if len(s.Methods) == 0 {
		s.Methods = []string{"random", "bayes", "tree", "forest", "logistic", "stacked"}
		if s.ExpectedRate+s.TargetPrecision > 0 {
			s.Methods = s.Methods[1:] // random has no threshold
		}
	}
	s.Baseline, s.Split = cmp.Or(s.Baseline, s.Methods[0]), cmp.Or(s.Split, "folds")
	if !slices.Contains(s.Methods, s.Baseline) {
		s.Methods = append([]string{s.Baseline}, s.Methods...)
	}
	if !slices.Contains([]string{"folds", "files", "thesis"}, s.Split) {
		return usage.Errorf("--split is %q: choose from folds, files and thesis", s.Split)
	}
	return cmp.Or(each(s.Methods, func(method string) error { return Settings{Method: method, Goal: s.Goal}.Check() })...)
}

// splits returns the study's splits, with the names of their test sides.
func (s Study) splits(c corpus, files []string) (splits []split, names []string, err error) {
	switch s.Split {
	case "thesis":
		return c.folds(s.Seed)[:1], []string{"the test fifth"}, nil
	case "folds":
		return c.folds(s.Seed), each(allRows(foldCount), func(fold int) string { return fmt.Sprint("fold ", fold+1) }), nil
	}
	for file, name := range files {
		if without := c.withoutFile(file); len(without.test) > 0 {
			splits, names = append(splits, without), append(names, name)
		}
	}
	if len(splits) < 2 {
		return nil, nil, usage.Errorf("--split files needs examples in two files or more")
	}
	return splits, names, nil
}

func trainAndTest(ctx context.Context, c corpus, s split, settings Settings) (outcomes, error) {
	examples := c.subset(s.train)
	if err := examples.checkSize(); err != nil {
		return outcomes{}, err
	}
	parts, _, err := train(ctx, examples, settings)
	if err != nil {
		return outcomes{}, err
	}
	model, err := classifier.New(parts, classifier.Options{})
	if err != nil {
		return outcomes{}, err
	}
	return examples.atOwnMix(choose(parts.Decision, model.Probabilities(c.subset(s.test).texts())), settings.ExpectedRate), nil
}

func (c Comparison) right(result Result) []bool {
	return each(allRows(len(c.tested.examples)), func(i int) bool { return result.answers.chosen[i] == c.tested.examples[i].class })
}
