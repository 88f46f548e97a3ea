package locators

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/tweetloc/tweetloc/models/locator"
)

// DefaultMethod is the method that Settings name when they name none.
const DefaultMethod = "places"

// trainer is how one method is fitted.
type trainer struct {
	fit func(context.Context, *fitting) (locator.Method, error)
	// refit learns again from a longer history, with what was tuned for a model, and may adjust that model's calibration
	// to suit. A method needs it unless it is a locator.Reindexer. One that has both is refitted by Train, and not by Reindex.
	refit       func(context.Context, *fitting, *locator.Model) (locator.Method, error)
	radiusKm    float64             // within which its answers count as right
	needsAuthor func(Settings) bool // nil for a method that never looks at who posted
}

// trainers has an entry for each method, under the name that --method takes.
var trainers = map[string]trainer{
	"places": {fit: fitPlaces, refit: refitPlaces, radiusKm: placeRadiusKm, needsAuthor: func(Settings) bool { return true }},

	"individual": {fit: fitIndividual, radiusKm: 1, needsAuthor: weighsCredibility},
	"aggregated": {fit: fitAggregated, radiusKm: 1},
	"l2geo":      {fit: fitL2Geo, radiusKm: 1, needsAuthor: l2geoNeedsAuthor},

	"constant":    {fit: fitConstant, radiusKm: 1},
	"naive-bayes": {fit: fitNaiveBayes, radiusKm: 1},
	"kl":          {fit: fitKL, radiusKm: 1},
	"quadtree":    {fit: fitQuadtree, refit: refitQuadtree, radiusKm: 161},
}

// Methods returns the names of all methods.
func Methods() []string { return slices.Sorted(maps.Keys(trainers)) }

// extend returns a tuned model's method over another history. It learns again if it can and relearn is set, or if it must.
func extend(ctx context.Context, task *fitting, tuned *locator.Model, relearn bool) (locator.Method, error) {
	refit := trainers[task.Method].refit
	reindexer, reindexes := tuned.Method.(locator.Reindexer)
	switch {
	case refit != nil && (relearn || !reindexes):
		return refit(ctx, task, tuned)
	case reindexes:
		return reindexer.Reindexed(ctx, task.past)
	}
	return nil, fmt.Errorf("the method %s is no locator.Reindexer, and its trainer has no refit", task.Method)
}
