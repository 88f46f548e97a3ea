package locator

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/column"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/place"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/models/tree"
)

const maxRunnersUp = 3

// places proposes candidate places, and lets trees give the log-odds that each lies within 1 km.
type places struct {
	index    *place.Index
	features column.Set[place.Candidate]
	ensemble *tree.Ensemble
	scorer   tree.Scorer
	benches  *sync.Pool // of *placeBench
}

// placeBench is one goroutine's working memory.
type placeBench struct {
	proposer   *place.Proposer
	candidates []place.Candidate
	ends       []int // of each query's candidates
	columns    column.Columns
	scores     []float64
}

// NewPlaces returns the default method, with trees that were fitted to some of place.Features.
func NewPlaces(index *place.Index, ensemble *tree.Ensemble, scorer tree.Scorer) (Method, error) {
	features, known := place.Features(true).Named(ensemble.Features)
	if !known || ensemble.Outputs != 1 {
		return nil, errors.New("its trees use features that this tweetloc does not have: use a newer one")
	}
	benches := &sync.Pool{New: func() any { return &placeBench{proposer: index.NewProposer()} }}
	return &places{index, features, ensemble, scorer, benches}, nil
}

func loadPlaces(saved *savedModel) (Method, error) {
	ensemble, scorer, err := saved.trees()
	if err != nil {
		return nil, err
	}
	history, err := saved.history()
	if err != nil {
		return nil, err
	}
	return NewPlaces(place.NewIndex(history, saved.Zone), ensemble, scorer)
}

func (p *places) Files() ([]manifest.File, []string, error) {
	var list fileList
	list.add(manifest.EnsembleName, true, p.ensemble.Text(), nil)
	list.table(historyFile, p.index.Corpus().Record())
	return list.files, p.ensemble.Features, list.err
}

func (p *places) Reindexed(_ context.Context, history []table.Tweet) (Method, error) {
	return NewPlaces(place.NewIndex(corpus.New(history, text.Phrases), p.index.Zone()), p.ensemble, p.scorer)
}

func (p *places) Guess(queries []corpus.Query, guesses []Guess) {
	bench := p.benches.Get().(*placeBench)
	defer p.benches.Put(bench)
	p.score(bench, queries)
	start := 0
	for i, end := range bench.ends {
		if guesses[i] = (Guess{}); end > start {
			guesses[i] = bench.guess(start + slices.Index(bench.scores[start:end], slices.Max(bench.scores[start:end])))
		}
		start = end
	}
}

func (p *places) score(bench *placeBench, queries []corpus.Query) {
	bench.candidates, bench.ends = bench.candidates[:0], bench.ends[:0]
	for i := range queries {
		bench.candidates = bench.proposer.Propose(bench.candidates, &queries[i])
		bench.ends = append(bench.ends, len(bench.candidates))
	}
	bench.columns.Reset()
	bench.columns = p.features.Append(bench.columns, bench.candidates)
	bench.scores = slices.Grow(bench.scores[:0], len(bench.candidates))[:len(bench.candidates)]
	p.scorer.Score(bench.columns, bench.scores)
}

func (b *placeBench) guess(candidate int) Guess {
	return Guess{b.candidates[candidate].Point, b.scores[candidate], b.candidates[candidate].Known()}
}

func (p *places) explain(query *corpus.Query) (terms, evidence []string, runnersUp []Guess) {
	bench := p.benches.Get().(*placeBench)
	defer p.benches.Put(bench)
	p.score(bench, []corpus.Query{*query})
	order := make([]int, len(bench.scores))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(bench.scores[b], bench.scores[a]) })
	var apart []Guess
	for _, candidate := range order {
		guess := bench.guess(candidate)
		if len(apart) <= maxRunnersUp && !slices.ContainsFunc(apart, func(better Guess) bool { return geo.Km(better.Point, guess.Point) <= 1 }) {
			apart = append(apart, guess)
		}
	}
	best := &bench.candidates[order[0]]
	return bench.proposer.TellingTerms(query.Text, order[0], best), best.Evidence(), apart[1:]
}
