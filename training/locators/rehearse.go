package locators

import (
	"math"
	"math/rand/v2"
	"slices"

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
		if query := &queries[i]; query.UserID == "" || query.Stranger || guess.KnownAuthor { // else its twin, the stranger, stands for it
			found.add(locator.SituationOf(query, guess), model, query, guess, truths[i])
		}
	}
	return found
}

// rehearseAsTheyAre asks once for each held-back tweet, without a box. Every guess also counts
// for locator.NoAuthor, whose curve serves the situations that have none.
func rehearseAsTheyAre(model *locator.Model, heldBack []table.Tweet) outcomes {
	queries, found := Queries(model, heldBack), outcomes{}
	for i, guess := range model.Guess(queries) {
		for _, situation := range slices.Compact([]locator.Situation{locator.NoAuthor, locator.SituationOf(&queries[i], guess)}) {
			found.add(situation, model, &queries[i], guess, heldBack[i].Point)
		}
	}
	return found
}

// add notes whether a guess was right, unless it gives no answer.
func (o outcomes) add(situation locator.Situation, model *locator.Model, query *corpus.Query, guess locator.Guess, truth geo.Point) {
	if answer := locator.Settle(guess.Point, query.Place.Box); answer.Valid() {
		o[situation] = append(o[situation], calibrate.Outcome{Score: guess.Score, True: geo.Km(answer, truth) <= model.Rules.RadiusKm})
	}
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
