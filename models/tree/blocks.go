package tree

import (
	"slices"
	"sync"

	"github.com/tweetloc/tweetloc/internal/kernel"
)

// planeCuts leaves the ranks of a plane room to be raised by one.
const planeCuts = kernel.MaxCuts - 1

// blockScorer scores 64 rows at once. It turns each value into a byte, its rank among the thresholds of its
// feature, so that one vector comparison decides a node for all rows. NaN has the highest rank and goes right.
// Nodes that send it left read a second set of planes, whose ranks are one higher, which wraps NaN to zero.
type blockScorer struct {
	*walker // for sparse rows

	features   []int32 // of each plane; a feature with many thresholds has several planes
	firstPlane []int   // of each feature, and then the number of planes
	narrow     []*kernel.Ladder[float32]
	wide       func() []*kernel.Ladder[float64]
	groves     [][]*kernel.Grove // for each output
	blocks     sync.Pool
}

func newBlockScorer(w *walker, features int) *blockScorer {
	thresholds := thresholdsOf(w.trees, features)
	s := &blockScorer{walker: w, groves: make([][]*kernel.Grove, w.outputs)}
	var cuts [][]float64
	firstPlane := make([]int, features+1)
	for feature := range thresholds {
		for part := range slices.Chunk(thresholds[feature], planeCuts) {
			s.features, cuts = append(s.features, int32(feature)), append(cuts, part)
		}
		firstPlane[feature+1] = len(cuts)
	}
	s.firstPlane = firstPlane
	s.narrow = ladders[float32](cuts)
	s.wide = sync.OnceValue(func() []*kernel.Ladder[float64] { return ladders[float64](cuts) })
	s.blocks.New = func() any { return &[2]*kernel.Block{kernel.NewBlock(len(cuts)), kernel.NewBlock(len(cuts))} }

	stepOf := func(node Node) kernel.Step {
		at, _ := slices.BinarySearch(thresholds[node.Feature], node.Threshold)
		step := kernel.Step{Plane: firstPlane[node.Feature] + at/planeCuts, First: byte(at%planeCuts + 1)}
		if node.MissingLeft {
			step.Plane, step.First = step.Plane+len(cuts), step.First+1
		}
		return step
	}
	for output := range s.groves {
		var steps [][]kernel.Step
		var values [][]float64
		for i := output; i < len(w.trees); i += w.outputs {
			treeSteps, treeValues := w.trees[i].steps(stepOf)
			steps, values = append(steps, treeSteps), append(values, treeValues)
			if len(steps) == kernel.GroveTrees || i+w.outputs >= len(w.trees) {
				s.groves[output], steps, values = append(s.groves[output], kernel.NewGrove(steps, values)), nil, nil
			}
		}
	}
	return s
}

func ladders[F float32 | float64](cuts [][]float64) []*kernel.Ladder[F] {
	all := make([]*kernel.Ladder[F], len(cuts))
	for plane := range all {
		all[plane] = kernel.NewLadder[F](cuts[plane])
	}
	return all
}

// steps renumbers the leaves as the kernel does: a node's left side keeps its number, and node i's right side gets i+1.
func (t Tree) steps(stepOf func(Node) kernel.Step) ([]kernel.Step, []float64) {
	steps, values := make([]kernel.Step, len(t.Nodes)), make([]float64, len(t.Leaves))
	values[0] = t.Leaves[0].Value
	numbers := make([]byte, len(t.Nodes))
	for i, node := range t.Nodes {
		steps[i] = stepOf(node)
		steps[i].Leaf = numbers[i]
		for side, child := range [2]int32{node.Left, node.Right} {
			if number := [2]byte{numbers[i], byte(i + 1)}[side]; child < 0 {
				values[number] = t.Leaves[^child].Value
			} else {
				numbers[child] = number
			}
		}
	}
	return steps, values
}

func (s *blockScorer) Score(columns [][]float32, out []float64) {
	scoreColumns(s, s.narrow, columns, out)
}

func (s *blockScorer) Score64(columns [][]float64, out []float64) {
	scoreColumns(s, s.wide(), columns, out)
}

func scoreColumns[F float32 | float64](s *blockScorer, ladders []*kernel.Ladder[F], columns [][]F, out []float64) {
	s.scoreBlocks(out, func(block *kernel.Block, start, end int) {
		for plane, ladder := range ladders {
			ladder.Rank(columns[s.features[plane]][start:end], block.Plane(plane))
		}
	})
}

func (s *blockScorer) scoreBlocks(out []float64, fill func(block *kernel.Block, start, end int)) {
	pair := s.blocks.Get().(*[2]*kernel.Block)
	defer s.blocks.Put(pair)
	rows := len(out) / s.outputs
	for first := 0; first < rows; first += len(pair) * kernel.BlockRows {
		blocks := pair[:min(len(pair), (rows-first+kernel.BlockRows-1)/kernel.BlockRows)]
		for i, block := range blocks {
			start := first + i*kernel.BlockRows
			fill(block, start, min(rows, start+kernel.BlockRows))
			block.Seal()
		}
		for output, groves := range s.groves {
			for _, grove := range groves {
				grove.Add(blocks)
			}
			for i, block := range blocks {
				start := first + i*kernel.BlockRows
				for row, sum := range block.Sums[:min(kernel.BlockRows, rows-start)] {
					out[(start+row)*s.outputs+output] = sum
				}
				clear(block.Sums[:])
			}
		}
	}
}
