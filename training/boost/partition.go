package boost

import (
	"math"

	"github.com/tweetloc/tweetloc/internal/kernel"
)

// partition knows which of a set of rows are in each leaf of the growing tree.
// Each member of the crew has its own shard of the rows.
type partition struct {
	codes  binned
	shards []shard
}

type shard struct {
	rows, spare []uint32
	leaves      [][]uint32 // each a stretch of rows, ascending
}

func newPartition(codes binned, shards int) *partition {
	return &partition{codes: codes, shards: make([]shard, shards)}
}

// draw is a random share of all rows: those whose hash, read on a circle, is at most span past from.
type draw struct {
	seed       uint64
	from, span uint32
}

var everyRow = draw{span: math.MaxUint32}

func newDraw(seed uint64, share float64) draw {
	return draw{seed: seed, span: uint32(share * math.MaxUint32)}
}

// rest is the rows that are not in d, which must not be all.
func (d draw) rest() draw { return draw{d.seed, d.span + 1, math.MaxUint32 - d.span - 1} }

func (d draw) isAll() bool { return d.span == math.MaxUint32 }

// choose starts the task's shard again, as one leaf of those among the given number of rows that are drawn.
func (p *partition) choose(task, rows int, d draw) {
	s := &p.shards[task]
	if s.rows == nil {
		most := min(rows, rows/len(p.shards)+blockRows)
		s.rows, s.spare = make([]uint32, most), make([]uint32, most)
	}
	kept := 0
	for start := task * blockRows; start < rows; start += len(p.shards) * blockRows {
		block := s.rows[kept:][:min(rows-start, blockRows)]
		if d.isAll() {
			for i := range block {
				block[i] = uint32(start + i)
			}
			kept += len(block)
			continue
		}
		// No branch here: it could not be predicted.
		drawn := uint64(0)
		for row := start; row < start+len(block); row++ {
			block[drawn] = uint32(row)
			drawn += (uint64(uint32(mix(d.seed+uint64(row)))-d.from) - uint64(d.span) - 1) >> 63
		}
		kept += int(drawn)
	}
	s.leaves = append(s.leaves[:0], s.rows[:kept])
}

// apply moves the rows that go right into a new last leaf.
func (p *partition) apply(task int, r *route) {
	s := &p.shards[task]
	rows := s.leaves[r.leaf]
	left := kernel.Partition(rows, s.spare, p.codes[r.pack], &r.right)
	s.leaves[r.leaf] = rows[:left]
	s.leaves = append(s.leaves, rows[left:])
}

func (p *partition) size(leaf int) int {
	rows := 0
	for i := range p.shards {
		rows += len(p.shards[i].leaves[leaf])
	}
	return rows
}

// addValues adds the value of each row's leaf to its score.
func (p *partition) addValues(task int, values, scores []float64) {
	for leaf, rows := range p.shards[task].leaves {
		value := values[leaf]
		for _, row := range rows {
			scores[row] += value
		}
	}
}

// route is a split in terms of binned rows.
type route struct {
	leaf, pack int
	right      [256]byte // 1 for each code that goes right
}

func newRoute(leaf int, s split) route {
	f := s.feature
	r := route{leaf: leaf, pack: f.pack}
	for code := range r.right {
		bin := code / f.scale % f.bins()
		if missing := bin > len(f.cuts); bin > s.bin && (!missing || !s.missingLeft) {
			r.right[code] = 1
		}
	}
	return r
}
