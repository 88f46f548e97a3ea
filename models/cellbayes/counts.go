// Package cellbayes classifies texts into 1 km cells by a multinomial model of each cell's terms, after Hulden et al. (2015).
// Its tables are sparse: their size follows the pairs of term and cell that occur, however many cells there are.
package cellbayes

import (
	"errors"
	"math"
	"slices"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/sparse"
)

const (
	termColumn  = "term_hash"
	cellColumn  = "cell"
	countColumn = "count"

	// everyTweet is the hash and the number of a term that each tweet has once, so that tweets are counted like words.
	everyTweet = 0
)

// Counts say how often each term occurs in each cell. They keep nothing of single tweets.
type Counts struct {
	cells      []cell.ID // ascending
	vocabulary index.Vocabulary
	byTerm     []sparse.Vector // over cells, ascending
}

// Count counts the terms of a history.
func Count(history *corpus.Corpus) *Counts {
	c := &Counts{byTerm: make([]sparse.Vector, 1+history.Vocabulary.Len())}
	c.vocabulary.Add(everyTweet)
	for term := range int32(history.Vocabulary.Len()) {
		c.vocabulary.Add(history.Vocabulary.Hash(term))
	}
	for _, document := range history.Documents {
		c.cells = append(c.cells, document.Cell)
	}
	slices.Sort(c.cells)
	c.cells = slices.Compact(c.cells)
	members := index.Invert(len(history.Documents), len(c.cells), func(i int32) []int32 {
		number, _ := slices.BinarySearch(c.cells, history.Documents[i].Cell)
		return []int32{int32(number)}
	})
	for number := range int32(len(c.cells)) {
		for _, document := range members.At(number) {
			c.add(everyTweet, number)
			for _, term := range history.Terms.At(document) {
				c.add(term+1, number)
			}
		}
	}
	return c
}

func (c *Counts) add(term, number int32) {
	if counts := c.byTerm[term]; len(counts) == 0 || counts[len(counts)-1].Index != number {
		c.byTerm[term] = append(counts, sparse.Entry{Index: number})
	}
	c.byTerm[term][len(c.byTerm[term])-1].Value++
}

// Record returns the counts as a table with a row for each term and cell.
func (c *Counts) Record() arrow.RecordBatch {
	var hashes []uint64
	for term, counts := range c.byTerm {
		hashes = append(hashes, slices.Repeat([]uint64{c.vocabulary.Hash(int32(term))}, len(counts))...)
	}
	entries := slices.Concat(c.byTerm...)
	return table.NewRecord(
		table.IntColumn(termColumn, len(entries), func(i int) int64 { return int64(hashes[i]) }),
		table.IntColumn(cellColumn, len(entries), func(i int) int64 { return int64(c.cells[entries[i].Index]) }),
		table.FloatColumn(countColumn, len(entries), func(i int) float64 { return float64(entries[i].Value) }),
	)
}

// FromRecord is the reverse of Record.
func FromRecord(record arrow.RecordBatch) (*Counts, error) {
	errDamaged := errors.New("its counts of terms are damaged: train it again")
	reader := table.NewReader(record, termColumn, cellColumn, countColumn)
	cells, counts := reader.Floats(cellColumn), reader.Floats(countColumn)
	hashes, ok := table.Find(record, termColumn).(*array.Int64)
	if reader.Err() != nil || !ok || hashes.Len() == 0 || hashes.Value(0) != everyTweet {
		return nil, errDamaged
	}
	c := &Counts{}
	for i, hash := range hashes.Int64Values() {
		term := c.vocabulary.Add(uint64(hash))
		if int(term) == len(c.byTerm) {
			c.byTerm = append(c.byTerm, nil)
		}
		if term == everyTweet {
			c.cells = append(c.cells, cell.ID(cells(i)))
		}
		number, found := slices.BinarySearch(c.cells, cell.ID(cells(i)))
		if !found {
			return nil, errDamaged
		}
		c.byTerm[term] = append(c.byTerm[term], sparse.Entry{Index: int32(number), Value: float32(counts(i))})
	}
	return c, nil
}

// kernel returns, for each cell, the share of its counts that a Gaussian gives to each cell within 2.5 deviations.
// Cells without any tweet get none: they are no answers.
func (c *Counts) kernel(deviationKm float64) []sparse.Vector {
	const reach = 2.5
	centres := make([]cell.Vector, len(c.cells))
	for i, id := range c.cells {
		centres[i] = cell.VectorOf(id.Centre())
	}
	neighbours, shares := cell.NewNeighbours(centres, reach*deviationKm), make([]sparse.Vector, len(centres))
	whole := max(1, 2*math.Pi*deviationKm*deviationKm) // the Gaussian's volume over cells of 1 km²
	for i, centre := range centres {
		for near, km := range neighbours.Around(centre) {
			shares[i] = append(shares[i], sparse.Entry{Index: near, Value: float32(math.Exp(-km*km/(2*deviationKm*deviationKm)) / whole)})
		}
	}
	return shares
}
