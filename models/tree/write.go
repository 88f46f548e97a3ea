package tree

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strconv"

	"github.com/tweetloc/tweetloc/internal/parallel"
)

// Bits of LightGBM's decision_type.
const (
	categoricalBit = 1
	defaultLeftBit = 2
	missingZeroBit = 4
	missingNaNBit  = 8
)

const (
	firstLine  = "tree\n"
	endOfTrees = "end of trees\n"
	// checksumKey names a header line of our own, which covers all that follows it. Other readers pass over it.
	checksumKey = "checksum="
)

// Text returns the ensemble in LightGBM's text format, version 3, which both LightGBM and leaves read.
func (e *Ensemble) Text() []byte {
	trees, scratch := make([][]byte, len(e.Trees)), make([][]byte, parallel.Workers())
	parallel.For(len(trees), func(worker, i int) {
		scratch[worker] = e.Trees[i].appendText(fmt.Appendf(scratch[worker][:0], "Tree=%d\n", i))
		trees[i] = slices.Clone(scratch[worker])
	})
	const blank = firstLine + checksumKey + "00000000\n"
	head := fmt.Appendf([]byte(blank), "version=v3\nnum_class=%d\nnum_tree_per_iteration=%[1]d\nlabel_index=0\nmax_feature_idx=%d\nobjective=%s\n",
		e.Outputs, len(e.Features)-1, e.Objective)
	head = appendList(head, "feature_names", e.Features, func(b []byte, name string) []byte { return append(b, TextName(name)...) })
	head = appendList(head, "feature_infos", e.Features, func(b []byte, _ string) []byte { return append(b, "none"...) })
	head = appendList(head, "tree_sizes", trees, func(b, text []byte) []byte { return appendInteger(b, len(text)) })
	text := bytes.Join(slices.Concat([][]byte{append(head, '\n')}, trees, [][]byte{[]byte(endOfTrees)}), nil)
	copy(text[len(firstLine+checksumKey):], checksum(text[len(blank):]))
	return text
}

func checksum(text []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(text)) }

func (t Tree) appendText(b []byte) []byte {
	b = fmt.Appendf(b, "num_leaves=%d\nnum_cat=0\n", len(t.Leaves))
	b = appendList(b, "split_feature", t.Nodes, func(b []byte, n Node) []byte { return appendInteger(b, n.Feature) })
	b = appendList(b, "split_gain", t.Nodes, func(b []byte, n Node) []byte { return strconv.AppendFloat(b, n.Gain, 'g', 6, 64) })
	b = appendList(b, "threshold", t.Nodes, func(b []byte, n Node) []byte { return appendExactly(b, n.Threshold) })
	b = appendList(b, "decision_type", t.Nodes, func(b []byte, n Node) []byte {
		if n.MissingLeft {
			return appendInteger(b, missingNaNBit|defaultLeftBit)
		}
		return appendInteger(b, missingNaNBit)
	})
	b = appendList(b, "left_child", t.Nodes, func(b []byte, n Node) []byte { return appendInteger(b, n.Left) })
	b = appendList(b, "right_child", t.Nodes, func(b []byte, n Node) []byte { return appendInteger(b, n.Right) })
	b = appendList(b, "leaf_value", t.Leaves, func(b []byte, l Leaf) []byte { return appendExactly(b, l.Value) })
	b = appendList(b, "leaf_count", t.Leaves, func(b []byte, l Leaf) []byte { return appendInteger(b, l.Rows) })
	b = appendList(b, "internal_count", t.nodeRows(), appendInteger)
	return append(b, "is_linear=0\nshrinkage=1\n\n\n"...)
}

// nodeRows counts the training rows under each node, which LightGBM needs for SHAP values.
func (t Tree) nodeRows() []int {
	rows := make([]int, len(t.Nodes))
	for i, node := range slices.Backward(t.Nodes) {
		for _, child := range []int32{node.Left, node.Right} {
			if child < 0 {
				rows[i] += t.Leaves[^child].Rows
			} else {
				rows[i] += rows[child]
			}
		}
	}
	return rows
}

func appendList[T any](b []byte, key string, items []T, appendItem func([]byte, T) []byte) []byte {
	b = append(append(b, key...), '=')
	for i, item := range items {
		if i > 0 {
			b = append(b, ' ')
		}
		b = appendItem(b, item)
	}
	return append(b, '\n')
}

func appendInteger[N int | int32](b []byte, n N) []byte { return strconv.AppendInt(b, int64(n), 10) }

func appendExactly(b []byte, x float64) []byte {
	if math.IsInf(x, 1) {
		return append(b, "inf"...)
	}
	return strconv.AppendFloat(b, x, 'g', -1, 64)
}
