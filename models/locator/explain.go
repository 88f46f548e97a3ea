package locator

import (
	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
)

// Explanation is what lies behind a guess.
type Explanation struct {
	Terms     []string   `json:"terms,omitempty"` // pieces of the tweet's text that point to the place
	Evidence  []string   `json:"evidence"`        // some of: author, terms, matches, place, box
	RunnersUp []RunnerUp `json:"runners_up,omitempty"`
}

// RunnerUp is a place that came close. It lies over 1 km from every better one.
type RunnerUp struct {
	Point      geo.Point `json:"point"`
	Confidence float64   `json:"confidence"`
}

// explainer is a Method that can give its reasons, and its next best guesses.
type explainer interface {
	explain(query *corpus.Query) (terms, evidence []string, runnersUp []Guess)
}

func (m *Model) explain(query *corpus.Query, fromBox bool) *Explanation {
	if fromBox {
		return &Explanation{Evidence: []string{"box"}}
	}
	terms, evidence, guesses := m.Method.(explainer).explain(query)
	why := &Explanation{Terms: terms, Evidence: evidence}
	if query.Place.Box.Valid() {
		why.Evidence = append(why.Evidence, "box")
	}
	for _, guess := range guesses {
		why.RunnersUp = append(why.RunnersUp, RunnerUp{Settle(guess.Point, query.Place.Box), m.Calibration.confidence(query, guess)})
	}
	return why
}

func explanationColumns(answers []Answer) []table.Column {
	why := func(i int) Explanation {
		if answers[i].Why == nil {
			return Explanation{}
		}
		return *answers[i].Why
	}
	runnersUp := func(name string, value func(RunnerUp) float64) table.Column {
		lists := array.NewListBuilder(memory.DefaultAllocator, arrow.PrimitiveTypes.Float64)
		for i := range answers {
			lists.Append(true)
			for _, runnerUp := range why(i).RunnersUp {
				lists.ValueBuilder().(*array.Float64Builder).Append(value(runnerUp))
			}
		}
		return table.Column{Name: name, Values: lists.NewArray()}
	}
	return []table.Column{
		table.ListColumn("why_terms", len(answers), func(i int) []string { return why(i).Terms }),
		table.ListColumn("why_evidence", len(answers), func(i int) []string { return why(i).Evidence }),
		runnersUp("runner_up_lat", func(r RunnerUp) float64 { return r.Point.Lat }),
		runnersUp("runner_up_lon", func(r RunnerUp) float64 { return r.Point.Lon }),
		runnersUp("runner_up_confidence", func(r RunnerUp) float64 { return r.Confidence }),
	}
}
