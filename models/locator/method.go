package locator

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/parquetfile"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/models/tree"
)

// Method is one way of locating. The rules that all methods share, such as
// boxes, rounding and calibration, are the Model's.
type Method interface {
	// Guess fills in a guess for each query. It runs on the caller's goroutine, and is safe for many.
	Guess(queries []corpus.Query, guesses []Guess)
	// Files returns what the method's loader needs, and the names of its features, if it has any.
	Files() (files []manifest.File, features []string, err error)
}

// Reindexer is a Method that can take up another history without any training.
type Reindexer interface {
	// Reindexed returns the method, tuned as it is, over another history. That is in order of time.
	Reindexed(history []table.Tweet) (Method, error)
}

// Guess is a method's answer to one query.
type Guess struct {
	Point       geo.Point // zero when the method abstains
	Score       float64   // rises with the chance of being right; calibration makes it a confidence
	KnownAuthor bool      // the author's history had a say
}

// loaders has an entry for each method, under the name that --method takes.
var loaders = map[string]func(*Saved) (Method, error){
	"places": loadPlaces,

	"individual": loadIndividual,
	"aggregated": loadAggregated,
	"l2geo":      loadL2Geo,

	"constant":    loadConstant,
	"naive-bayes": loadCellClassifier,
	"kl":          loadCellClassifier,
	"quadtree":    loadQuadtree,
}

// Saved is what a method is loaded from.
type Saved struct {
	*manifest.Model
	Zone   *time.Location
	Scorer string // for tree.NamedScorer
}

// historyFile holds the corpus of the methods that keep one.
const historyFile = "history.parquet"

func (s *Saved) history() (*corpus.Corpus, error) {
	record, err := s.table(historyFile)
	if err != nil {
		return nil, err
	}
	return corpus.FromRecord(record)
}

func (s *Saved) trees() (*tree.Ensemble, tree.Scorer, error) {
	content, err := s.File(manifest.EnsembleName)
	if err != nil {
		return nil, nil, err
	}
	ensemble, err := tree.Parse(content)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", manifest.EnsembleName, err)
	}
	scorer, err := tree.NamedScorer(s.Scorer, ensemble)
	return ensemble, scorer, err
}

func (s *Saved) table(name string) (arrow.Record, error) {
	content, err := s.File(name)
	if err != nil {
		return nil, err
	}
	return parquetfile.Decode(name, content)
}

func (s *Saved) json(name string, value any) error {
	content, err := s.File(name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(content, value); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// fileList collects a model's files, and the first error in making them.
type fileList struct {
	files []manifest.File
	err   error
}

// add takes a file. A public one says nothing of any author or tweet, and goes into export bundles.
func (l *fileList) add(name string, public bool, content []byte, err error) {
	l.files = append(l.files, manifest.File{Name: name, Export: public, Data: content})
	if l.err == nil {
		l.err = err
	}
}

func (l *fileList) table(name string, record arrow.Record) {
	content, err := parquetfile.Encode(record)
	l.add(name, false, content, err)
}

func (l *fileList) json(name string, public bool, value any) {
	content, err := json.MarshalIndent(value, "", " ")
	l.add(name, public, content, err)
}
