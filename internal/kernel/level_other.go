//go:build !amd64 || purego

package kernel

var level = portable

// These stand in for the assembly, and are never called at the portable level.
var (
	rank64AVX512               func(ladder *[256]float64, values []float64, ranks []byte)
	rankFew32AVX2              func(ladder *[256]float32, values []float32, ranks []byte)
	rank32AVX512, rank32AVX2   func(ladder *[256]float32, values []float32, ranks []byte)
	descendAVX512, descendAVX2 func(steps []uint32, planes []byte, leaves *[8][64]byte)
	descendTwoAVX512           func(steps []uint32, planesA, planesB []byte, leavesA, leavesB *[8][64]byte)
	addLeavesAVX512            func(valueBytes *[8][8][64]byte, leaves *[8][64]byte, sums *[64]float64)
	histogramAMD64             func(tables [][256]int64, codes []byte, width int, rows []uint32, count int, values []int64)
	bestSplitAVX2              func(lefts []int64, extra, total int64, minCurve, l2 float64, best *[2][4]float64)
	partitionAVX512            func(rows, spare []uint32, codes []byte, right *[256]byte) int
	expAVX2                    func(values []float32, series *[7]float32)
	countBelowAVX2             func(keys, counts []int32)
	pullAVX2                   func(blocks *float32, count int, leaders []int32, closest float32, pulls *[8]float32)
)
