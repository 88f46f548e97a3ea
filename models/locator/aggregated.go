package locator

import (
	"context"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/search"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/models/manifest"
)

// Aggregated takes each cell's tweets as one document, and answers with the centre of the best match.
type Aggregated struct {
	Cells     *search.Cells
	Retrieval index.Model
}

func loadAggregated(saved *savedModel) (Method, error) {
	history, err := saved.history()
	if err != nil {
		return nil, err
	}
	m := &Aggregated{Cells: search.NewCells(search.NewTweets(history))}
	return m, saved.retrieval(&m.Retrieval)
}

// Files implements Method.
func (m *Aggregated) Files() ([]manifest.File, []string, error) {
	var list fileList
	list.table(historyFile, m.Cells.Record())
	list.json(retrievalFile, false, m.Retrieval)
	return list.files, nil, list.err
}

// Reindexed returns the method over another history.
func (m *Aggregated) Reindexed(_ context.Context, history []table.Tweet) (Method, error) {
	return &Aggregated{search.NewCells(search.NewTweets(corpus.New(history, text.Stems))), m.Retrieval}, nil
}

// Guess implements Method.
func (m *Aggregated) Guess(queries []corpus.Query, guesses []Guess) {
	for i := range queries {
		centre, lead := m.Cells.Best(&queries[i], m.Retrieval)
		guesses[i] = Guess{Point: centre, Score: lead}
	}
}
