package kernel

import (
	"cmp"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"sort"
	"testing"
)

// agree runs a seeded case at every level that this processor has, and wants the portable result from each.
// Each case also checks a plain reference, so the portable kernels are tested where there are no others.
func agree[T any](t *testing.T, seeds uint64, run func(random *rand.Rand) T) {
	t.Helper()
	best := level
	defer func() { level = best }()
	for seed := range seeds {
		level = portable
		want := run(rand.New(rand.NewPCG(seed, 0)))
		for level = portable + 1; level <= best; level++ {
			if got := run(rand.New(rand.NewPCG(seed, 0))); !reflect.DeepEqual(got, want) {
				t.Fatalf("seed %d: level %d gives\n%v, the portable kernel\n%v", seed, level, got, want)
			}
		}
	}
}

func draw[T any](n int, next func() T) []T {
	items := make([]T, n)
	for i := range items {
		items[i] = next()
	}
	return items
}

func TestRank(t *testing.T) {
	t.Run("float32", testRank[float32])
	t.Run("float64", testRank[float64])
}

func testRank[F float32 | float64](t *testing.T) {
	agree(t, 200, func(random *rand.Rand) []byte {
		tenth := func() float64 { return float64(random.IntN(400)-200) / 10 }
		cuts := draw([]int{random.IntN(MaxCuts + 1), random.IntN(15), 15, 16}[random.IntN(4)], tenth)
		slices.Sort(cuts)
		values := draw(random.IntN(300), func() F {
			return F([]float64{tenth(), tenth(), tenth(), math.NaN(), math.Inf(1), math.Inf(-1)}[random.IntN(6)])
		})
		ranks := make([]byte, len(values)+16)
		NewLadder[F](cuts).Rank(values, ranks)
		for i, value := range values {
			want := sort.SearchFloat64s(cuts, float64(value))
			if math.IsNaN(float64(value)) {
				want = MaxCuts
			}
			if int(ranks[i]) != want {
				t.Fatalf("%v has rank %d, want %d", value, ranks[i], want)
			}
		}
		return ranks
	})
}

func TestGrove(t *testing.T) {
	agree(t, 60, func(random *rand.Rand) (sums [][BlockRows]float64) {
		var ranks [][]byte // of each block, plane after plane
		blocks := draw(1+random.IntN(2), func() *Block {
			block, own := NewBlock(3), draw(3*BlockRows, func() byte { return byte(random.Uint32()) })
			ranks = append(ranks, own)
			for plane := range 3 {
				copy(block.Plane(plane), own[plane*BlockRows:])
			}
			block.Seal()
			return block
		})
		var steps [][]Step
		var values [][]float64
		most := []int{1, 64, MaxLeaves}[random.IntN(3)]
		for range 1 + random.IntN(GroveTrees) {
			leaves := 0
			steps = append(steps, draw(min(most-1, random.IntN(2*most)), func() Step {
				leaves++
				return Step{Plane: random.IntN(5), Leaf: byte(random.IntN(leaves)), First: byte(random.Uint32())}
			}))
			values = append(values, draw(leaves+1, random.NormFloat64))
		}
		NewGrove(steps, values).Add(blocks)
		for i, block := range blocks {
			for row, got := range block.Sums {
				if want := walk(steps, values, ranks[i][row:]); got != want {
					t.Fatalf("level %d: row %d sums to %v, want %v", level, row, got, want)
				}
			}
			sums = append(sums, block.Sums)
		}
		return sums
	})
}

// walk follows one row of three planes, whose first rank is the first given.
func walk(steps [][]Step, values [][]float64, ranks []byte) (sum float64) {
	for tree := range steps {
		leaf := 0
		for i, step := range steps[tree] {
			if rank := ranks[step.Plane%3*BlockRows] + byte(step.Plane/3); int(step.Leaf) == leaf && rank >= step.First {
				leaf = i + 1
			}
		}
		sum += values[tree][leaf]
	}
	return sum
}

func TestHistogram(t *testing.T) {
	agree(t, 30, func(random *rand.Rand) [][256]int64 {
		tables := make([][256]int64, 1+random.IntN(40))
		codes := draw(100*len(tables), func() byte { return byte(random.Uint32()) })
		rows, values := draw(random.IntN(6000), func() uint32 { return random.Uint32N(100) }), draw(100, random.Int64)
		want := make([][256]int64, len(tables))
		for _, row := range rows {
			for i := range want {
				want[i][codes[int(row)*len(want)+i]] += values[row]
			}
		}
		if Histogram(tables, codes, len(tables), rows, values); !slices.Equal(tables, want) {
			t.Fatalf("level %d: the sums differ from a plain loop's", level)
		}
		return tables
	})
}

