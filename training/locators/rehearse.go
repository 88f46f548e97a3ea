package locators

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/models/calibration"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/training/calibrate"
)

const (
	maxRehearsed = 5000
	minOutcomes  = 30 // for a situation to get a curve of its own
)

// outcomes are held-back guesses by the situation that they were made in.
type outcomes map[locator.Situation][]calibrate.Outcome

// rehearse puts held-back tweets to the model in every situation: with and without a box, and with
// their author as it is, withheld, and new. Tweets with a point alone would not cover these.
func rehearse(model *locator.Model, heldBack []table.Tweet, seed uint64) outcomes {
	random := rand.New(rand.NewPCG(seed, 1))
	var queries []corpus.Query
	var truths []geo.Point
	crowd := newCrowd(heldBack)
	for i := 0; i < len(heldBack); i += 1 + len(heldBack)/(maxRehearsed+1) {
		query, typical := model.Query(&heldBack[i]), crowd.admits(&heldBack[i], random)
		for _, box := range []geo.Box{{}, boxFor(query.Place.Box, heldBack[i].Point, model.Rules.RadiusKm, random)} {
			query.Place.Box = box
			withheld, stranger := query, query
			withheld.UserID, stranger.Stranger = "", true
			if queries = append(queries, query); query.UserID != "" && typical {
				queries = append(queries, withheld, stranger)
			}
		}
		truths = append(truths, slices.Repeat([]geo.Point{heldBack[i].Point}, len(queries)-len(truths))...)
	}
	found := outcomes{}
	for i, guess := range model.Guess(queries) {
		query := &queries[i]
		answer := locator.Settle(guess.Point, query.Place.Box)
		if answer.Valid() && (query.UserID == "" || query.Stranger || guess.KnownAuthor) { // else its twin, the stranger, stands for it
			situation := locator.SituationOf(query, guess)
			found[situation] = append(found[situation], calibrate.Outcome{Score: guess.Score, True: geo.Km(answer, truths[i]) <= model.Rules.RadiusKm})
		}
	}
	return found
}

func (o outcomes) and(more outcomes) outcomes {
	both := outcomes{}
	for _, some := range []outcomes{o, more} {
		for situation, list := range some {
			both[situation] = append(both[situation], list...)
		}
	}
	return both
}

func (o outcomes) calibration() locator.Calibration {
	curves := map[locator.Situation]calibration.Curve{locator.NoAuthor: calibrate.Isotonic(nil)}
	for situation, list := range o {
		if len(list) >= minOutcomes || situation == locator.NoAuthor {
			curves[situation] = calibrate.Isotonic(list)
		}
	}
	return locator.Calibration{Curves: curves}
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

// doubtFewAuthors lowers the confidence about other people when a handful wrote the whole history. Held-back
// tweets are by that same handful, so they cannot show it. After n authors the next is like them with odds of n to 1.
func doubtFewAuthors(c locator.Calibration, history []table.Tweet) {
	authors := map[string]bool{}
	for i := range history {
		if authors[history[i].UserID] = true; history[i].UserID == "" || len(authors) >= manyVoices {
			return
		}
	}
	for situation, curve := range c.Curves {
		if situation != locator.KnownAuthor && situation != locator.KnownAuthor.Boxed() {
			for i := range curve.Probabilities {
				curve.Probabilities[i] *= float64(len(authors)) / float64(len(authors)+1)
			}
		}
	}
}

// shelfLife returns when a history ends, and for how long after that its calibration holds as it is:
// about as long as the held-back tweets reached beyond their own history.
func shelfLife(history []table.Tweet) (newest time.Time, hours float64) {
	dated := history[sort.Search(len(history), func(i int) bool { return !history[i].CreatedAt.IsZero() }):]
	if len(dated) == 0 {
		return time.Time{}, 0
	}
	// A few stray tweets from the far past or future must not stretch the span.
	start, late := dated[len(dated)/10].CreatedAt, dated[len(dated)*99/100].CreatedAt
	horizon := late.Add(late.Sub(start))
	newest = dated[sort.Search(len(dated), func(i int) bool { return dated[i].CreatedAt.After(horizon) })-1].CreatedAt
	return newest, max(1, newest.Sub(start).Hours()/4)
}

// boxFor returns the place box that a tweet would have had without its point. That is its own, unless it has none
// or a venue's; then it is a made-up one, from a neighbourhood's size to a city's, that holds the point anywhere.
func boxFor(own geo.Box, point geo.Point, radiusKm float64, random *rand.Rand) geo.Box {
	if width, height := own.SizeKm(); own.Valid() && max(width, height) > 2*radiusKm {
		return own
	}
	// Boxes tile the map, as towns do, so that many tweets share one.
	degrees := min(90, radiusKm/geo.KmPerDegree*math.Exp2(float64(2+random.IntN(4))))
	shift := degrees * float64(random.IntN(4)) / 4
	south, west := math.Floor((point.Lat-shift)/degrees)*degrees+shift, math.Floor((point.Lon-shift)/degrees)*degrees+shift
	return geo.Box{West: max(-180, west), South: max(-90, south), East: min(180, west+degrees), North: min(90, south+degrees)}
}
