package kernel

import "math"

// powerSeries gives 2^x from -1/2 to 1/2, highest term first.
var powerSeries = [7]float32{1.535336e-4, 1.339887e-3, 9.618437e-3, 5.550332e-2, 2.402265e-1, 6.931472e-1, 1}

// Exp replaces each value by its exponential, to five digits or more. Values beyond ±60 count as ±60,
// so that results can be multiplied without leaving the range of float32.
func Exp(values []float32) {
	done := 0
	if level >= avx2 {
		done = len(values) &^ 7
		expAVX2(values[:done], &powerSeries)
	}
	// Here and in other kernels, converting each product keeps compilers from fusing it into the next sum.
	for i := done; i < len(values); i++ {
		x := float32(min(max(values[i], -60), 60) * math.Log2E)
		whole := float32(math.RoundToEven(float64(x)))
		var sum float32
		for _, term := range &powerSeries {
			sum = float32(sum*(x-whole)) + term
		}
		values[i] = math.Float32frombits(math.Float32bits(sum) + uint32(int32(whole))<<23)
	}
}
