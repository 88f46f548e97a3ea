package locator

import (
	"context"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/models/manifest"
)

// Method is one way of locating. The rules that all methods share, such as
// boxes, rounding and calibration, are the Model's.
type Method interface {
	// Guess fills in a guess for each query. It runs on the caller's goroutine, and is safe for many.
	Guess(queries []corpus.Query, guesses []Guess)
	// Files returns what the method's loader needs, and the names of its features, if it has any.
	Files() (files []manifest.File, features []string, err error)
}

// Reindexer is a Method that can take up another history without any training.
type Reindexer interface {
	// Reindexed returns the method, tuned as it is, over another history. That is in order of time.
	Reindexed(ctx context.Context, history []table.Tweet) (Method, error)
}

// Guess is a method's answer to one query.
type Guess struct {
	Point       geo.Point // zero when the method abstains
	Score       float64   // rises with the chance of being right; calibration makes it a confidence
	KnownAuthor bool      // the author's history had a say
}

// loaders has an entry for each method, under the name that --method takes.
var loaders = map[string]func(*savedModel) (Method, error){
	"places": loadPlaces,

	"individual": loadIndividual,
	"aggregated": loadAggregated,
	"l2geo":      loadL2Geo,

	"constant":    loadConstant,
	"naive-bayes": loadCellClassifier,
	"kl":          loadCellClassifier,
	"quadtree":    loadQuadtree,
}
