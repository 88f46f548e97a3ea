package classifier

import (
	"fmt"
	"math"
	"unicode"

	"github.com/tweetloc/tweetloc/features/sparse"
	"github.com/tweetloc/tweetloc/models/tree"
)

// characterCounts say what a tweet looks like: a news line, a bot's template or a chat.
var characterCounts = []struct {
	name   string
	counts func(rune) bool
}{
	{"characters", func(rune) bool { return true }},
	{"capitals", unicode.IsUpper},
	{"digits", unicode.IsDigit},
	{"spaces", func(r rune) bool { return r == ' ' }},
	{"at_signs", func(r rune) bool { return r == '@' }},
	{"hash_signs", func(r rune) bool { return r == '#' }},
}

// stacked reports whether the trees see linear scores and character counts as well as terms.
func (p Parts) stacked() bool { return len(p.Views) > 1 }

// firstClass is the first class to have features of its own. Of two classes, one says all.
func (p Parts) firstClass() int {
	if len(p.Labels) == 2 {
		return 1
	}
	return 0
}

// FeatureNames names the columns of Features.
func (p Parts) FeatureNames() (names []string) {
	if p.stacked() {
		forClasses := func(kinds ...string) {
			for class := p.firstClass(); class < len(p.Labels); class++ {
				for _, kind := range kinds {
					names = append(names, fmt.Sprintf("%s_%d", kind, class))
				}
			}
		}
		for _, view := range p.Views {
			forClasses(view.Name + "_margin")
		}
		forClasses("total_margin")
		forClasses("strongest", "second_strongest", "weakest", "support")
		for _, count := range characterCounts {
			names = append(names, count.name)
		}
	}
	for _, term := range p.TreeTerms {
		names = append(names, fmt.Sprint("term_", term))
	}
	return names
}

// Features returns the rows that the trees see, in training as in use.
func (m *Model) Features(texts []string) tree.Sparse {
	rows := tree.Sparse{Starts: make([]int, 1, len(texts)+1)}
	add := func(column int32, value float32) {
		rows.Columns, rows.Values = append(rows.Columns, column), append(rows.Values, value)
	}
	var counts, vector sparse.Vector
	var leading []float32
	scores, totals := make([]float32, len(m.parts.Labels)), make([]float32, len(m.parts.Labels))
	for _, text := range texts {
		counts, leading = m.parts.Vocabulary.Count(counts, text), leading[:0]
		if m.parts.stacked() {
			clear(totals)
			for _, view := range m.parts.Views {
				vector = view.Weighting.Apply(vector, counts)
				view.Linear.Score(vector, scores)
				leading = m.appendMargins(leading, scores)
				for k, score := range scores {
					totals[k] += score
				}
			}
			leading = m.appendMargins(leading, totals)
			leading = m.appendEvidence(leading, counts)
			leading = appendCharacterCounts(leading, text)
		}
		for column, value := range leading {
			add(int32(column), value)
		}
		vector = m.parts.Views[0].Weighting.Apply(vector, counts)
		for _, entry := range vector {
			if column, seen := m.termColumns[entry.Index]; seen {
				add(column, entry.Value)
			}
		}
		rows.Starts = append(rows.Starts, len(rows.Columns))
	}
	return rows
}

// AddVotes adds the views' votes to the trees' scores of rows with the given features.
func (p Parts) AddVotes(scores []float64, feature func(row, column int) float32) {
	if !p.stacked() {
		return
	}
	width := p.outputs()
	for v, view := range p.Views {
		for i := range scores {
			scores[i] += float64(view.Vote) * float64(feature(i/width, v*width+i%width))
		}
	}
}

// appendMargins appends each class's lead over the best of the others.
func (m *Model) appendMargins(row, scores []float32) []float32 {
	best, second := float32(math.Inf(-1)), float32(math.Inf(-1))
	for _, score := range scores {
		best, second = max(best, score), max(second, min(best, score))
	}
	for _, score := range scores[m.parts.firstClass():] {
		if score == best {
			row = append(row, score-second)
		} else {
			row = append(row, score-best)
		}
	}
	return row
}

// appendEvidence tells one decisive term from many faint ones, which a sum cannot.
// It looks at what each term adds to a class's score in the first view.
func (m *Model) appendEvidence(row []float32, counts sparse.Vector) []float32 {
	view, classes := m.parts.Views[0], len(m.parts.Labels)
	for class := m.parts.firstClass(); class < classes; class++ {
		var strongest, second, weakest, support float32
		for _, entry := range counts {
			added := view.Weighting.Scales[entry.Index] * view.Linear.Weights[int(entry.Index)*classes+class]
			strongest, second = max(strongest, added), max(second, min(strongest, added))
			weakest, support = min(weakest, added), support+max(added, 0)
		}
		row = append(row, strongest, second, weakest, support)
	}
	return row
}

func appendCharacterCounts(row []float32, text string) []float32 {
	for _, count := range characterCounts {
		n := 0
		for _, r := range text {
			if count.counts(r) {
				n++
			}
		}
		row = append(row, float32(n))
	}
	return row
}
