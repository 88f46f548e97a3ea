package tree

import "github.com/tweetloc/tweetloc/internal/kernel"

// Stager is a Scorer that can also take rows a column at a time, as a Parquet file holds them.
type Stager interface {
	Stage(rows int) *Stage
}

// Stage keeps of each value only the byte that scoring needs. Set every feature that the trees use, then score.
// Calls for different features, and then those for different rows, may run at once.
type Stage struct {
	scorer *blockScorer
	planes [][]byte
	rows   int
}

func (s *blockScorer) Stage(rows int) *Stage {
	return &Stage{scorer: s, planes: make([][]byte, len(s.features)), rows: rows}
}

// Set takes a feature's value for each row.
func (s *Stage) Set(feature int, values []float32) { setPlanes(s, s.scorer.narrow, feature, values) }

// Set64 is Set for values that float32 would round.
func (s *Stage) Set64(feature int, values []float64) { setPlanes(s, s.scorer.wide(), feature, values) }

func setPlanes[F float32 | float64](s *Stage, ladders []*kernel.Ladder[F], feature int, values []F) {
	for plane := s.scorer.firstPlane[feature]; plane < s.scorer.firstPlane[feature+1]; plane++ {
		s.planes[plane] = make([]byte, s.rows)
		ladders[plane].Rank(values[:s.rows], s.planes[plane])
	}
}

// Score fills out as Scorer.Score does, for the rows from first on.
func (s *Stage) Score(first int, out []float64) {
	s.scorer.scoreBlocks(out, func(block *kernel.Block, start, end int) {
		for plane, ranks := range s.planes {
			copy(block.Plane(plane), ranks[first+start:first+end])
		}
	})
}
