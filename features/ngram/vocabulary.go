package ngram

import (
	"slices"
	"sync"

	"github.com/tweetloc/tweetloc/features/sparse"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

// batch is how many texts one worker takes at a time.
const batch = 512

// Vocabulary numbers terms, and counts them in texts. Many goroutines may use it.
type Vocabulary struct {
	scheme   Scheme
	terms    []string
	indices  map[string]int32
	counters sync.Pool
}

// counter is one goroutine's scratch space.
type counter struct {
	cutter
	places []int32 // by term: its place in the vector being made, from 1
}

// NewVocabulary numbers the terms in the order given.
func NewVocabulary(scheme Scheme, terms []string) *Vocabulary {
	v := &Vocabulary{scheme: scheme, terms: terms, indices: make(map[string]int32, len(terms))}
	for i, term := range terms {
		v.indices[term] = int32(i)
	}
	v.counters.New = func() any { return &counter{places: make([]int32, len(terms))} }
	return v
}

// Learn returns the vocabulary of the terms found in at least minTexts of the texts, in sorted order.
func Learn(scheme Scheme, texts []string, minTexts int) *Vocabulary {
	type tally struct{ texts, lastText int32 }
	type tallier struct {
		cutter
		places  map[string]int32
		tallies []tally
	}
	talliers := make([]tallier, parallel.Workers())
	for i := range talliers {
		talliers[i].places = map[string]int32{}
	}
	add := func(t *tallier, term []byte) *tally {
		place, known := t.places[string(term)]
		if !known {
			place = int32(len(t.tallies))
			t.places[string(term)], t.tallies = place, append(t.tallies, tally{lastText: -1})
		}
		return &t.tallies[place]
	}
	parallel.Ranges(len(texts), batch, func(worker, start, end int) {
		t := &talliers[worker]
		for i := start; i < end; i++ {
			t.cut(scheme, texts[i], func(term []byte) {
				if seen := add(t, term); seen.lastText != int32(i) {
					*seen = tally{seen.texts + 1, int32(i)}
				}
			})
		}
	})
	all := &talliers[0]
	for _, other := range talliers[1:] {
		for term, place := range other.places {
			add(all, []byte(term)).texts += other.tallies[place].texts
		}
	}
	var terms []string
	for term, place := range all.places {
		if int(all.tallies[place].texts) >= minTexts {
			terms = append(terms, term)
		}
	}
	slices.Sort(terms)
	return NewVocabulary(scheme, terms)
}

// Scheme returns how texts are cut.
func (v *Vocabulary) Scheme() Scheme { return v.scheme }

// Terms returns the terms by number. The caller must not change them.
func (v *Vocabulary) Terms() []string { return v.terms }

// Count returns the counts of the text's known terms, in order of first appearance. It reuses the room of buffer.
func (v *Vocabulary) Count(buffer sparse.Vector, text string) sparse.Vector {
	c := v.counters.Get().(*counter)
	defer v.counters.Put(c)
	counts := buffer[:0]
	c.cut(v.scheme, text, func(term []byte) {
		switch index, known := v.indices[string(term)]; {
		case !known:
		case c.places[index] == 0:
			counts = append(counts, sparse.Entry{Index: index, Value: 1})
			c.places[index] = int32(len(counts))
		case v.scheme == Stems:
			counts[c.places[index]-1].Value++
		}
	})
	for _, entry := range counts {
		c.places[entry.Index] = 0
	}
	return counts
}

// CountAll is Count for many texts, on all cores.
func (v *Vocabulary) CountAll(texts []string) sparse.Matrix {
	return sparse.Build(len(texts), len(v.terms), func(buffer sparse.Vector, row int) sparse.Vector { return v.Count(buffer, texts[row]) })
}
