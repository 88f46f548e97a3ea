package ngram

import (
	"math"

	"github.com/tweetloc/tweetloc/features/sparse"
)

// Weighting turns counts of terms into feature values.
type Weighting struct {
	Scales []float32 `json:"scales"` // by term: what its count is multiplied by; 0 leaves it out
	Unit   bool      `json:"unit"`   // the vector is then divided by its Euclidean length
}

// TFIDF returns scikit-learn's default weighting for texts with these counts:
// unit vectors, scaled by 1 + ln((1 + texts) / (1 + texts with the term)).
func TFIDF(counts sparse.Matrix) Weighting {
	texts := make([]int, counts.Width)
	for _, row := range counts.Rows {
		for _, entry := range row {
			texts[entry.Index]++
		}
	}
	scales := make([]float32, counts.Width)
	for term, n := range texts {
		scales[term] = float32(1 + math.Log(float64(1+len(counts.Rows))/float64(1+n)))
	}
	return Weighting{Scales: scales, Unit: true}
}

// Apply returns the weighted counts. It reuses the room of buffer, which may be counts itself.
func (w Weighting) Apply(buffer, counts sparse.Vector) sparse.Vector {
	weighted, squares := buffer[:0], 0.0
	for _, entry := range counts {
		if entry.Value *= w.Scales[entry.Index]; entry.Value != 0 {
			weighted = append(weighted, entry)
			squares += float64(entry.Value) * float64(entry.Value)
		}
	}
	if w.Unit {
		length := math.Sqrt(squares)
		for i := range weighted {
			weighted[i].Value = float32(float64(weighted[i].Value) / length)
		}
	}
	return weighted
}

// ApplyAll is Apply for many vectors, on all cores.
func (w Weighting) ApplyAll(counts sparse.Matrix) sparse.Matrix {
	return sparse.Build(len(counts.Rows), counts.Width, func(buffer sparse.Vector, row int) sparse.Vector { return w.Apply(buffer, counts.Rows[row]) })
}
