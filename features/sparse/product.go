package sparse

import "gonum.org/v1/gonum/blas/gonum"

// vectorWidth is the narrowest dense row for which a call into assembly pays.
const vectorWidth = 12

// AddProduct adds to sum the product of v and a dense matrix, stored by rows of len(sum) values.
func (v Vector) AddProduct(sum, dense []float32) {
	switch width := len(sum); {
	case width == 1:
		sum[0] += v.dot(dense)
	case width == 2:
		a, b := sum[0], sum[1]
		for _, entry := range v {
			row := dense[2*int(entry.Index):][:2]
			a, b = a+entry.Value*row[0], b+entry.Value*row[1]
		}
		sum[0], sum[1] = a, b
	case width < vectorWidth:
		for _, entry := range v {
			for k, weight := range dense[width*int(entry.Index):][:width] {
				sum[k] += entry.Value * weight
			}
		}
	default:
		for _, entry := range v {
			gonum.Implementation{}.Saxpy(width, entry.Value, dense[width*int(entry.Index):], 1, sum, 1)
		}
	}
}

func (v Vector) dot(dense []float32) (sum float32) {
	for _, entry := range v {
		sum += entry.Value * dense[entry.Index]
	}
	return sum
}
