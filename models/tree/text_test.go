package tree

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func smallEnsemble() *Ensemble { return generate(rand.New(rand.NewPCG(1, 0)), 3, 2, 2, 1, 5, 40) }

// withoutChecksum returns the text as LightGBM would have written it.
func withoutChecksum(text []byte) string {
	return strings.Join(slices.Delete(strings.Split(string(text), "\n"), 1, 2), "\n")
}

func TestTextRoundTrip(t *testing.T) {
	want := smallEnsemble()
	text := string(want.Text())
	for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), withoutChecksum(want.Text())} {
		if got, err := Parse([]byte(saved)); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v from\n%s", got, err, saved)
		}
	}
}

func TestCutOrAlteredTextIsAnError(t *testing.T) {
	text := smallEnsemble().Text()
	for at := range text {
		if _, err := Parse(text[:at]); err == nil {
			t.Fatalf("text cut to %d bytes loads", at)
		}
		altered := bytes.Clone(text)
		altered[at] ^= 1
		// A damaged key of the checksum leaves a whole model without one.
		if got, err := Parse(altered); err == nil && !bytes.Equal(got.Text(), text) {
			t.Fatalf("text altered at byte %d loads", at)
		}
	}
}

func TestRefusalsNameTheCause(t *testing.T) {
	stump := Tree{Nodes: []Node{{Threshold: 1.5, Left: ^0, Right: ^1}}, Leaves: []Leaf{{Value: 0.5}, {Value: 2}}}
	text := withoutChecksum((&Ensemble{Features: []string{"a b"}, Outputs: 1, Trees: []Tree{stump}}).Text())
	for _, c := range [][3]string{
		{"version=v3", "version=v5", `version "v5"`},
		{"label_index=0", "average_output", "boosting=rf"},
		{"decision_type=8", "decision_type=9", "categorical_feature"},
		{"decision_type=8", "decision_type=6", "zero_as_missing"},
		{"is_linear=0", "is_linear=1", "linear_tree"},
		{"left_child=-1", "left_child=00", "impossible child 0"},
		{"right_child=-2", "right_child=-1", "impossible child -1"},
		{"split_feature=0", "split_feature=1", "feature 1 of 1"},
		{"num_leaves=2", "num_leaves=3", "leaf_value has 2 values"},
		{"leaf_value=0.5", "leaf_value=nan", "not finite"},
		{"threshold=1.5", "threshold=1.55", "tree_sizes"},
		{"feature_names=a_b", "feature_names=a b", "names 2"},
		{"per_iteration=1", "per_iteration=2", "1 trees for 2 outputs"},
	} {
		if _, err := Parse([]byte(strings.Replace(text, c[0], c[1], 1))); !strings.Contains(fmt.Sprint(err), c[2]) {
			t.Errorf("%s: got %v, want %s", c[1], err, c[2])
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(withoutChecksum(smallEnsemble().Text()))
	f.Fuzz(func(t *testing.T, text string) {
		e, err := Parse([]byte(text))
		if err != nil {
			return
		}
		columns := generateColumns[float32](rand.New(rand.NewPCG(1, 0)), len(e.Features), 9, 40)
		got, want := make([]float64, 9*e.Outputs), make([]float64, 9*e.Outputs)
		NewScorer(e).Score(columns, got)
		if newWalker(e).Score(columns, want); !slices.Equal(got, want) {
			t.Errorf("the scorers give %v and %v", got, want)
		}
	})
}
