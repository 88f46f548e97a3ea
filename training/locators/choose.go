package locators

import (
	"context"
	"math"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/models/locator"
)

// bestOf builds a method that never abstains for each choice, and returns the one whose
// guesses from the validation texts cost least. Of equals it returns the first.
func bestOf[C any](ctx context.Context, task *fitting, choices []C, cost func(guess, truth geo.Point) float64, build func(C) (locator.Method, error)) (best C, method locator.Method, err error) {
	queries := make([]corpus.Query, len(task.validation))
	for i := range queries {
		queries[i].Tweet = table.Tweet{Text: task.validation[i].Text}
	}
	least := math.Inf(1)
	for _, choice := range choices {
		built, err := build(choice)
		if err != nil || len(choices) == 1 {
			return choice, built, err
		}
		total := 0.0
		for i, guess := range (&locator.Model{Method: built}).Guess(queries) {
			total += cost(guess.Point, task.validation[i].Point)
		}
		if total < least {
			best, method, least = choice, built, total
		}
		if ctx.Err() != nil {
			return best, nil, context.Cause(ctx)
		}
	}
	return best, method, nil
}
