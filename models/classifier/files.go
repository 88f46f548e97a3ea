package classifier

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/tweetloc/tweetloc/data/parquetfile"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/ngram"
	"github.com/tweetloc/tweetloc/models/linear"
	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/models/tree"
)

const (
	recipeName = "classifier.json"
	termsName  = "terms.parquet"
	termColumn = "term"
)

// recipe is all of a model but its trees and what it has for each term. docs/classifier-bundle.md describes it.
type recipe struct {
	Labels      []string     `json:"labels"`
	Scheme      ngram.Scheme `json:"scheme"`
	WordPattern string       `json:"word_pattern,omitempty"`
	Views       []viewRecipe `json:"views"`
	TreeTerms   []int32      `json:"tree_terms,omitempty"`
	Seed        uint64       `json:"seed,omitempty"`
	Decision
}

type viewRecipe struct {
	Name string    `json:"name"`
	Unit bool      `json:"unit"`
	Bias []float32 `json:"bias,omitempty"`
	Vote float32   `json:"vote"`
}

func scaleColumn(view string) string             { return view + "_scale" }
func weightColumn(view string, class int) string { return fmt.Sprintf("%s_weight_%d", view, class) }

// Files returns the files of the model's folder. All are fit for export.
func (p Parts) Files() ([]manifest.File, error) {
	r := recipe{Labels: p.Labels, Scheme: p.Vocabulary.Scheme(), TreeTerms: p.TreeTerms, Seed: p.Seed, Decision: p.Decision}
	if r.Scheme == ngram.Grams {
		r.WordPattern = ngram.WordPattern
	}
	terms := p.Vocabulary.Terms()
	columns := []table.Column{table.StringColumn(termColumn, len(terms), func(i int) string { return terms[i] })}
	for _, view := range p.Views {
		r.Views = append(r.Views, viewRecipe{view.Name, view.Weighting.Unit, view.Linear.Bias, view.Vote})
		columns = append(columns, table.Float32Column(scaleColumn(view.Name), view.Weighting.Scales))
		for class := range view.Linear.Classes() {
			weights := make([]float32, len(terms))
			for term := range weights {
				weights[term] = view.Linear.Weights[term*len(p.Labels)+class]
			}
			columns = append(columns, table.Float32Column(weightColumn(view.Name, class), weights))
		}
	}
	recipeJSON, recipeErr := json.MarshalIndent(r, "", "  ")
	termsParquet, termsErr := parquetfile.Encode(table.NewRecord(columns...))
	files := []manifest.File{{Name: recipeName, Export: true, Data: recipeJSON}, {Name: termsName, Export: true, Data: termsParquet}}
	if p.Trees != nil {
		files = append(files, manifest.File{Name: manifest.EnsembleName, Export: true, Data: p.Trees.Text()})
	}
	return files, errors.Join(recipeErr, termsErr)
}

// Open reads the classifier in a folder.
func Open(dir string, options Options) (*Model, error) {
	saved, err := manifest.Open(dir, manifest.Classifier)
	if err != nil {
		return nil, err
	}
	model, err := Load(saved, options)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	return model, nil
}

// Load is Open for a model that is in memory.
func Load(saved *manifest.Model, options Options) (*Model, error) {
	parts, err := readParts(saved)
	if err != nil {
		return nil, err
	}
	if err := parts.check(); err != nil {
		return nil, fmt.Errorf("%s does not fit the model's other files: %w", recipeName, err)
	}
	model, err := New(parts, options)
	if err != nil {
		return nil, err
	}
	model.id = saved.ID
	return model, nil
}

func readParts(saved *manifest.Model) (Parts, error) {
	recipeJSON, recipeErr := saved.File(recipeName)
	termsParquet, termsErr := saved.File(termsName)
	if err := errors.Join(recipeErr, termsErr); err != nil {
		return Parts{}, err
	}
	var r recipe
	if err := json.Unmarshal(recipeJSON, &r); err != nil {
		return Parts{}, fmt.Errorf("%s: %w", recipeName, err)
	}
	parts := Parts{Labels: r.Labels, TreeTerms: r.TreeTerms, Decision: r.Decision, Seed: r.Seed}
	if err := parts.readTerms(termsParquet, r); err != nil {
		return Parts{}, fmt.Errorf("%s: %w", termsName, err)
	}
	if text, absent := saved.File(manifest.EnsembleName); absent == nil {
		var err error
		if parts.Trees, err = tree.Parse(text); err != nil {
			return Parts{}, fmt.Errorf("%s: %w", manifest.EnsembleName, err)
		}
	}
	return parts, nil
}

// readTerms sets the vocabulary and the views.
func (p *Parts) readTerms(content []byte, r recipe) error {
	record, err := parquetfile.Decode(termsName, content)
	if err != nil {
		return err
	}
	terms, required := make([]string, record.NumRows()), []string{termColumn}
	reader := table.NewReader(record)
	// interleaved returns the values of the named columns, row after row.
	interleaved := func(names ...string) []float32 {
		required = append(required, names...)
		values := make([]float32, len(terms)*len(names))
		for column, name := range names {
			value := reader.Floats(name)
			for row := range terms {
				values[row*len(names)+column] = float32(value(row))
			}
		}
		return values
	}
	for _, view := range r.Views {
		var weights []string
		for class := range view.Bias {
			weights = append(weights, weightColumn(view.Name, class))
		}
		p.Views = append(p.Views, View{
			Name:      view.Name,
			Weighting: ngram.Weighting{Scales: interleaved(scaleColumn(view.Name)), Unit: view.Unit},
			Linear:    linear.Model{Bias: view.Bias, Weights: interleaved(weights...)},
			Vote:      view.Vote,
		})
	}
	term := reader.Strings(termColumn)
	for row := range terms {
		terms[row] = term(row)
	}
	p.Vocabulary = ngram.NewVocabulary(r.Scheme, terms)
	return errors.Join(reader.Err(), table.NewReader(record, required...).Err())
}

// check finds what would make classifying go out of bounds.
func (p Parts) check() error {
	classes := len(p.Labels)
	if classes < 2 || p.Decision.Calibration.Classes() != classes || p.Decision.Incident < NoIncident || p.Decision.Incident >= classes {
		return fmt.Errorf("%d labels, but a calibration of %d and incident class %d", classes, p.Decision.Calibration.Classes(), p.Decision.Incident)
	}
	for _, view := range p.Views {
		if (p.stacked() || p.Trees == nil) && view.Linear.Classes() != classes {
			return fmt.Errorf("view %s scores %d classes, not %d", view.Name, view.Linear.Classes(), classes)
		}
	}
	if p.Trees != nil && (len(p.Views) == 0 || !slices.Equal(p.Trees.Features, p.FeatureNames())) {
		return errors.New("the trees take other features")
	}
	if p.stacked() && p.outputs() != classes-p.firstClass() {
		return fmt.Errorf("%d labels, but %d raw scores", classes, p.outputs())
	}
	return p.Decision.Calibration.Check(p.outputs())
}
