package locator

import (
	"context"
	"sync"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/models/cellbayes"
	"github.com/tweetloc/tweetloc/models/manifest"
)

const (
	cellCountsFile   = "counts.parquet"
	cellSettingsFile = "cells.json"
)

// cellClassifier answers with the centre of the cell whose terms best explain the tweet's.
type cellClassifier struct {
	*cellbayes.Classifier
	scratch *sync.Pool
}

// NewCellClassifier returns the method naive-bayes or kl.
func NewCellClassifier(counts *cellbayes.Counts, settings cellbayes.Settings) Method {
	return cellClassifier{cellbayes.New(counts, settings), &sync.Pool{New: func() any { return new(cellbayes.Scratch) }}}
}

func loadCellClassifier(saved *savedModel) (Method, error) {
	var settings cellbayes.Settings
	if err := saved.json(cellSettingsFile, &settings); err != nil {
		return nil, err
	}
	record, err := saved.table(cellCountsFile)
	if err != nil {
		return nil, err
	}
	counts, err := cellbayes.FromRecord(record)
	if err != nil {
		return nil, err
	}
	return NewCellClassifier(counts, settings), nil
}

func (c cellClassifier) Files() ([]manifest.File, []string, error) {
	var list fileList
	list.json(cellSettingsFile, false, c.Settings)
	list.table(cellCountsFile, c.Counts.Record())
	return list.files, nil, list.err
}

func (c cellClassifier) Reindexed(_ context.Context, history []table.Tweet) (Method, error) {
	return NewCellClassifier(cellbayes.Count(corpus.New(history, text.Stems)), c.Settings), nil
}

func (c cellClassifier) Guess(queries []corpus.Query, guesses []Guess) {
	scratch := c.scratch.Get().(*cellbayes.Scratch)
	defer c.scratch.Put(scratch)
	for i := range queries {
		point, probability := c.Classify(queries[i].Text, queries[i].Place.Box, scratch)
		guesses[i] = Guess{Point: point, Score: probability}
	}
}
