package cellbayes

import (
	"math"
	"slices"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/sparse"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/models/linear"
)

// Settings choose among the classifiers.
type Settings struct {
	// KL picks the cell from whose terms the text's diverge least. That is Bayes without the cells' prior shares.
	KL bool `json:"kl"`
	// KernelKm, if positive, is the deviation of a Gaussian that spreads each count over the cells nearby.
	KernelKm float64 `json:"kernel_km"`
	// Smoothing is added to the count of every term in every cell. It must be positive.
	Smoothing float64 `json:"smoothing"`
}

// Classifier is safe for many goroutines, each with its own Scratch.
type Classifier struct {
	Counts   *Counts
	Settings Settings

	atlas   cell.Atlas
	gains   []sparse.Vector // by term and cell: its log probability, less that of an unseen term
	logTiny []float32       // by cell: the log probability of an unseen term
	prior   []float32
}

// Scratch is one goroutine's working memory. The zero value is ready.
type Scratch struct {
	analyser       text.Analyser
	scores, inside []float32
	numbers        []int32
}

// New derives a classifier from counts.
func New(counts *Counts, settings Settings) *Classifier {
	cells := len(counts.cells)
	c := &Classifier{Counts: counts, Settings: settings, gains: counts.spread(settings.KernelKm), logTiny: make([]float32, cells), prior: make([]float32, cells)}
	totals, centres := make([]float64, cells), make([]geo.Point, cells)
	for _, term := range c.gains[everyTweet+1:] {
		for _, entry := range term {
			totals[entry.Index] += float64(entry.Value)
		}
	}
	for _, tweets := range c.gains[everyTweet] {
		i := tweets.Index
		c.logTiny[i] = float32(-math.Log(totals[i]/settings.Smoothing + float64(max(1, len(c.gains)-1))))
		if centres[i] = counts.cells[i].Centre(); !settings.KL {
			c.prior[i] = float32(math.Log(float64(tweets.Value)))
		}
	}
	parallel.Ranges(len(c.gains), 256, func(_, start, end int) {
		for _, term := range c.gains[start:end] {
			for i := range term {
				term[i].Value = float32(math.Log1p(float64(term[i].Value) / settings.Smoothing))
			}
		}
	})
	c.atlas = cell.NewAtlas(centres)
	return c
}

// spread returns a copy of the counts, shared out by the kernel if there is one.
func (c *Counts) spread(kernelKm float64) []sparse.Vector {
	if kernelKm == 0 {
		return sparse.Build(len(c.byTerm), len(c.cells), func(_ sparse.Vector, term int) sparse.Vector { return c.byTerm[term] }).Rows
	}
	shares, spread := c.kernel(kernelKm), make([]sparse.Vector, len(c.byTerm))
	sums := make([]float32, parallel.Workers()*len(c.cells))
	parallel.Ranges(len(c.byTerm), 256, func(worker, start, end int) {
		sums, touched := sums[worker*len(c.cells):], []int32{}
		for term := start; term < end; term++ {
			touched = touched[:0]
			for _, count := range c.byTerm[term] {
				for _, share := range shares[count.Index] {
					if sums[share.Index] == 0 {
						touched = append(touched, share.Index)
					}
					sums[share.Index] += count.Value * share.Value
				}
			}
			spread[term] = make(sparse.Vector, len(touched))
			for i, number := range touched {
				spread[term][i], sums[number] = sparse.Entry{Index: number, Value: sums[number]}, 0
			}
		}
	})
	return spread
}

// Classify returns the centre of a text's best cell and that cell's posterior probability. A valid box limits
// the choice to the cells that reach into it; with none there, the point is zero. Unknown terms are left out.
func (c *Classifier) Classify(tweet string, box geo.Box, s *Scratch) (geo.Point, float64) {
	const halfCellKm = 0.5
	s.scores = append(s.scores[:0], c.prior...)
	terms, _ := s.analyser.Terms(tweet, text.Stems)
	var known float32
	for _, term := range terms {
		if number := c.Counts.vocabulary.Find(term.Hash); number != index.Unknown {
			known++
			for _, gain := range c.gains[number] {
				s.scores[gain.Index] += gain.Value
			}
		}
	}
	for i, logTiny := range c.logTiny {
		s.scores[i] += known * logTiny
	}
	if known == 0 { // all cells tie under KL, so the busiest stands for them
		for _, tweets := range c.gains[everyTweet] {
			s.scores[tweets.Index] = float32(math.Log(float64(tweets.Value)))
		}
	}
	scores := s.scores
	if box.Valid() {
		s.numbers, s.inside = slices.AppendSeq(s.numbers[:0], c.atlas.Within(box.Widened(halfCellKm))), s.inside[:0]
		for _, number := range s.numbers {
			s.inside = append(s.inside, s.scores[number])
		}
		if scores = s.inside; len(scores) == 0 {
			return geo.Point{}, 0
		}
	}
	best := linear.Best(scores)
	linear.Softmax(scores)
	probability := float64(scores[best])
	if box.Valid() {
		best = int(s.numbers[best])
	}
	return c.Counts.cells[best].Centre(), probability
}
