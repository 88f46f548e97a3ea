package tree

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/tweetloc/tweetloc/internal/parallel"
)

// Parse reads LightGBM model text of version 2, 3 or 4. It refuses text that is cut or altered, and names
// what it cannot score exactly: categorical splits, linear trees, zero_as_missing and averaged output.
func Parse(content []byte) (*Ensemble, error) {
	text := bytes.TrimPrefix(content, []byte("\ufeff"))
	if bytes.IndexByte(text, '\r') >= 0 {
		text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	}
	text, ok := bytes.CutPrefix(text, []byte(firstLine))
	if !ok {
		return nil, errors.New(`not LightGBM model text: its first line is not "tree"`)
	}
	end := bytes.LastIndex(text, []byte("\n"+endOfTrees)) + 1
	if end == 0 {
		return nil, errors.New(`the model text is cut short: it has no line "end of trees"`)
	}
	if rest, ok := bytes.CutPrefix(text[:end+len(endOfTrees)], []byte(checksumKey)); ok {
		want, body, _ := bytes.Cut(rest, []byte("\n"))
		if got := checksum(body); got != string(want) {
			return nil, fmt.Errorf("the model text was altered: its checksum is %s, not %.8s", got, want)
		}
	}
	head, rest, _ := bytes.Cut(text[:end], []byte("\n\n"))
	ensemble, sizes, err := parseHeader(newSection(head))
	if err != nil {
		return nil, err
	}
	trees := make([][]byte, len(sizes))
	for i, size := range sizes {
		if size < 0 || int(size) > len(rest) || !bytes.HasPrefix(rest, fmt.Appendf(nil, "Tree=%d\n", i)) {
			return nil, fmt.Errorf("the model text was altered: tree %d is not where tree_sizes puts it", i)
		}
		trees[i], rest = rest[:size], rest[size:]
	}
	if len(rest) > 0 {
		return nil, errors.New("the model text was altered: its trees are longer than tree_sizes says")
	}
	ensemble.Trees = make([]Tree, len(trees))
	faults := make([]error, len(trees))
	parallel.For(len(trees), func(_, i int) {
		ensemble.Trees[i], faults[i] = parseTree(newSection(trees[i]), len(ensemble.Features))
	})
	for i, err := range faults {
		if err != nil {
			return nil, fmt.Errorf("tree %d: %w", i, err)
		}
	}
	return ensemble, nil
}

func unsupported(what string) error {
	return fmt.Errorf("the model uses %s, which tweetloc cannot score exactly", what)
}

func parseHeader(header *section) (_ *Ensemble, treeSizes []int32, _ error) {
	if version := header.values["version"]; version != "v2" && version != "v3" && version != "v4" {
		return nil, nil, fmt.Errorf("the model text has version %q; v2, v3 and v4 can be read", version)
	}
	if header.has("average_output") {
		return nil, nil, unsupported("average_output (boosting=rf)")
	}
	ensemble := &Ensemble{
		Features:    strings.Split(header.values["feature_names"], " "),
		Objective:   header.values["objective"],
		Outputs:     header.integer("num_tree_per_iteration"),
		FirstVaried: strings.HasPrefix(header.values["feature_infos"], "["), // a range, and not "none"
	}
	features := header.integer("max_feature_idx") + 1
	treeSizes = header.integers("tree_sizes", len(strings.Fields(header.values["tree_sizes"])))
	switch {
	case header.err != nil:
		return nil, nil, header.err
	case features != len(ensemble.Features):
		return nil, nil, fmt.Errorf("the model has %d features but names %d", features, len(ensemble.Features))
	case ensemble.Outputs < 1 || len(treeSizes) == 0 || len(treeSizes)%ensemble.Outputs != 0:
		return nil, nil, fmt.Errorf("the model has %d trees for %d outputs", len(treeSizes), ensemble.Outputs)
	}
	return ensemble, treeSizes, nil
}

func parseTree(s *section, features int) (Tree, error) {
	if s.has("is_linear") && s.integer("is_linear") != 0 {
		return Tree{}, unsupported("linear trees (linear_tree)")
	}
	leaves := s.integer("num_leaves")
	values := s.floats("leaf_value", leaves)
	if s.err != nil {
		return Tree{}, s.err
	}
	if leaves == 0 {
		return Tree{}, errors.New("it has no leaves")
	}
	t := Tree{Nodes: make([]Node, leaves-1), Leaves: make([]Leaf, leaves)}
	rows := make([]int32, leaves)
	if s.values["leaf_count"] != "" {
		rows = s.integers("leaf_count", leaves)
	}
	feature, decision := s.integers("split_feature", leaves-1), s.integers("decision_type", leaves-1)
	left, right := s.integers("left_child", leaves-1), s.integers("right_child", leaves-1)
	threshold, gain := s.floats("threshold", leaves-1), s.floats("split_gain", leaves-1)
	if s.err != nil {
		return Tree{}, s.err
	}
	for i := range t.Leaves {
		t.Leaves[i] = Leaf{Value: values[i], Rows: int(rows[i])}
	}
	for i := range t.Nodes {
		t.Nodes[i] = Node{Feature: feature[i], Left: left[i], Right: right[i], Threshold: threshold[i], Gain: gain[i]}
		switch {
		case decision[i]&categoricalBit != 0:
			return Tree{}, unsupported("categorical splits (categorical_feature)")
		case decision[i]&missingZeroBit != 0:
			return Tree{}, unsupported("zero_as_missing")
		case decision[i]&missingNaNBit != 0:
			t.Nodes[i].MissingLeft = decision[i]&defaultLeftBit != 0
		default: // trained without missing values: LightGBM reads NaN as zero
			t.Nodes[i].MissingLeft = threshold[i] >= 0
		}
	}
	return t, t.check(features)
}

// section is a run of key=value lines. It keeps the first error of its look-ups.
type section struct {
	values map[string]string
	err    error
}

func newSection(text []byte) *section {
	s := &section{values: map[string]string{}}
	for line := range strings.SplitSeq(string(text), "\n") {
		key, value, _ := strings.Cut(line, "=")
		s.values[key] = value
	}
	return s
}

func (s *section) has(key string) bool {
	_, ok := s.values[key]
	return ok
}

func (s *section) integer(key string) int {
	if list := s.integers(key, 1); list != nil {
		return int(list[0])
	}
	return 0
}

func (s *section) integers(key string, count int) []int32 {
	return parseList(s, key, count, func(word string) (int32, error) {
		n, err := strconv.ParseInt(word, 10, 32)
		return int32(n), err
	})
}

func (s *section) floats(key string, count int) []float64 {
	return parseList(s, key, count, func(word string) (float64, error) { return strconv.ParseFloat(word, 64) })
}

func parseList[T any](s *section, key string, count int, parse func(string) (T, error)) []T {
	if s.err != nil {
		return nil
	}
	list := make([]T, 0, max(0, min(count, len(s.values[key]))))
	for word := range strings.FieldsSeq(s.values[key]) {
		value, err := parse(word)
		if err != nil {
			s.err = fmt.Errorf("%s holds %.40q, which is no fit number", key, word)
			return nil
		}
		list = append(list, value)
	}
	if len(list) != count {
		s.err = fmt.Errorf("%s has %d values, not %d", key, len(list), count)
		return nil
	}
	return list
}
