package locators

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/column"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/place"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/models/calibration"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/models/tree"
	"github.com/tweetloc/tweetloc/training/boost"
)

const (
	placeRadiusKm       = 1 // within which the trees learn that a candidate is right
	defaultPlaceQueries = 80_000
	maxDrillsATweet     = 5 // a short history is drilled several times over, each time differently
	// placeTrees is fixed: the newest tweets alone drift too much to say when to stop.
	placeTrees = 200
)

// The shares of drills that play each condition which tweets without a point bring.
const (
	withheldShare = 0.17
	strangerShare = 0.17
	boxedShare    = 0.2
	undatedShare  = 0.02
	freshShare    = 0.2 // with a model as new as the tweet, as in the nightly job
)

// drill is a training query and its true point.
type drill struct {
	corpus.Query
	truth geo.Point
}

func fitPlaces(ctx context.Context, task *fitting) (locator.Method, error) {
	places := place.NewIndex(corpus.New(task.past, text.Phrases), task.zone)
	features := place.Features(!task.NoAuthor)
	random := rand.New(rand.NewPCG(task.Seed, 2))

	count := min(cmp.Or(task.MaxQueries, defaultPlaceQueries), maxDrillsATweet*len(task.past))
	trees := cmp.Or(task.Trees, min(placeTrees, 40+count/200))
	if task.trial {
		count, trees = (count+2)/3, (trees+1)/2
	}
	drills, crowd := make([]drill, count), newCrowd(task.past)
	for i, at := range pickDrills(places.Corpus().Documents, count) {
		drills[i] = task.drill(&task.past[at], limitFor(at, random), crowd, random)
	}
	ensemble, err := boost.Train(ctx, placeRows(places, features, drills), nil, boost.Settings{
		Objective: boost.LogLoss, Trees: trees, Leaves: 48, LearningRate: 0.08,
		MinLeafRows: min(100, count/20+1), L2: 10, FeatureFraction: 0.4, Seed: task.Seed,
	})
	if err != nil {
		return nil, err
	}
	return locator.NewPlaces(places, ensemble, tree.NewScorer(ensemble))
}

// refitPlaces starts afresh: the method tunes nothing, and learns most from the newest tweets.
func refitPlaces(ctx context.Context, task *fitting, tuned *locator.Model) (locator.Method, error) {
	if task.RadiusKm == placeRadiusKm { // for any other, its odds answer another question
		temper(tuned.Calibration)
	}
	return fitPlaces(ctx, task)
}

// temper moves curves over log-odds most of the way back to those odds' own probabilities. Trees that are
// fitted again with the held-back tweets have learnt part of the correction, and part of it was chance.
func temper(c locator.Calibration) {
	const kept = 0.4
	for situation, curve := range c.Curves {
		var tempered calibration.Curve
		for score := -8.0; score <= 8; score += 0.25 {
			own := 1 / (1 + math.Exp(-score))
			tempered.Scores, tempered.Probabilities = append(tempered.Scores, score), append(tempered.Probabilities, own+kept*(curve.At(score)-own))
		}
		c.Curves[situation] = tempered
	}
}

// pickDrills spreads so many picks over the documents after the warm-up. Later ones get more, since their
// history is most like the finished model's. An author's burst in one day and cell gets fewer: its tweets repeat one lesson.
func pickDrills(documents []corpus.Document, count int) []int {
	type burst struct{ author, day, cell int64 }
	burstOf := func(d *corpus.Document) burst { return burst{int64(d.Author), d.Time / (24 * 60 * 60), int64(d.Cell)} }
	bursts := map[burst]float64{}
	for i := range documents {
		bursts[burstOf(&documents[i])]++
	}
	first := corpus.WarmUp(len(documents))
	cumulative, total := make([]float64, len(documents)-first), 0.0
	for i := range cumulative {
		weight := math.Sqrt(float64(i + 1))
		if document := &documents[first+i]; document.Author != index.Unknown && document.Time != 0 {
			weight /= math.Pow(bursts[burstOf(document)], 0.35)
		}
		total += weight
		cumulative[i] = total
	}
	picks := make([]int, count)
	for i := range picks {
		at, _ := slices.BinarySearch(cumulative, total*(float64(i)+0.5)/float64(count))
		picks[i] = first + at
	}
	return picks
}

// limitFor draws how much of the history a model had that is to locate the tweet at a position in it.
func limitFor(at int, random *rand.Rand) int {
	if random.Float64() < freshShare {
		return at
	}
	age := random.Float64()
	return max(1, int(float64(at)*(1-0.6*age*age)))
}

func (t *fitting) drill(tweet *table.Tweet, limit int, crowd crowd, random *rand.Rand) drill {
	d := drill{corpus.Query{Text: tweet.Text, CreatedAt: tweet.CreatedAt, UserID: tweet.UserID, Limit: int32(limit)}, tweet.Point}
	if draw := random.Float64(); draw < withheldShare+strangerShare && crowd.admits(tweet, random) {
		if d.Stranger = draw < strangerShare && d.UserID != ""; !d.Stranger {
			d.UserID = ""
		}
	}
	if random.Float64() < boxedShare {
		d.Place.Box = boxFor(t.centres.TrueBox(tweet.Place), tweet.Point, placeRadiusKm, random)
	}
	if random.Float64() < undatedShare {
		d.CreatedAt = time.Time{}
	}
	return d
}

// placeRows makes a row for each candidate of each drill, labelled by whether it lies within 1 km of the truth.
func placeRows(places *place.Index, features column.Set[place.Candidate], drills []drill) boost.Data {
	const blockSize, blocksAtOnce = 64, 64
	type block struct {
		columns column.Columns
		labels  []float32
	}
	data := boost.Data{Names: features.Names(), Columns: make([][]float32, len(features))}
	for i := range data.Columns {
		data.Columns[i] = make([]float32, 0, len(drills)*place.MaxCandidates)
	}
	proposers, candidates := make([]*place.Proposer, parallel.Workers()), make([][]place.Candidate, parallel.Workers())
	blocks := make([]block, blocksAtOnce)
	for ; len(drills) > 0; drills = drills[min(len(drills), blockSize*blocksAtOnce):] {
		count := min(len(drills), blockSize*blocksAtOnce)
		parallel.Ranges(count, blockSize, func(worker, start, end int) {
			if proposers[worker] == nil {
				proposers[worker] = places.NewProposer()
			}
			b, found := &blocks[start/blockSize], candidates[worker][:0]
			b.columns.Reset()
			b.labels = b.labels[:0]
			for i := start; i < end; i++ {
				found = proposers[worker].Propose(found, &drills[i].Query)
				for j := len(b.labels); j < len(found); j++ {
					b.labels = append(b.labels, column.Flag(geo.Km(found[j].Point, drills[i].truth) <= placeRadiusKm))
				}
			}
			b.columns, candidates[worker] = features.Append(b.columns, found), found
		})
		for _, b := range blocks[:(count+blockSize-1)/blockSize] {
			data.Labels = append(data.Labels, b.labels...)
			for i, values := range b.columns {
				data.Columns[i] = append(data.Columns[i], values...)
			}
		}
	}
	return data
}
