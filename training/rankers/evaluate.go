package rankers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tweetloc/tweetloc/internal/progress"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/training/boost"
	"github.com/tweetloc/tweetloc/training/metrics"
)

// The two orders that every evaluation includes, since they take no learning.
const (
	fileOrder   = "file-order"
	randomOrder = "random-order"
)

// judgedDepths are the ranks down to which an evaluation gives NDCG. The last is the one tested for significance.
var judgedDepths = [...]int{1, 3, 5, reportedDepth}

// Comparison says which rankers to compare, and how.
type Comparison struct {
	Methods  []string `json:"methods,omitempty" placeholder:"NAME" help:"The methods to compare (default: --method, or all six)."`
	Baseline string   `json:"baseline,omitempty" placeholder:"NAME" help:"The row that the others are tested against (default: file-order)."`
	Folds    int      `json:"folds,omitempty" xor:"split" placeholder:"K" help:"Test each of K runs of consecutive queries after training on the others."`
	Settings
}

func (c Comparison) methods() []string {
	switch {
	case len(c.Methods) > 0:
		return c.Methods
	case c.Method != "":
		return []string{c.Method}
	}
	return methodNames()
}

// Check returns a usage error for an impossible comparison.
func (c Comparison) Check() error {
	if c.Folds < 0 || c.Folds == 1 {
		return usage.Errorf("--folds is %d: it must be 2 or more", c.Folds)
	}
	if !slices.Contains(append([]string{"", fileOrder, randomOrder}, c.methods()...), c.Baseline) {
		return usage.Errorf("--baseline is %q: it must be %s, %s or one of --methods", c.Baseline, fileOrder, randomOrder)
	}
	for _, c.Method = range c.methods() {
		if err := c.Settings.Check(); err != nil {
			return err
		}
	}
	return c.checkEffect(c.methods()...)
}

// CheckSaved is Check for judging a saved model.
func (c Comparison) CheckSaved() error {
	switch {
	case c.Settings != Settings{Seed: c.Seed} || c.Folds != 0 || len(c.Methods) > 0:
		return usage.Errorf("--model judges a model as it was trained, so it goes only with --baseline, --seed and --out")
	case !slices.Contains([]string{"", fileOrder, randomOrder}, c.Baseline):
		return usage.Errorf("--baseline is %q: with --model it must be %s or %s", c.Baseline, fileOrder, randomOrder)
	}
	return nil
}

// Queries are ranking data with the id of each query.
type Queries struct {
	boost.Data
	IDs []string
}

// Compare trains each method and judges it on queries that it has not seen: those of test, if that
// is not nil, or else each of the folds, or else the last fifth of data.
func Compare(ctx context.Context, data Queries, test *Queries, c Comparison) (*Evaluation, error) {
	if err := cmp.Or(c.Check(), data.Check(boost.LambdaMART)); err != nil {
		return nil, err
	}
	queries, judged := len(data.Groups), data
	cuts := []int{0, 0} // of the queries left out of training, fold by fold
	switch {
	case test != nil:
		judged = *test
	case queries == 1:
		return nil, errors.New("there is only one query, so none can be held back: give others in --test")
	case c.Folds > queries:
		return nil, usage.Errorf("--folds is %d, but there are only %d queries", c.Folds, queries)
	case c.Folds > 0:
		cuts = cuts[:1]
		for fold := range c.Folds {
			cuts = append(cuts, (fold+1)*queries/c.Folds)
		}
	default:
		cuts = []int{queries - max(1, int(heldBackShare*float64(queries))), queries}
		judged = Queries{queryRange(data.Data, cuts[0], queries), data.IDs[cuts[0]:]}
	}
	e, err := newEvaluation(judged, c.Seed)
	if err != nil {
		return nil, err
	}
	task := progress.Start(ctx, "comparing rankers", int64(len(c.methods())*(len(cuts)-1)))
	defer task.Done()
	settings := c.Settings
	for _, settings.Method = range c.methods() {
		began := time.Now()
		var scores []float64
		for fold := range cuts[1:] {
			learnt := withoutQueries(data.Data, cuts[fold], cuts[fold+1])
			trained, _, err := trainAndJudge(ctx, learnt, nil, settings.sizedFor(len(learnt.Groups)))
			if err != nil {
				return nil, fmt.Errorf("%s: %w", settings.Method, err)
			}
			unseen := judged.Data
			if len(cuts) > 2 {
				unseen = queryRange(data.Data, cuts[fold], cuts[fold+1])
			}
			scores = append(scores, trained.ScoreAll(unseen.Columns, len(unseen.Labels))...)
			task.Add(1)
		}
		e.add(settings.Method, scores, time.Since(began))
	}
	e.testAgainst(cmp.Or(c.Baseline, fileOrder), c.Seed)
	return e, nil
}

// Judge measures a trained ranker by its scores, which are the one column of queries and took so long to get.
func Judge(name string, queries Queries, took time.Duration, c Comparison) (*Evaluation, error) {
	if err := c.CheckSaved(); err != nil {
		return nil, err
	}
	e, err := newEvaluation(queries, c.Seed)
	if err != nil {
		return nil, err
	}
	scores := make([]float64, len(queries.Labels))
	for row, score := range queries.Columns[0] {
		scores[row] = float64(score)
	}
	e.add(name, scores, took)
	e.testAgainst(cmp.Or(c.Baseline, fileOrder), c.Seed)
	return e, nil
}

func newEvaluation(judged Queries, seed uint64) (*Evaluation, error) {
	if err := judged.Check(boost.LambdaMART); err != nil {
		return nil, err
	}
	e, scores := &Evaluation{Queries: len(judged.Groups), judged: judged}, make([]float64, len(judged.Labels))
	for row := range scores {
		scores[row] = -float64(row)
	}
	if _, e.Judged = metrics.NDCG(scores, judged.Labels, judged.Groups, 1); e.Judged == 0 {
		return nil, errors.New("no test query has a relevant row, so there is nothing to judge by")
	}
	e.add(fileOrder, scores, 0)
	rand.New(rand.NewPCG(seed, 1)).Shuffle(len(scores), func(i, j int) { scores[i], scores[j] = scores[j], scores[i] })
	e.add(randomOrder, scores, 0)
	return e, nil
}

// queryRange returns the queries from first up to last, sharing the data's memory.
func queryRange(data boost.Data, first, last int) boost.Data {
	rows := func(groups []int) (total int) {
		for _, size := range groups {
			total += size
		}
		return total
	}
	part := data.Slice(rows(data.Groups[:first]), rows(data.Groups[:last]))
	part.Groups = data.Groups[first:last]
	return part
}

func withoutQueries(data boost.Data, first, last int) boost.Data {
	rest, after := queryRange(data, 0, first), queryRange(data, last, len(data.Groups))
	if first == 0 {
		return after
	}
	if len(after.Groups) > 0 {
		rest.Labels, rest.Weights, rest.Groups = slices.Concat(rest.Labels, after.Labels), slices.Concat(rest.Weights, after.Weights), slices.Concat(rest.Groups, after.Groups)
		for i := range rest.Columns {
			rest.Columns[i] = slices.Concat(rest.Columns[i], after.Columns[i])
		}
	}
	return rest
}
