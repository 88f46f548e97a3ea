package boost

import "github.com/tweetloc/tweetloc/internal/kernel"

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

// choose makes the set those of the first rows that pass keep, or all of them if it is nil.
func (p *partition) choose(task, rows int, keep func(row int) bool) {
	s := &p.shards[task]
	s.rows = s.rows[:0]
	for start := task * blockRows; start < rows; start += len(p.shards) * blockRows {
		end := min(rows, start+blockRows)
		if keep == nil {
			s.rows = kernel.AppendRange(s.rows, start, end)
			continue
		}
		for row := start; row < end; row++ {
			if keep(row) {
				s.rows = append(s.rows, uint32(row))
			}
		}
	}
	if len(s.spare) < len(s.rows) {
		s.spare = make([]uint32, cap(s.rows))
	}
	s.leaves = append(s.leaves[:0], s.rows)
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
