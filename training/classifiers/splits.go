package classifiers

import (
	"cmp"
	"slices"

	"github.com/zeebo/xxh3"
)

// split divides the rows of a corpus. No text, and no copy of it, is on both sides.
type split struct{ train, test []int }

// testRows returns the test sides, one after another.
func testRows(splits []split) []int {
	return slices.Concat(each(splits, func(s split) []int { return s.test })...)
}

const foldCount = 5

// folds returns splits whose test sides hold each example once, and about a fifth of each class.
func (c corpus) folds(seed uint64) []split {
	// Texts are dealt out like cards, class after class, in an order that the order of the examples does not affect.
	sizes := c.classSizes()
	type card struct {
		gist  string
		class int // the rarest among its copies
		order uint64
	}
	cards := each(c.examples, func(e example) card { return card{e.gist, e.class, xxh3.HashStringSeed(e.gist, seed)} })
	slices.SortFunc(cards, func(a, b card) int {
		return cmp.Or(sizes[a.class]-sizes[b.class], a.class-b.class, cmp.Compare(a.order, b.order))
	})
	foldOf := make(map[string]int, len(cards))
	for _, card := range cards {
		if _, dealt := foldOf[card.gist]; !dealt {
			foldOf[card.gist] = len(foldOf) % foldCount
		}
	}
	splits := make([]split, foldCount)
	for row, e := range c.examples {
		own := foldOf[e.gist]
		for fold := range splits {
			if fold == own {
				splits[fold].test = append(splits[fold].test, row)
			} else {
				splits[fold].train = append(splits[fold].train, row)
			}
		}
	}
	return splits
}

// withoutFile tests on one file, and trains on the texts of the others that it does not hold too.
func (c corpus) withoutFile(file int) (s split) {
	tested := map[string]bool{}
	for row, e := range c.examples {
		if e.file == file {
			s.test, tested[e.gist] = append(s.test, row), true
		}
	}
	for row, e := range c.examples {
		if !tested[e.gist] {
			s.train = append(s.train, row)
		}
	}
	return s
}
