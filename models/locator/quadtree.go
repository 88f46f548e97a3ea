package locator

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/apache/arrow-go/v18/arrow/array"

	"gonum.org/v1/gonum/blas/gonum"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/sparse"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/models/linear"
	"github.com/tweetloc/tweetloc/models/manifest"
)

const (
	leavesFile      = "leaves.json"
	leafTermsFile   = "terms.parquet"
	leafWeightsFile = "weights.parquet"

	hashColumn, featureColumn, weightColumn = "term_hash", "feature", "weight"
)

// Quadtree classifies a text into the leaves of a divided map, and answers with the point that then has most
// probability within the radius. That is not always the likeliest leaf's: a city's many small leaves can
// be likelier together than one large leaf that beats each of them.
type Quadtree struct {
	// Points are the possible answers: each leaf's median, and then any Hubs.
	Points []geo.Point `json:"points"`
	// Shares, by leaf, are of all tweets.
	Shares []float32 `json:"shares"`
	// Cover, by point and then leaf, is the share of the leaf's tweets within the radius of the point.
	Cover []float32 `json:"-"`
	// Caution, from 0 to 1, is how much of each probability comes from Shares instead of the text.
	Caution float32 `json:"caution"`
	// MergeCosine and MergeJaccard are the thresholds at which words were merged, if they were.
	MergeCosine  float64 `json:"merge_cosine,omitempty"`
	MergeJaccard float64 `json:"merge_jaccard,omitempty"`

	Terms  *LeafTerms   `json:"terms"`
	Linear linear.Model `json:"-"`
}

var leafAnalysers = sync.Pool{New: func() any { return new(text.Analyser) }}

// Guess implements Method.
func (q *Quadtree) Guess(queries []corpus.Query, guesses []Guess) {
	analyser := leafAnalysers.Get().(*text.Analyser)
	defer leafAnalysers.Put(analyser)
	var vector sparse.Vector
	probabilities := make([]float32, len(q.Shares))
	for i := range queries {
		vector = q.Terms.vector(vector, queries[i].Text, analyser)
		q.Linear.Score(vector, probabilities)
		linear.Softmax(probabilities)
		guesses[i] = q.choose(probabilities, queries[i].Place.Box)
	}
}

// choose keeps to the leaves and hubs whose points lie in the box, if there is one.
func (q *Quadtree) choose(probabilities []float32, box geo.Box) Guess {
	// A hub must beat the likeliest leaf by this factor, since that leaf is the closer answer when both are right.
	const margin = 1.01
	leaves, boxed, total := len(q.Shares), box.Valid(), float32(0)
	for i := range probabilities {
		if probabilities[i] += q.Caution * (q.Shares[i] - probabilities[i]); boxed && !box.Contains(q.Points[i]) {
			probabilities[i] = 0
		}
		total += probabilities[i]
	}
	if total == 0 {
		return Guess{}
	}
	around := func(point int) float32 {
		return gonum.Implementation{}.Sdot(leaves, q.Cover[point*leaves:], 1, probabilities, 1)
	}
	best := linear.Best(probabilities)
	most := around(best)
	for hub, toBeat := leaves, margin*most; hub < len(q.Points); hub++ {
		if sum := around(hub); sum > toBeat && (!boxed || box.Contains(q.Points[hub])) {
			best, most, toBeat = hub, sum, sum
		}
	}
	return Guess{Point: q.Points[best], Score: float64(most / total)}
}

// Files implements Method. The weights are Cover, then the leaves' biases, and then each feature's weight for each leaf.
func (q *Quadtree) Files() ([]manifest.File, []string, error) {
	terms, n := q.Terms, q.Terms.Vocabulary.Len()
	columns := []table.Column{
		table.IntColumn(hashColumn, n, func(i int) int64 { return int64(terms.Vocabulary.Hash(int32(i))) }),
		table.IntColumn(featureColumn, n, func(i int) int64 { return int64(terms.Features[i]) }),
	}
	var list fileList
	list.json(leavesFile, false, q)
	list.table(leafTermsFile, table.NewRecord(columns...))
	list.table(leafWeightsFile, table.NewRecord(table.Float32Column(weightColumn, slices.Concat(q.Cover, q.Linear.Bias, q.Linear.Weights))))
	return list.files, nil, list.err
}

func loadQuadtree(saved *savedModel) (Method, error) {
	q := Quadtree{Terms: &LeafTerms{}}
	terms, termsErr := saved.table(leafTermsFile)
	parameters, weightsErr := saved.table(leafWeightsFile)
	if err := cmp.Or(saved.json(leavesFile, &q), termsErr, weightsErr); err != nil {
		return nil, err
	}
	hashes, hasHashes := table.Find(terms, hashColumn).(*array.Int64)
	features, hasFeatures := table.Find(terms, featureColumn).(*array.Int64)
	weights, hasWeights := table.Find(parameters, weightColumn).(*array.Float32)
	leaves, covers := len(q.Shares), len(q.Points)*len(q.Shares)
	if !hasHashes || !hasFeatures || !hasWeights || len(q.Points) < leaves || weights.Len() < covers+leaves {
		return nil, errors.New("its terms or weights are damaged: train it again")
	}
	for i, hash := range hashes.Int64Values() {
		q.Terms.Vocabulary.Add(uint64(hash))
		q.Terms.Features = append(q.Terms.Features, int32(features.Value(i)))
	}
	all := weights.Float32Values()
	q.Cover, q.Linear = all[:covers], linear.Model{Bias: all[covers:][:leaves], Weights: all[covers+leaves:]}
	return &q, q.Linear.Check(len(q.Terms.Weighting.Scales))
}
