package locators

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/pair"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/locator"
)

const (
	maxTuningQueries = 4000
	maxVoters        = 10_000
)

// RetrievalSettings shape the methods that search: individual, aggregated and l2geo.
type RetrievalSettings struct {
	Retrieval string   `toml:"retrieval" json:"retrieval,omitempty" placeholder:"MODEL" help:"For individual (default: idf) and aggregated (default: bm25): idf, tf-idf, bm25, dirichlet, inb2, ineb2, ifb2, inl2 or pl2; dfr for the best of the last five, or best for the best of all."`
	Vote      int      `toml:"vote" json:"vote,omitempty" placeholder:"N" help:"For individual and l2geo: let the best N tweets vote for their cells, and answer only with a majority."`
	Alpha     *float64 `toml:"alpha" json:"alpha,omitempty" placeholder:"A" help:"Weigh each vote: A times its author's credibility plus 1-A times its similarity."`
	Ranker    string   `toml:"ranker" json:"ranker,omitempty" placeholder:"NAME" help:"For l2geo: lambdamart (default), mart, random-forest, ranknet, listnet or adarank."`
	Features  string   `toml:"features" json:"features,omitempty" placeholder:"LIST" help:"For l2geo: feature sets or single features, such as query_common or idf,same_user (default: all)."`
	Depth     int      `toml:"depth" json:"depth,omitempty" placeholder:"K" help:"For l2geo: optimise NDCG down to this rank (default: 10)."`
}

func (s Settings) checkRetrieval() error {
	switch {
	case s.Retrieval != "" && len(retrievalGrid(s.Retrieval)) == 0:
		return usage.Errorf("--retrieval is %q: it must be dfr, best or one of %v", s.Retrieval, index.Formulas)
	case s.Vote < 0 || s.Vote > maxVoters:
		return usage.Errorf("--vote is %d: it must be from 1 to %d", s.Vote, maxVoters)
	case s.Alpha != nil && !(*s.Alpha >= 0 && *s.Alpha <= 1):
		return usage.Errorf("--alpha is %v: it must be from 0 to 1", *s.Alpha)
	case s.Alpha != nil && s.Vote == 0:
		return usage.Errorf("--alpha weighs votes: it needs --vote")
	case s.NoAuthor && weighsCredibility(s):
		return usage.Errorf("--alpha above 0 weighs authors' credibility, which --no-author forbids")
	}
	_, err := pair.Choose(s.Features, !s.NoAuthor)
	return cmp.Or(err, s.ranking().Check())
}

func weighsCredibility(s Settings) bool { return s.Alpha != nil && *s.Alpha > 0 }

func fitIndividual(ctx context.Context, task *fitting) (locator.Method, error) {
	name, tweets := cmp.Or(task.Retrieval, string(index.IDF)), task.tweets()
	model, err := task.tune(ctx, "individual", name, func(query *corpus.Query, model index.Model) geo.Point {
		searcher := tweets.Searcher()
		defer searcher.Release()
		if hits := searcher.Search(query, model, 1); len(hits) > 0 {
			return tweets.Documents[hits[0].Document].Point
		}
		return geo.Point{}
	})
	if err != nil {
		return nil, err
	}
	vote, err := task.vote(ctx, model)
	return &locator.Individual{Tweets: tweets, Retrieval: model, Vote: vote, Rankings: task.rankings(model)}, err
}

func fitAggregated(ctx context.Context, task *fitting) (locator.Method, error) {
	cells := task.cells()
	model, err := task.tune(ctx, "aggregated", cmp.Or(task.Retrieval, string(index.BM25)), func(query *corpus.Query, model index.Model) geo.Point {
		centre, _ := cells.Best(query, model)
		return centre
	})
	return &locator.Aggregated{Cells: cells, Retrieval: model}, err
}

// retrievalGrid returns the models that --retrieval chooses among: the grids of the thesis's section 3.3.5.
func retrievalGrid(name string) []index.Model {
	var grid []index.Model
	for i, formula := range index.Formulas {
		isDFR := i >= slices.Index(index.Formulas, index.InB2)
		if !strings.EqualFold(name, string(formula)) && !strings.EqualFold(name, "best") && (!strings.EqualFold(name, "dfr") || !isDFR) {
			continue
		}
		switch formula {
		case index.BM25:
			grid = append(grid, index.Model{Formula: formula}) // at k1 = 0, b changes nothing
			for _, k1 := range []float64{0.2, 0.5, 0.7, 1, 1.2, 1.5, 1.7, 2} {
				for _, b := range []float64{0, 0.2, 0.5, 0.7, 1} {
					grid = append(grid, index.Model{Formula: formula, K1: k1, B: b})
				}
			}
		case index.Dirichlet:
			for _, mu := range []float64{1, 5, 20, 50, 100, 500, 1000, 2500} {
				grid = append(grid, index.Model{Formula: formula, Mu: mu})
			}
		default:
			grid = append(grid, index.Model{Formula: formula})
		}
	}
	return grid
}

// tune returns the model of a grid whose answers have the least mean error on validation. All answer the same queries.
func (t *fitting) tune(ctx context.Context, method, name string, answer func(*corpus.Query, index.Model) geo.Point) (index.Model, error) {
	grid := retrievalGrid(name)
	best, least := grid[0], math.Inf(1)
	if len(grid) == 1 {
		return best, nil
	}
	drills := spread(t.validation, maxTuningQueries, len(t.past))
	for _, model := range grid {
		total, err := remember(t, fmt.Sprint("error of ", method, model), func() (total float64, _ error) {
			errorsKm := make([]float64, len(drills))
			err := parallel.Try(ctx, len(drills), func(_, i int) error {
				if point := answer(&drills[i].Query, model); point.Valid() {
					errorsKm[i] = geo.Km(point, drills[i].truth)
				}
				return nil
			})
			for _, km := range errorsKm {
				total += km
			}
			return total, err
		})
		if err != nil {
			return best, err
		}
		if total < least {
			best, least = model, total
		}
	}
	return best, nil
}
