package sparse

import "gonum.org/v1/gonum/blas/gonum"

// vectorWidth is the narrowest dense row for which a call into assembly pays.
const vectorWidth = 12

// AddProduct adds to sum the product of v and a dense matrix, stored by rows of len(sum) values.
func (v Vector) AddProduct(sum, dense []float32) {
	switch width := len(sum); {
	case width == 2:
		a, b := sum[0], sum[1]
		for _, entry := range v {
			row := dense[2*int(entry.Index):][:2]
			a, b = a+entry.Value*row[0], b+entry.Value*row[1]
		}
		sum[0], sum[1] = a, b
	case width < vectorWidth:
		// Three sums at a time stay in registers. The last class fills up a short group.
		for i := 0; i < width; i += 3 {
			j, k := min(i+1, width-1), min(i+2, width-1)
			a, b, c := sum[i], sum[j], sum[k]
			for _, entry := range v {
				row := dense[width*int(entry.Index):]
				a, b, c = a+entry.Value*row[i], b+entry.Value*row[j], c+entry.Value*row[k]
			}
			sum[i], sum[j], sum[k] = a, b, c
		}
	default:
		for _, entry := range v {
			gonum.Implementation{}.Saxpy(width, entry.Value, dense[width*int(entry.Index):], 1, sum, 1)
		}
	}
}
