package locator

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/pair"
	"github.com/tweetloc/tweetloc/features/search"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/models/manifest"
)

const (
	retrievalFile = "retrieval.json"
	voteFile      = "vote.json"
	voterColumn   = "voter_credibility"
)

// Individual ranks the history's tweets against the query, and lets the best answer or vote.
// With a Reranker it is the method l2geo.
type Individual struct {
	Tweets    *search.Tweets
	Retrieval index.Model
	Reranker  *Reranker // may be nil
	Vote      Vote
	Rankings  *Rankings // may be nil
}

// Rankings remembers each query's ranked tweets, for methods that differ only in a vote of
// at most pair.Candidates. It grows with every query. The zero value is empty.
type Rankings struct{ hits sync.Map }

// asked is all that a ranking depends on.
type asked struct {
	text, app string
	view      corpus.View
	box       geo.Box
	stranger  bool
}

func loadIndividual(saved *savedModel) (Method, error) {
	m, _, err := readIndividual(saved)
	return m, err
}

func readIndividual(saved *savedModel) (*Individual, arrow.RecordBatch, error) {
	record, err := saved.table(historyFile)
	if err != nil {
		return nil, nil, err
	}
	history, err := corpus.FromRecord(record)
	if err != nil {
		return nil, nil, err
	}
	m := &Individual{Tweets: search.NewTweets(history)}
	m.Vote.Credibility, err = pair.ReadCredibility(record, voterColumn, history)
	return m, record, cmp.Or(err, saved.retrieval(&m.Retrieval), saved.json(voteFile, &m.Vote))
}

func (s *savedModel) retrieval(model *index.Model) error {
	err := s.json(retrievalFile, model)
	if err == nil && !slices.Contains(index.Formulas, model.Formula) {
		return fmt.Errorf("this tweetloc does not know the retrieval model %q: use a newer one", model.Formula)
	}
	return err
}

// Files implements Method.
func (m *Individual) Files() ([]manifest.File, []string, error) {
	var list fileList
	var features []string
	columns := []table.Column{m.Vote.Credibility.Column(voterColumn, m.Tweets.Corpus)}
	if r := m.Reranker; r != nil {
		list.files, features, columns = append(list.files, r.ranker.File), r.ranker.Features, append(columns, r.columns()...)
	}
	list.table(historyFile, table.With(m.Tweets.Record(), columns...))
	list.json(retrievalFile, false, m.Retrieval)
	list.json(voteFile, m.Reranker != nil, m.Vote)
	return list.files, features, list.err
}

// Reindexed returns the method over another history. Authors keep their credibility.
func (m *Individual) Reindexed(ctx context.Context, history []table.Tweet) (_ Method, err error) {
	next := &Individual{Tweets: search.NewTweets(corpus.New(history, text.Stems)), Retrieval: m.Retrieval, Vote: m.Vote}
	next.Vote.Credibility = m.Vote.Credibility.Moved(m.Tweets.Corpus, next.Tweets.Corpus)
	if m.Reranker != nil {
		next.Reranker, err = m.Reranker.reindexed(ctx, next.Tweets, history)
	}
	return next, err
}

// Guess implements Method.
func (m *Individual) Guess(queries []corpus.Query, guesses []Guess) {
	searcher := m.Tweets.Searcher()
	defer searcher.Release()
	for i := range queries {
		query := &queries[i]
		guesses[i] = m.Vote.decide(m.Tweets.Documents, m.rank(searcher, query, m.Vote.depth()))
		guesses[i].KnownAuthor = !query.Stranger && m.Tweets.View(query).Author != index.Unknown
	}
}

// Ranking returns the cells of a query's best pair.Candidates tweets, the best first.
func (m *Individual) Ranking(query *corpus.Query) []cell.ID {
	searcher := m.Tweets.Searcher()
	defer searcher.Release()
	hits := m.rank(searcher, query, pair.Candidates)
	cells := make([]cell.ID, len(hits))
	for i, hit := range hits {
		cells[i] = m.Tweets.Documents[hit.Document].Cell
	}
	return cells
}

// rank returns at least the best depth tweets, if so many match.
func (m *Individual) rank(searcher *search.Searcher, query *corpus.Query, depth int) []index.Hit {
	if m.Rankings == nil || depth > pair.Candidates {
		return m.rankAfresh(searcher, query, depth)
	}
	key := asked{query.Text, query.App, m.Tweets.View(query), query.Place.Box, query.Stranger}
	hits, known := m.Rankings.hits.Load(key)
	if !known {
		hits = slices.Clone(m.rankAfresh(searcher, query, pair.Candidates))
		m.Rankings.hits.Store(key, hits)
	}
	return hits.([]index.Hit)
}

func (m *Individual) rankAfresh(searcher *search.Searcher, query *corpus.Query, depth int) []index.Hit {
	if m.Reranker == nil {
		return searcher.Search(query, m.Retrieval, depth)
	}
	hits := searcher.Search(query, m.Retrieval, max(depth, pair.Candidates))
	m.Reranker.reorder(&searcher.Analyser, query, hits)
	return hits
}
