package classifiers

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/classifier"
)

// Judge measures a model on labelled texts, which it should not have been trained on.
// A label that the model does not know counts as a class that it always misses.
func Judge(model *classifier.Model, labelled []table.Labelled) Metrics {
	c, answers := answer(model, []File{{Rows: labelled}}, nil)
	return c.measure(answers)
}

// answer runs a model on the examples that have one of the given labels, or on all if none is given.
func answer(model *classifier.Model, files []File, only []string) (corpus, outcomes) {
	c := corpus{labels: model.Labels(), incident: model.Decision().Incident}
	for file := range files {
		for _, row := range files[file].Rows {
			if len(only) > 0 && !slices.Contains(only, row.Label) {
				continue
			}
			if !slices.Contains(c.labels, row.Label) {
				c.labels = append(c.labels, row.Label)
			}
			c.examples = append(c.examples, example{text: row.Text, class: slices.Index(c.labels, row.Label), file: file})
		}
	}
	answers := choose(model.Decision(), model.Probabilities(c.texts()))
	for i, known := range answers.probabilities {
		answers.probabilities[i] = append(slices.Clip(known), make([]float64, len(c.labels)-len(known))...)
	}
	return c, answers
}

func judgeSaved(files []File, study Study) (Comparison, error) {
	if len(study.Methods) > 0 || study.Baseline+study.Split+study.Label != "" || study.ExpectedRate != 0 || study.TargetPrecision != 0 {
		return Comparison{}, usage.Errorf("--model judges a classifier as it is: of the flags that shape a comparison, it takes --only alone")
	}
	model, err := classifier.Open(study.Model, classifier.Options{})
	if err != nil {
		return Comparison{}, err
	}
	c, answers := answer(model, files, study.Only)
	if len(c.examples) == 0 {
		return Comparison{}, errors.New("there are no labelled texts to judge it on")
	}
	if known := model.Labels(); slices.Max(c.classSizes()[:len(known)]) == 0 {
		return Comparison{}, fmt.Errorf("the model's labels are %s, but the texts' are %s", quoted(known), quoted(c.labels[len(known):]))
	}
	c.findGists()
	result := Result{Method: study.Model, Metrics: c.measure(answers), McNemarP: 1, answers: answers}
	return Comparison{Study: study, Audit: c.audit(), Results: []Result{result}, tested: c, files: each(files, func(f File) string { return f.Name })}, nil
}
