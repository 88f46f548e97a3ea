package index_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tweetloc/tweetloc/features/index"
)

func build(documents [][]int32, terms int) *index.Searcher {
	var lists index.Lists
	for _, document := range documents {
		lists.Append(slices.Sorted(slices.Values(document)))
	}
	return index.New(&lists, terms).NewSearcher()
}

func modelOf(formula index.Formula) index.Model {
	return index.Model{Formula: formula, K1: 1.2, B: 0.7, Mu: 5}
}

// The values were worked in Python from the formulas in section 2.2.2 of Gonzalez Paule (2019). Dirichlet's is
// the query's log-likelihood under the document, less that under the collection.
func TestScoresFollowTheFormulas(t *testing.T) {
	searcher := build([][]int32{{0, 0, 1}, {0, 2}, {1, 2, 2, 3}, {3}, {4, 4}, {4}}, 5)
	for formula, want := range map[index.Formula][4]float64{
		index.IDF:       {2.197225, 1.098612, 2.197225, 1.098612},
		index.TFIDF:     {0.912871, 0.577350, 0.333333, 0.408248},
		index.BM25:      {1.246613, 0.605573, 0.888515, 0.739908},
		index.Dirichlet: {0.963938, -0.097580, -0.685328, 0.103623},
		index.InB2:      {2.303910, 1.527917, 0.856547, 0.695713},
		index.IneB2:     {1.999226, 1.243681, 0.913943, 0.742332},
		index.IFB2:      {1.711035, 1.028605, 0.856547, 0.695713},
		index.InL2:      {1.233569, 0.763958, 0.571032, 0.463809},
		index.PL2:       {1.461020, 0.829099, 0.696639, 0.681632},
	} {
		hits := searcher.Search(&index.Request{Terms: []int32{3, 0, 1, 0}, Model: modelOf(formula), K: 10, Before: 6})
		if len(hits) != len(want) {
			t.Fatalf("%s: %v", formula, hits)
		}
		for _, hit := range hits {
			if math.Abs(float64(hit.Score)-want[hit.Document]) > 1e-5 {
				t.Errorf("%s scores document %d as %v, want %v", formula, hit.Document, hit.Score, want[hit.Document])
			}
		}
	}
}

const vocabulary = 3000

// bags returns synthetic documents whose terms follow Zipf's law.
func bags(seed uint64, n, longest int) [][]int32 {
	random := rand.New(rand.NewPCG(seed, 0))
	zipf, documents := rand.NewZipf(random, 1.2, 2, vocabulary-1), make([][]int32, n)
	for i := range documents {
		for range random.IntN(longest + 1) {
			documents[i] = append(documents[i], int32(zipf.Uint64()))
		}
	}
	return documents
}

func byRank(a, b index.Hit) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Document, a.Document))
}

func TestPrunedSearchEqualsBruteForce(t *testing.T) {
	documents, random := bags(1, 30_000, 12), rand.New(rand.NewPCG(2, 0))
	searcher := build(documents, vocabulary)
	for n, query := range bags(2, 60, 14) {
		request := index.Request{Terms: query, Model: modelOf(index.IDF), K: []int{1, 7, 100, 5000}[n%4], Before: int32(len(documents) - n%3*random.IntN(15_000))}
		if n%5 == 0 {
			request.Admit = func(document int32) bool { return document%7 == 0 }
		}
		scores := make([]float64, request.Before)
		for _, term := range slices.Compact(slices.Sorted(slices.Values(query))) {
			var holders []int
			for document := range scores {
				if slices.Contains(documents[document], term) {
					holders = append(holders, document)
				}
			}
			for _, document := range holders {
				scores[document] += math.Log(float64(len(scores)) / float64(len(holders)))
			}
		}
		var want []index.Hit
		for document, score := range scores {
			if score > 0 && (request.Admit == nil || request.Admit(int32(document))) {
				want = append(want, index.Hit{Document: int32(document), Score: float32(score)})
			}
		}
		slices.SortFunc(want, byRank)
		same := func(a, b index.Hit) bool {
			return a.Document == b.Document && math.Abs(float64(a.Score-b.Score)) < 1e-4
		}
		if got, want := searcher.Search(&request), want[:min(len(want), request.K)]; !slices.EqualFunc(got, want, same) {
			t.Fatalf("query %d: got %v, want %v", n, got[:min(9, len(got))], want[:min(9, len(want))])
		}
	}
}

// Brute force here is each document searched for on its own, in an index that never held the hidden ones.
func TestEveryFormulaFindsItsBestAmongTheVisible(t *testing.T) {
	const visible, k = 150, 10
	documents := bags(3, 200, 80)
	whole, past := build(documents, vocabulary), build(documents[:visible], vocabulary)
	for _, formula := range index.Formulas {
		for _, query := range bags(4, 12, 8) {
			var want []index.Hit
			for only := range int32(visible) {
				admit := func(document int32) bool { return document == only }
				want = append(want, past.Search(&index.Request{Terms: query, Model: modelOf(formula), K: 1, Before: visible, Admit: admit})...)
			}
			slices.SortFunc(want, byRank)
			whole.Search(&index.Request{Terms: query, Model: modelOf(formula), K: k, Before: visible / 2}) // must leave nothing behind
			if got := whole.Search(&index.Request{Terms: query, Model: modelOf(formula), K: k, Before: visible}); !slices.Equal(got, want[:min(k, len(want))]) {
				t.Fatalf("%s: got %v, want %v", formula, got, want)
			}
		}
	}
}

func TestSearchAllocatesNothing(t *testing.T) {
	searcher := build(bags(5, 2000, 12), vocabulary)
	for _, formula := range index.Formulas {
		request := &index.Request{Terms: []int32{0, 1, 5, 40, 900}, Model: modelOf(formula), K: 100, Before: 2000}
		if allocations := testing.AllocsPerRun(5, func() { searcher.Search(request) }); allocations > 0 {
			t.Errorf("%s: %v allocations", formula, allocations)
		}
	}
}