func TestPartition(t *testing.T) {
	agree(t, 50, func(random *rand.Rand) []uint32 {
		codes := draw(500+CodeSlack, func() byte { return byte(random.Uint32()) })[:500]
		right := [256]byte(draw(256, func() byte { return byte(random.IntN(2)) }))
		rows := draw(random.IntN(300), func() uint32 { return random.Uint32N(500) })
		want := slices.SortedStableFunc(slices.Values(rows), func(a, b uint32) int { return cmp.Compare(right[codes[a]], right[codes[b]]) })
		lefts := Partition(rows, make([]uint32, len(rows)), codes, &right)
		if !slices.Equal(rows, want) || lefts != sort.Search(len(want), func(i int) bool { return right[codes[want[i]]] == 1 }) {
			t.Fatalf("level %d: got %v with %d on the left, want %v", level, rows, lefts, want)
		}
		return append(rows, uint32(lefts))
	})
}

func TestBestSplit(t *testing.T) {
	agree(t, 200, func(random *rand.Rand) [2]float64 {
		extra := random.Int64N(2) * (5<<32 + 70)
		search := Search{Total: extra, MinCurve: float64(1 + random.IntN(3000)), L2: float64(random.IntN(2))}
		lefts := draw(random.IntN(256), func() int64 {
			search.Total += random.Int64N(2) * ((random.Int64N(200)-100)<<32 + random.Int64N(100))
			return search.Total - extra
		})
		merits := []float64{0}
		for _, left := range lefts {
			merit, sides := 0.0, []int64{left + extra, search.Total - left - extra}
			for _, side := range sides {
				if min(Curve(sides[0]), Curve(sides[1])) >= search.MinCurve {
					merit += Slope(side) * Slope(side) / (Curve(side) + search.L2)
				}
			}
			merits = append(merits, merit)
		}
		at, merit := search.Best(lefts, extra)
		if want := slices.Max(merits); math.Abs(merit-want) > 1e-9 || want > 0 && math.Abs(merits[1+at]-want) > 1e-9 {
			t.Fatalf("level %d: got %v at %d, want %v", level, merit, at, want)
		}
		return [2]float64{float64(at), merit}
	})
}

func TestExp(t *testing.T) {
	agree(t, 20, func(random *rand.Rand) []float32 {
		values := draw(random.IntN(200), func() float32 { return float32(30 * random.NormFloat64()) })
		got := slices.Clone(values)
		Exp(got)
		for i, value := range values {
			if want := math.Exp(min(max(float64(value), -60), 60)); math.Abs(float64(got[i])/want-1) > 1e-5 {
				t.Fatalf("Exp(%v) = %v, want %v", value, got[i], want)
			}
		}
		return got
	})
}

// The reference is the plain double loop of LightGBM's lambdarank objective, in float64.
func TestPull(t *testing.T) {
	var q Query
	agree(t, 60, func(random *rand.Rand) []float32 {
		rows, depth, spread := 1+random.IntN(330), 1+random.IntN(40), float64(random.IntN(3))
		scores := draw(rows, func() float64 { return spread * float64(random.IntN(60)) / 8 })
		gains := draw(rows, func() float32 { return float32(random.IntN(3) * random.IntN(2)) })
		slices.SortFunc(gains, func(a, b float32) int { return cmp.Compare(b, a) })
		order, discounts, ranked := make([]int32, rows), make([]float32, rows), random.Perm(rows)
		for i, row := range ranked {
			order[i], discounts[i] = int32(row), float32(1/math.Log2(float64(i+2)))
		}
		slices.SortFunc(ranked, func(a, b int) int {
			return cmp.Or(cmp.Compare(scores[order[b]], scores[order[a]]), cmp.Compare(order[a], order[b]))
		})
		want := make([]float64, 2*rows+1)
		for a := range min(rows, depth) {
			for b := a + 1; b < rows; b++ {
				i, j := min(ranked[a], ranked[b]), max(ranked[a], ranked[b])
				lead, change := scores[order[i]]-scores[order[j]], float64((gains[i]-gains[j])*(discounts[a]-discounts[b]))
				if slices.Min(scores) != slices.Max(scores) {
					change /= 0.01 + math.Abs(lead)
				}
				p := 1 / (1 + math.Exp(lead))
				want[0] += p * change
				want[1+2*i] -= p * change
				want[1+2*j] += p * change
				want[2+2*i] += p * (1 - p) * change
				want[2+2*j] += p * (1 - p) * change
			}
		}
		got := []float32{float32(q.Pull(scores, order, gains, discounts, depth))}
		for i := range rows {
			slope, curve := q.Gradient(i)
			got = append(got, slope, curve)
		}
		for i := range want {
			if !(math.Abs(float64(got[i])-want[i]) <= 1e-4*(1+math.Abs(want[i]))) {
				t.Fatalf("value %d is %v, want %v", i, got[i], want[i])
			}
		}
		return got
	})
}
