package tree

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"strconv"
	"strings"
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
	var trees, body bytes.Buffer
	sizes := make([]int, len(e.Trees))
	for i, t := range e.Trees {
		start := trees.Len()
		fmt.Fprintf(&trees, "Tree=%d\n", i)
		t.write(&trees)
		sizes[i] = trees.Len() - start
	}
	fmt.Fprintf(&body, "version=v3\nnum_class=%d\nnum_tree_per_iteration=%[1]d\nlabel_index=0\nmax_feature_idx=%d\nobjective=%s\n",
		e.Outputs, len(e.Features)-1, e.Objective)
	writeList(&body, "feature_names", e.Features, TextName)
	writeList(&body, "feature_infos", e.Features, func(string) string { return "none" })
	writeList(&body, "tree_sizes", sizes, strconv.Itoa)
	fmt.Fprintf(&body, "\n%s%s", trees.Bytes(), endOfTrees)
	return slices.Concat([]byte(firstLine+checksumKey+checksum(body.Bytes())+"\n"), body.Bytes())
}

func checksum(text []byte) string { return fmt.Sprintf("%08x", crc32.ChecksumIEEE(text)) }

func (t Tree) write(w *bytes.Buffer) {
	fmt.Fprintf(w, "num_leaves=%d\nnum_cat=0\n", len(t.Leaves))
	writeList(w, "split_feature", t.Nodes, func(n Node) string { return strconv.Itoa(int(n.Feature)) })
	writeList(w, "split_gain", t.Nodes, func(n Node) string { return strconv.FormatFloat(n.Gain, 'g', 6, 64) })
	writeList(w, "threshold", t.Nodes, func(n Node) string { return formatExactly(n.Threshold) })
	writeList(w, "decision_type", t.Nodes, func(n Node) string {
		if n.MissingLeft {
			return strconv.Itoa(missingNaNBit | defaultLeftBit)
		}
		return strconv.Itoa(missingNaNBit)
	})
	writeList(w, "left_child", t.Nodes, func(n Node) string { return strconv.Itoa(int(n.Left)) })
	writeList(w, "right_child", t.Nodes, func(n Node) string { return strconv.Itoa(int(n.Right)) })
	writeList(w, "leaf_value", t.Leaves, func(l Leaf) string { return formatExactly(l.Value) })
	writeList(w, "leaf_count", t.Leaves, func(l Leaf) string { return strconv.Itoa(l.Rows) })
	writeList(w, "internal_count", t.nodeRows(), strconv.Itoa)
	w.WriteString("is_linear=0\nshrinkage=1\n\n\n")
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

func writeList[T any](w *bytes.Buffer, key string, items []T, format func(T) string) {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = format(item)
	}
	fmt.Fprintf(w, "%s=%s\n", key, strings.Join(words, " "))
}

func formatExactly(x float64) string {
	if math.IsInf(x, 1) {
		return "inf"
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}
