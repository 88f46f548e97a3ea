package bundle

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/tweetloc/tweetloc/data/parquetfile"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/tree"
)

const (
	vectorRows     = 256
	expectedColumn = "expected"
)

// checkedVectors returns the content of vectors.parquet, once leaves has given the same scores for it.
func checkedVectors(ensemble *tree.Ensemble, text []byte) ([]byte, error) {
	if slices.Contains(ensemble.Features, expectedColumn) {
		return nil, fmt.Errorf("the feature %q has the name of the test vectors' scores: rename it and train again", expectedColumn)
	}
	reference, err := tree.NewLeavesScorer(text)
	if err != nil {
		return nil, err
	}
	features := inventRows(ensemble.Thresholds())
	ours, theirs := make([]float64, vectorRows*ensemble.Outputs), make([]float64, vectorRows*ensemble.Outputs)
	tree.NewScorer(ensemble).Score(features, ours)
	reference.Score(features, theirs)
	for i := range ours {
		if ours[i] != theirs[i] {
			return nil, fmt.Errorf("leaves scores test vector %d as %v, not %v", i/ensemble.Outputs+1, theirs[i], ours[i])
		}
	}
	var columns []table.Column
	for i, name := range ensemble.Features {
		columns = append(columns, table.Float32Column(name, features[i]))
	}
	expected := array.NewListBuilder(memory.DefaultAllocator, arrow.PrimitiveTypes.Float64)
	for scores := range slices.Chunk(ours, ensemble.Outputs) {
		expected.Append(true)
		expected.ValueBuilder().(*array.Float64Builder).AppendValues(scores, nil)
	}
	return parquetfile.Encode(table.NewRecord(append(columns, table.Column{Name: expectedColumn, Values: expected.NewArray()})...))
}

// inventRows draws each value on its own, from either side of a threshold, so that no row resembles real data
// and a scorer that rounds differently is caught. Every other row is mostly zeros, as the vector of a text is.
func inventRows(thresholds [][]float64) [][]float32 {
	random := rand.New(rand.NewPCG(1, 1))
	columns := make([][]float32, len(thresholds))
	for feature, choices := range thresholds {
		columns[feature] = make([]float32, vectorRows)
		for row := range vectorRows {
			if sparsity := 1 << (row % 2 * (1 + row/2%8)); len(choices) > 0 && random.IntN(sparsity) == 0 {
				columns[feature][row] = beside(choices[random.IntN(len(choices))], random)
			}
		}
	}
	return columns
}

func beside(threshold float64, random *rand.Rand) float32 {
	const margin = 1e-30 // LightGBM reads far smaller values as zero, and leaves does not
	nearest, side := float32(min(max(threshold, -math.MaxFloat32), math.MaxFloat32)), float32(2*random.IntN(2)-1)
	switch draw := random.IntN(10); {
	case draw == 0:
		return float32(math.NaN())
	case math.Abs(threshold) < margin:
		return side
	case draw == 1:
		return nearest
	}
	return math.Nextafter32(nearest, side*math.MaxFloat32)
}
