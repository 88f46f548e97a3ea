package study

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tweetloc/tweetloc/features/pair"
)

// design is a paper's comparison, in the words of the command line.
// A ranking's votes follow it directly, since only the latest ranking is remembered.
type design struct {
	methods         []string
	baseline, split string
}

var studies = map[string]design{
	"chapter3": {baseline: "aggregated --retrieval bm25", methods: slices.Concat(
		[]string{"naive-bayes --kernel 1", "kl --kernel 1", "naive-bayes", "kl"},
		each("aggregated --retrieval %s", retrievalModels...),
		each("individual --retrieval %s", retrievalModels...),
	)},
	"chapter4": {baseline: "individual", methods: slices.Concat(
		[]string{"aggregated", "individual"},
		each("individual --vote %d", 3, 5, 7, 9, 13, 21, 35, 49),
		each("individual --vote 3 --alpha %g", alphas...),
		each("individual --vote 5 --alpha %g", alphas...),
		each("individual --vote 7 --alpha %g", alphas...),
		each("individual --vote 9 --alpha %g", alphas...),
	)},
	"chapter5": {baseline: "individual", methods: slices.Concat(
		withVotes([]string{"individual", "l2geo"}, 3, 5, 7, 9, 13, 21),
		each("l2geo --depth %d", 3, 30, 50),
		each("l2geo --ranker %s", "mart", "random-forest", "ranknet", "listnet", "adarank"),
		withVotes(each("l2geo --features %s", pair.SetNames[1:]...), 3, 9, 13),
		withVotes(each("l2geo --features %s", "shared_hashtags", "shared_mentions", "same_user", "same_hour", "same_weekday", "idf"), 21),
	)},
	"chapter6": {baseline: "C3-Indv", methods: []string{
		"C3-Agg: aggregated --retrieval bm25",
		"C3-Indv: individual --retrieval tf-idf",
		"C4-HA: individual --vote 39 --alpha 0",
		"C4-HC: individual --vote 1 --alpha 1",
		"C5-HA: l2geo --features query_common --vote 17",
		"C5-HC: l2geo --features query_common",
	}},
	"quadtree": {split: byFolds, methods: slices.Concat([]string{
		"quadtree",
		"paper: quadtree --likeliest-leaf --balanced --merge-words",
		"paper, no merging: quadtree --likeliest-leaf --balanced",
		"logistic: quadtree --likeliest-leaf",
		"bayes: quadtree --likeliest-leaf --classifier bayes",
		"k-d tree: quadtree --likeliest-leaf --grid kd-tree",
		"uniform: quadtree --likeliest-leaf --grid uniform",
	},
		each("logistic, %[1]d: quadtree --likeliest-leaf --bucket %[1]d", buckets...),
		each("bayes, %[1]d: quadtree --likeliest-leaf --classifier bayes --bucket %[1]d", buckets...),
	)},
}

var (
	retrievalModels = []string{"idf", "tf-idf", "dfr", "dirichlet", "bm25"}
	alphas          = []float64{0, 0.25, 0.5, 0.75, 1}
	buckets         = []int{5000, 10_000, 15_000, 20_000}
)

func each[T any](format string, values ...T) []string {
	texts := make([]string, len(values))
	for i, value := range values {
		texts[i] = fmt.Sprintf(format, value)
	}
	return texts
}

func withVotes(methods []string, voters ...int) (all []string) {
	for _, method := range methods {
		all = append(append(all, method), each(method+" --vote %d", voters...)...)
	}
	return all
}

// Names returns the values that Settings.Study takes.
func Names() []string { return slices.Sorted(maps.Keys(studies)) }

// Chapter6 returns the six locators with which the thesis detects crashes (its section 6.5).
func Chapter6() []Candidate {
	var six []Candidate
	for _, text := range studies["chapter6"].methods {
		candidate, _ := parseCandidate(text) // a test parses every study
		six = append(six, candidate)
	}
	return six
}
