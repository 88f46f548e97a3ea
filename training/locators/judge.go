package locators

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/training/calibrate"
	"github.com/tweetloc/tweetloc/training/metrics"
)

// Figures say how a model did on some tweets whose points and boxes it was not shown.
type Figures struct {
	Tweets           int     `json:"tweets"`
	Right            float64 `json:"right"`     // the share of all whose best guess lay within the model's radius
	Coverage         float64 `json:"coverage"`  // the share answered at the default confidence
	Precision        float64 `json:"precision"` // the share of those answers that were right
	CalibrationError float64 `json:"calibration_error"`
	// Deciles has ten groups of guesses, from the least confident to the most.
	Deciles []calibrate.Group `json:"deciles,omitempty"`
	// Errors is the distribution of the errors of all guesses, however unsure.
	Errors []metrics.Reach `json:"errors,omitempty"`
}

// Verdict is a model's figures. Most tweets to locate come from authors who never geotag, so those come first.
type Verdict struct {
	RadiusKm   float64 `json:"radius_km"`
	NewAuthors Figures `json:"new_authors"` // every tweet, with all of its author's tweets hidden
	All        Figures `json:"all"`         // every tweet, with whatever history its author has
}

// Judge measures a model on geotagged tweets that are newer than its history.
// Retweets and tweets on a town's centre are left out; Novel leaves out repeated texts.
func Judge(model *locator.Model, fresh []table.Tweet) Verdict {
	var truths []geo.Point
	var queries []table.Tweet
	for _, tweet := range fresh {
		if model.HasOwnPoint(&tweet) {
			truths = append(truths, tweet.Point)
			tweet.Point, tweet.Place = geo.Point{}, table.Place{}
			queries = append(queries, tweet)
		}
	}
	verdict := Verdict{RadiusKm: model.Rules.RadiusKm, All: measure(model.Rehearse(queries, false), truths, model.Rules.RadiusKm)}
	if !model.Rules.NoAuthor {
		verdict.NewAuthors = measure(model.Rehearse(queries, true), truths, model.Rules.RadiusKm)
	}
	return verdict
}

func measure(answers []locator.Answer, truths []geo.Point, radiusKm float64) Figures {
	var guesses []calibrate.Outcome
	var errorsKm []float64
	var right, answered, answeredRight float64
	for i, answer := range answers {
		if !answer.Point.Valid() {
			continue
		}
		errorKm := geo.Km(answer.Point, truths[i])
		outcome := calibrate.Outcome{Score: answer.Confidence, True: errorKm <= radiusKm}
		guesses, errorsKm = append(guesses, outcome), append(errorsKm, errorKm)
		hit := 0.0
		if outcome.True {
			hit = 1
		}
		right += hit
		if answer.Confidence >= locator.DefaultMinConfidence {
			answered, answeredRight = answered+1, answeredRight+hit
		}
	}
	all := max(1, float64(len(answers)))
	return Figures{
		len(answers), right / all, answered / all, answeredRight / max(1, answered),
		calibrate.Error(guesses), calibrate.Deciles(guesses), metrics.ErrorDistribution(errorsKm),
	}
}

func (v Verdict) String() string {
	var text strings.Builder
	w := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(w, "%d held-back tweets\twithin %g km\tanswered\tof those, right\tcalibration error\n", v.All.Tweets, v.RadiusKm)
	row := func(name string, f Figures) {
		if f.Tweets > 0 {
			fmt.Fprintf(w, "%s\t%.1f%%\t%.1f%%\t%.1f%%\t%.3f\n", name, 100*f.Right, 100*f.Coverage, 100*f.Precision, f.CalibrationError)
		}
	}
	row("as if by new authors", v.NewAuthors)
	row("as they are", v.All)
	_ = w.Flush() // to memory
	return text.String()
}
