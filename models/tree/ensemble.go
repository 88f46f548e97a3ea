// Package tree holds ensembles of decision trees: their LightGBM text, and scorers that give the same
// raw scores as LightGBM does, to the last bit.
package tree

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
)

// Ensemble is a sum of trees. Tree i adds to output i mod Outputs.
type Ensemble struct {
	Features  []string
	Objective string // as LightGBM writes it, such as "lambdarank" or "binary sigmoid:1"
	Outputs   int    // scores a row: the number of classes for a multiclass model, else 1
	Trees     []Tree
	// FirstVaried says that LightGBM saw several values of the first feature, whether or not a tree splits on it.
	FirstVaried bool
}

// Tree has one leaf more than it has nodes. Node 0 is the root, and a node comes before its children.
type Tree struct {
	Nodes  []Node
	Leaves []Leaf
}

// Node sends a row left when its value is at most Threshold. A child c below zero is leaf ^c.
type Node struct {
	Feature     int32
	Left, Right int32
	MissingLeft bool // where NaN goes
	Threshold   float64
	Gain        float64
}

// Leaf is what a tree adds to the score of the rows that reach it.
type Leaf struct {
	Value float64
	Rows  int // how many training rows reached it
}

// Importance returns each feature's share of the gain of all splits.
func (e *Ensemble) Importance() []float64 {
	shares, total := make([]float64, len(e.Features)), 0.0
	for _, t := range e.Trees {
		for _, node := range t.Nodes {
			shares[node.Feature] += node.Gain
			total += node.Gain
		}
	}
	if total > 0 {
		for feature := range shares {
			shares[feature] /= total
		}
	}
	return shares
}

// Thresholds returns each feature's distinct thresholds, in ascending order.
func (e *Ensemble) Thresholds() [][]float64 { return thresholdsOf(e.Trees, len(e.Features)) }

func thresholdsOf(trees []Tree, features int) [][]float64 {
	thresholds := make([][]float64, features)
	for _, t := range trees {
		for _, node := range t.Nodes {
			thresholds[node.Feature] = append(thresholds[node.Feature], node.Threshold)
		}
	}
	for feature := range thresholds {
		slices.Sort(thresholds[feature])
		thresholds[feature] = slices.Compact(thresholds[feature])
	}
	return thresholds
}

// TextName returns a feature's name as model text holds it: with an underscore for each
// character that LightGBM or leaves cannot read there.
func TextName(name string) string {
	if name == "" {
		return "_"
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune(`=",:[]{}\`, r) {
			return '_'
		}
		return r
	}, name)
}

// check makes sure that every walk from the root ends at a leaf, and that each leaf has one path.
func (t Tree) check(features int) error {
	reached := make([]bool, len(t.Leaves)+len(t.Nodes))
	for i, node := range t.Nodes {
		if node.Feature < 0 || int(node.Feature) >= features {
			return fmt.Errorf("node %d splits on feature %d of %d", i, node.Feature, features)
		}
		if math.IsNaN(node.Threshold) {
			return fmt.Errorf("node %d has no threshold", i)
		}
		for _, child := range []int32{node.Left, node.Right} {
			isNode, isLeaf := int(child) > i && int(child) < len(t.Nodes), child < 0 && int(^child) < len(t.Leaves)
			if !isNode && !isLeaf || reached[len(t.Leaves)+int(child)] {
				return fmt.Errorf("node %d has the impossible child %d", i, child)
			}
			reached[len(t.Leaves)+int(child)] = true
		}
	}
	for _, leaf := range t.Leaves {
		if math.IsNaN(leaf.Value) || math.IsInf(leaf.Value, 0) {
			return errors.New("a leaf's value is not finite")
		}
	}
	return nil
}
