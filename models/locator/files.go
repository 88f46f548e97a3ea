package locator

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/parquetfile"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/models/tree"
)

// savedModel is what a method is loaded from.
type savedModel struct {
	*manifest.Model
	Zone   *time.Location
	Scorer string // for tree.NamedScorer
}

// historyFile holds the corpus of the methods that keep one.
const historyFile = "history.parquet"

func (s *savedModel) history() (*corpus.Corpus, error) {
	record, err := s.table(historyFile)
	if err != nil {
		return nil, err
	}
	return corpus.FromRecord(record)
}

func (s *savedModel) trees() (*tree.Ensemble, tree.Scorer, error) {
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

func (s *savedModel) table(name string) (arrow.RecordBatch, error) {
	content, err := s.File(name)
	if err != nil {
		return nil, err
	}
	return parquetfile.Decode(name, content)
}

func (s *savedModel) json(name string, value any) error {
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

func (l *fileList) table(name string, record arrow.RecordBatch) {
	content, err := parquetfile.Encode(record)
	l.add(name, false, content, err)
}

func (l *fileList) json(name string, public bool, value any) {
	content, err := json.MarshalIndent(value, "", " ")
	l.add(name, public, content, err)
}
