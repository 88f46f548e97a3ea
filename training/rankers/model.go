package rankers

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/zeebo/xxh3"

	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/models/ranker"
	"github.com/tweetloc/tweetloc/training/boost"
	"github.com/tweetloc/tweetloc/training/metrics"
)

const (
	heldBackShare = 0.2
	// leastHeldBack is the fewest queries that can say when to stop.
	leastHeldBack = 5
	reportedDepth = 10
	// fewQueries is the number below which the engine's usual trees overfit.
	fewQueries = 1000
)

// Summary describes a trained ranker.
type Summary struct {
	ModelID  string `json:"model_id,omitempty"`
	Out      string `json:"out,omitempty"`
	Method   string `json:"method"`
	Rows     int    `json:"rows"`
	Queries  int    `json:"queries"`
	Features int    `json:"features"`
	Trees    int    `json:"trees"`
	// NDCG is at depth 10, over the JudgedQueries that have a relevant document. JudgedOn
	// is "validation", "held-back" or, where nothing was held back, "training".
	NDCG          float64            `json:"ndcg_at_10"`
	JudgedOn      string             `json:"judged_on"`
	JudgedQueries int                `json:"judged_queries"`
	Importance    map[string]float64 `json:"importance,omitempty"` // of the features that have any
}

func (s Summary) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Trained %s on %d rows of %d queries, with %d features", s.Method, s.Rows, s.Queries, s.Features)
	if s.Trees > 0 {
		fmt.Fprintf(&text, ": %d trees", s.Trees)
	}
	fmt.Fprintf(&text, ".\nNDCG@10 is %.4f on the %d %s queries that have a relevant document.\n", s.NDCG, s.JudgedQueries, s.JudgedOn)
	names := slices.SortedFunc(maps.Keys(s.Importance), func(a, b string) int {
		return cmp.Or(cmp.Compare(s.Importance[b], s.Importance[a]), cmp.Compare(a, b))
	})
	for _, name := range names[:min(5, len(names))] {
		fmt.Fprintf(&text, "%6.1f%% of the gain: %s\n", 100*s.Importance[name], name)
	}
	fmt.Fprintf(&text, "Model %s is in %s.", s.ModelID, s.Out)
	return text.String()
}

// TrainModel trains a ranker and saves it in the folder out. Given neither validation data nor a number of
// trees, it finds that number, and its NDCG, on the last fifth of the queries, then trains again on all.
func TrainModel(ctx context.Context, data boost.Data, validation *boost.Data, settings Settings, out string) (Summary, error) {
	settings = settings.sizedFor(len(data.Groups))
	trained, summary, err := trainAndJudge(ctx, data, validation, settings)
	if err != nil {
		return Summary{}, err
	}
	if !slices.Contains(trained.Used, true) {
		return Summary{}, errors.New("nothing that tells the rows apart was found, so all would get one score: add rows or features")
	}
	settings.Method, settings.Trees = summary.Method, cmp.Or(trained.Trees, settings.Trees)
	model, err := manifest.New(manifest.Description{
		Kind: manifest.Ranker, Method: summary.Method, Settings: settings, Features: data.Names, Metrics: summary, Fingerprint: fingerprint(data),
	}, trained.File)
	if err != nil {
		return Summary{}, err
	}
	summary.ModelID, summary.Out = model.ID, out
	return summary, model.Save(out)
}

// sizedFor makes boosting gentler on few queries, where the number of trees is left to be found.
func (s Settings) sizedFor(queries int) Settings {
	if queries < fewQueries && s.Trees == 0 && (s.method() == "lambdamart" || s.method() == "mart") {
		s.Leaves, s.LearningRate = cmp.Or(s.Leaves, 15), cmp.Or(s.LearningRate, 0.05)
	}
	return s
}

func trainAndJudge(ctx context.Context, data boost.Data, validation *boost.Data, settings Settings) (*ranker.Ranker, Summary, error) {
	if err := data.Check(boost.LambdaMART); err != nil {
		return nil, Summary{}, err
	}
	summary := Summary{Method: settings.method(), Rows: len(data.Labels), Queries: len(data.Groups), Features: len(data.Names), JudgedOn: "training"}
	learnt, judged := data, &data
	if validation != nil {
		err := validation.Check(boost.LambdaMART)
		if err == nil && !validation.HasOrder() {
			err = errors.New("no query has two rows with different labels, so it can judge no ranker")
		}
		if err != nil {
			return nil, Summary{}, fmt.Errorf("in --validation, %w", err)
		}
		judged, summary.JudgedOn = validation, "validation"
	} else if early, late := holdBack(data); settings.Trees == 0 && len(late.Groups) >= leastHeldBack && early.HasOrder() && late.HasOrder() {
		learnt, validation, judged, summary.JudgedOn = early, &late, &late, "held-back"
	}
	trained, err := Train(ctx, learnt, validation, settings)
	if err != nil {
		return nil, Summary{}, err
	}
	scores := trained.ScoreAll(judged.Columns, len(judged.Labels))
	summary.NDCG, summary.JudgedQueries = metrics.NDCG(scores, judged.Labels, judged.Groups, reportedDepth)
	settings.Trees = trained.Trees
	if len(learnt.Labels) < len(data.Labels) && trained.Trees > 0 {
		if trained, err = Train(ctx, data, nil, settings); err != nil {
			return nil, Summary{}, err
		}
	}
	summary.Trees, summary.Importance = trained.Trees, importanceOf(trained)
	return trained, summary, nil
}

func holdBack(data boost.Data) (early, late boost.Data) {
	cut := len(data.Groups) - int(heldBackShare*float64(len(data.Groups)))
	return queryRange(data, 0, cut), queryRange(data, cut, len(data.Groups))
}

func importanceOf(r *ranker.Ranker) map[string]float64 {
	shares := map[string]float64{}
	for feature, share := range r.Importance {
		if share > 0 {
			shares[r.Features[feature]] = share
		}
	}
	return shares
}

func fingerprint(data boost.Data) string {
	hash := xxh3.New()
	fmt.Fprintf(hash, "%q %d", data.Names, data.Groups)
	for _, column := range append([][]float32{data.Labels, data.Weights}, data.Columns...) {
		_, _ = hash.Write(arrow.GetBytes(column))
	}
	return fmt.Sprintf("%x", hash.Sum128().Bytes())
}
