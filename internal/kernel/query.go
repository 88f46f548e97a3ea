package kernel

import (
	"math"
	"slices"
)

const (
	lanes = 8
	// countedRows is the longest query that is ranked by comparing all pairs, which beats sorting up to there.
	countedRows = 256
)

// Query works out LambdaMART's gradients, one query after another.
type Query struct {
	blocks            []documents
	behind, strengths []float32
	keys, ranks       []int32
	longKeys          []uint64
	leaders           []int32
}

// documents is a block of a query's documents, laid out as the assembly reads it.
type documents struct {
	gain, discount [lanes]float32
	score          [lanes]float32 // less the query's highest
	strength       [lanes]float32 // the exponential of that
	slope, curve   [lanes]float32
}

// Pull finds the derivatives of one query's pairwise loss, and returns the sum of all pairs' pulls. Order lists the
// query's rows by descending gain, and gains follows it. Only pairs with a row among the first depth count.
func (q *Query) Pull(scores []float64, order []int32, gains, discounts []float32, depth int) float64 {
	rows := len(order)
	blocks := (rows + lanes - 1) / lanes
	q.blocks, q.leaders = resize(q.blocks, blocks), resize(q.leaders, rows)
	q.behind, q.strengths = resize(q.behind, rows), resize(q.strengths, blocks*lanes)
	top, bottom := scores[0], scores[0]
	for _, score := range scores[:rows] {
		if score > top {
			top = score
		} else if score < bottom {
			bottom = score
		}
	}
	for row, score := range scores[:rows] {
		q.behind[row] = float32(top - score)
		q.strengths[row] = float32(score - top)
	}
	Exp(q.strengths)
	q.rank()

	leaders := 0
	for i, row := range order {
		block, lane, rank := &q.blocks[uint(i)/lanes], uint(i)%lanes, int(q.ranks[row])
		block.gain[lane], block.discount[lane] = gains[i], discounts[rank]
		block.score[lane], block.strength[lane] = -q.behind[row], q.strengths[row]
		block.slope[lane], block.curve[lane] = 0, 0
		q.leaders[leaders] = int32(i)
		leaders += int(uint64(rank-depth) >> 63) // one if rank < depth, without a branch to mispredict
	}
	for last, lane := &q.blocks[blocks-1], (rows-1)%lanes+1; lane < lanes; lane++ {
		// Filler ranks above every document, so no leader pulls on it.
		last.gain[lane], last.discount[lane], last.score[lane], last.strength[lane] = gains[rows-1], 2, 0, 1
	}

	closest := float32(0.01) // a pair's pull is divided by this plus the gap between its scores
	if top == bottom {
		closest = 1
	}
	var pulls [lanes]float32
	if level >= avx2 {
		pullAVX2(&q.blocks[0].gain[0], blocks, q.leaders[:leaders], closest, &pulls)
	} else {
		pull(q.blocks, q.leaders[:leaders], closest, &pulls)
	}
	return float64(sumLanes(&pulls))
}

// Gradient returns the derivatives for entry i of the order given to Pull.
func (q *Query) Gradient(i int) (slope, curve float32) {
	block := &q.blocks[uint(i)/lanes]
	return block.slope[uint(i)%lanes], block.curve[uint(i)%lanes]
}

// rank ranks the rows by how far they are behind, and ties by row number. The bits of
// floats that are not negative order as the floats do.
func (q *Query) rank() {
	rows := len(q.behind)
	q.keys, q.ranks = resize(q.keys, rows+31)[:rows], resize(q.ranks, rows+31)[:rows]
	var blur uint32
	if rows <= countedRows {
		blur = countedRows - 1 // the last bits make way for the row's number
	}
	if level >= avx2 && blur > 0 {
		for row, behind := range q.behind {
			q.keys[row] = int32(math.Float32bits(behind)&^blur) | int32(row)
		}
		countBelowAVX2(q.keys, q.ranks)
		return
	}
	q.longKeys = resize(q.longKeys, rows)
	for row, behind := range q.behind {
		q.longKeys[row] = uint64(math.Float32bits(behind)&^blur)<<32 | uint64(row)
	}
	slices.Sort(q.longKeys)
	for rank, key := range q.longKeys {
		q.ranks[uint32(key)] = int32(rank)
	}
}

// pull pairs each leader with every document that ranks below it.
func pull(blocks []documents, leaders []int32, closest float32, pulls *[lanes]float32) {
	for _, leader := range leaders {
		own, at := &blocks[leader/lanes], leader%lanes
		var slopes, curves [lanes]float32
		for b := range blocks {
			block := &blocks[b]
			for lane := range lanes {
				better, above := own.gain[at]-block.gain[lane], own.discount[at]-block.discount[lane]
				if better == 0 || above <= 0 {
					continue
				}
				worse, rest := block.strength[lane], own.strength[at]
				gap := abs(own.score[at]-block.score[lane]) + closest
				share := 1 / ((worse + rest) * gap)
				if better < 0 {
					worse, rest = rest, worse
				}
				slope := float32(above * better * (worse * share))
				curve := float32(rest * share * gap * abs(slope))
				slopes[lane], block.slope[lane] = slopes[lane]+slope, block.slope[lane]+slope
				curves[lane], block.curve[lane] = curves[lane]+curve, block.curve[lane]+curve
				pulls[lane] += abs(slope)
			}
		}
		own.slope[at] -= sumLanes(&slopes)
		own.curve[at] += sumLanes(&curves)
	}
}

func sumLanes(x *[lanes]float32) float32 {
	return ((x[0] + x[1]) + (x[2] + x[3])) + ((x[4] + x[5]) + (x[6] + x[7]))
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func resize[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
