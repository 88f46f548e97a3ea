package locator

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/column"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/pair"
	"github.com/tweetloc/tweetloc/features/search"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/models/ranker"
)

const userRatioColumn = "user_ratio"

// Reranker puts a query's matches in the order that a ranker has learnt from their pair features.
type Reranker struct {
	pairs       *pair.Index
	credibility pair.Credibility
	features    column.Set[pair.Pair]
	ranker      *ranker.Ranker
	benches     sync.Pool // of *pairBench
}

// pairBench is one goroutine's working memory.
type pairBench struct {
	pairs   []pair.Pair
	columns column.Columns
	scores  []float64
}

// NewReranker takes a ranker that was fitted to some of pair.Features.
func NewReranker(pairs *pair.Index, credibility pair.Credibility, fitted *ranker.Ranker) (*Reranker, error) {
	features, known := pair.Features.Named(fitted.Features)
	if !known || fitted.Outputs != 1 {
		return nil, errors.New("its ranker uses features that this tweetloc does not have: use a newer one")
	}
	return &Reranker{pairs, credibility, features, fitted, sync.Pool{New: func() any { return new(pairBench) }}}, nil
}

func loadL2Geo(saved *savedModel) (Method, error) {
	m, record, err := readIndividual(saved)
	if err != nil {
		return nil, err
	}
	fitted, err := ranker.Load(saved.Model, saved.Scorer)
	if err != nil {
		return nil, err
	}
	var tagger *pair.Tagger
	if features, _ := pair.Features.Named(fitted.Features); pair.NeedsGrammar(features) {
		if tagger, err = pair.NewTagger(); err != nil {
			return nil, err
		}
	}
	pairs, err := pair.FromRecord(m.Tweets, record, saved.Zone, tagger)
	if err != nil {
		return nil, err
	}
	credibility, err := pair.ReadCredibility(record, userRatioColumn, m.Tweets.Corpus)
	if err != nil {
		return nil, err
	}
	m.Reranker, err = NewReranker(pairs, credibility, fitted)
	return m, err
}

func (r *Reranker) columns() []table.Column {
	return append(r.pairs.Columns(), r.credibility.Column(userRatioColumn, r.pairs.Corpus))
}

func (r *Reranker) reindexed(ctx context.Context, tweets *search.Tweets, history []table.Tweet) (*Reranker, error) {
	pairs, err := pair.NewIndex(ctx, tweets, history, r.pairs.Zone, r.pairs.Tagger)
	if err != nil {
		return nil, err
	}
	return NewReranker(pairs, r.credibility.Moved(r.pairs.Corpus, tweets.Corpus), r.ranker)
}

// reorder gives the hits the ranker's scores and sorts them. Ties keep the order of retrieval.
func (r *Reranker) reorder(analyser *text.Analyser, query *corpus.Query, hits []index.Hit) {
	if len(hits) == 0 {
		return
	}
	b := r.benches.Get().(*pairBench)
	defer r.benches.Put(b)
	b.pairs = r.pairs.AppendPairs(b.pairs[:0], analyser, query, hits, r.credibility)
	b.columns.Reset()
	b.columns = r.features.Append(b.columns, b.pairs)
	b.scores = slices.Grow(b.scores[:0], len(hits))[:len(hits)]
	r.ranker.Score(b.columns, b.scores)
	for i, score := range b.scores {
		hits[i].Score = float32(score)
	}
	slices.SortStableFunc(hits, func(a, b index.Hit) int { return cmp.Compare(b.Score, a.Score) })
}
