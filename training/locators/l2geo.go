package locators

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/column"
	"github.com/tweetloc/tweetloc/features/pair"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/training/boost"
	"github.com/tweetloc/tweetloc/training/rankers"
)

const (
	defaultPairQueries   = 15_000
	maxValidationQueries = 4000
	userRatioDepth       = 10 // the N of the credibility that is a feature
)

func (s Settings) ranking() rankers.Settings {
	return rankers.Settings{Method: s.Ranker, Trees: s.Trees, Depth: cmp.Or(s.Depth, 10), Seed: s.Seed}
}

func l2geoNeedsAuthor(s Settings) bool {
	features, _ := pair.Choose(s.Features, true)
	return pair.NeedsAuthor(features) || weighsCredibility(s)
}

func fitL2Geo(ctx context.Context, task *fitting) (locator.Method, error) {
	features, err := pair.Choose(task.Features, !task.NoAuthor)
	if err != nil {
		return nil, err
	}
	key := fmt.Sprint("reranker ", features.Names(), task.ranking(), task.MaxQueries, task.zone)
	reranker, err := remember(task, key, func() (*locator.Reranker, error) { return task.fitReranker(ctx, features) })
	if err != nil {
		return nil, err
	}
	vote, err := task.vote(ctx, pair.Retrieval)
	return &locator.Individual{Tweets: task.tweets(), Retrieval: pair.Retrieval, Reranker: reranker, Vote: vote, Rankings: task.rankings(key)}, err
}

func (t *fitting) fitReranker(ctx context.Context, features column.Set[pair.Pair]) (*locator.Reranker, error) {
	pairs, err := t.pairs(ctx, pair.NeedsGrammar(features))
	if err != nil {
		return nil, err
	}
	credibility, err := t.credibility(ctx, pair.Retrieval, userRatioDepth)
	if err != nil {
		return nil, err
	}
	sets, err := remember(t, fmt.Sprint("pair rows ", pairs.Tagger != nil, t.MaxQueries, t.zone), func() (sets [2]boost.Data, err error) {
		for n := 1; n < rounds; n++ {
			drills := t.round(n, (cmp.Or(t.MaxQueries, defaultPairQueries)+n-1)/(rounds-1))
			err = cmp.Or(err, collectPairs(&sets[0], pairBlocks(ctx, pairs, credibility[n-1], drills)))
		}
		drills := spread(t.validation, maxValidationQueries, len(t.past))
		return sets, cmp.Or(err, collectPairs(&sets[1], pairBlocks(ctx, pairs, credibility[rounds-1], drills)))
	})
	if err != nil {
		return nil, err
	}
	if !sets[0].HasOrder() {
		return nil, errors.New("l2geo has no order to learn, since no tweet matches earlier ones both in its cell and outside it: try --method individual")
	}
	fitted, err := rankers.Train(ctx, narrowed(sets[0], features), new(narrowed(sets[1], features)), t.ranking())
	if err != nil {
		return nil, err
	}
	return locator.NewReranker(pairs, credibility[rounds-1], fitted)
}

// pairBlock holds all the features of the pairs of some queries. A pair is relevant when both tweets share a cell.
type pairBlock struct {
	boost.Data
	queries []drill // one for each group, which may be empty
}

func pairBlocks(ctx context.Context, pairs *pair.Index, credibility pair.Credibility, drills []drill) iter.Seq2[pairBlock, error] {
	const blockQueries = 256
	blocks := func(yield func([]drill, error) bool) {
		for block := range slices.Chunk(drills, blockQueries) {
			if !yield(block, nil) {
				return
			}
		}
	}
	return parallel.Ordered(ctx, blocks, func(drills []drill) (pairBlock, error) {
		searcher := pairs.Searcher()
		defer searcher.Release()
		block, rows := pairBlock{queries: drills}, make([]pair.Pair, 0, len(drills)*pair.Candidates)
		for i := range drills {
			hits, truth := searcher.Search(&drills[i].Query, pair.Retrieval, pair.Candidates), cell.Of(drills[i].truth)
			rows, block.Groups = pairs.AppendPairs(rows, &searcher.Analyser, &drills[i].Query, hits, credibility), append(block.Groups, len(hits))
			for _, hit := range hits {
				block.Labels = append(block.Labels, column.Flag(pairs.Documents[hit.Document].Cell == truth))
			}
		}
		block.Names, block.Columns = pair.Features.Names(), pair.Features.Append(nil, rows)
		return block, nil
	})
}

// collectPairs adds to data the queries that have a relevant pair. The others say nothing about order.
func collectPairs(data *boost.Data, blocks iter.Seq2[pairBlock, error]) error {
	if data.Columns == nil {
		data.Names, data.Columns = pair.Features.Names(), make([][]float32, len(pair.Features))
	}
	for block, err := range blocks {
		if err != nil {
			return err
		}
		start := 0
		for _, size := range block.Groups {
			if labels := block.Labels[start : start+size]; slices.Contains(labels, 1) {
				data.Labels, data.Groups = append(data.Labels, labels...), append(data.Groups, size)
				for i, values := range block.Columns {
					data.Columns[i] = append(data.Columns[i], values[start:start+size]...)
				}
			}
			start += size
		}
	}
	return nil
}

func narrowed(data boost.Data, features column.Set[pair.Pair]) boost.Data {
	narrow := boost.Data{Names: features.Names(), Labels: data.Labels, Groups: data.Groups}
	for _, name := range narrow.Names {
		narrow.Columns = append(narrow.Columns, data.Columns[slices.Index(data.Names, name)])
	}
	return narrow
}
