package locator

import (
	"cmp"
	"errors"
	"slices"

	"github.com/apache/arrow/go/v15/arrow/array"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/ngram"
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

// LeafTerms turn texts into the quadtree's feature vectors.
type LeafTerms struct {
	Vocabulary index.Vocabulary `json:"-"`
	Features   []int32          `json:"-"` // by term; merged words share one
	Weighting  ngram.Weighting  `json:"weighting"`
}

// vector returns the features of a text. It reuses the room of buffer.
func (l *LeafTerms) vector(buffer sparse.Vector, tweet string, analyser *text.Analyser) sparse.Vector {
	terms, _ := analyser.Terms(tweet, text.Stems)
	entries := buffer[:0]
	for _, term := range terms {
		if number := l.Vocabulary.Find(term.Hash); number != index.Unknown {
			entries = append(entries, sparse.Entry{Index: l.Features[number], Value: 1})
		}
	}
	return l.Weighting.Apply(entries, sparse.Summed(entries))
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

func loadQuadtree(saved *Saved) (Method, error) {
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
