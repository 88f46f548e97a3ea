package locator

import (
	"fmt"
	"math"
	"time"

	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/models/calibration"
)

// Situation is a sort of query. The same score means different odds in each, so each has its own curve.
type Situation string

// The situations of a query with no box. Boxed gives those of one that has a box.
const (
	NoAuthor    Situation = "no_author"
	NewAuthor   Situation = "new_author"
	KnownAuthor Situation = "known_author"
)

// Boxed returns the same situation for a query with a place box.
func (s Situation) Boxed() Situation { return s + "_boxed" }

// SituationOf returns the situation in which a guess was made.
func SituationOf(query *corpus.Query, guess Guess) Situation {
	situation := NewAuthor
	if guess.KnownAuthor {
		situation = KnownAuthor
	} else if query.UserID == "" {
		situation = NoAuthor
	}
	if query.Place.Box.Valid() {
		return situation.Boxed()
	}
	return situation
}

// Past its shelf life a model's odds fall with this power of its age, as measured on the tweets of five cities.
const (
	authorFading = 0.2
	textFading   = 0.2
)

// Calibration turns a method's scores into confidences.
type Calibration struct {
	// Curves has one for NoAuthor at least, which also serves any situation that has none.
	Curves map[Situation]calibration.Curve `json:"curves"`
	// For tweets more than ShelfLifeHours after Newest, confidence fades: people move, and events end.
	Newest         time.Time `json:"newest_tweet,omitzero"`
	ShelfLifeHours float64   `json:"shelf_life_hours,omitzero"`
}

func (c *Calibration) confidence(query *corpus.Query, guess Guess) float64 {
	curve, found := c.Curves[SituationOf(query, guess)]
	if !found {
		curve = c.Curves[NoAuthor]
	}
	confidence := curve.At(guess.Score)
	if age := query.CreatedAt.Sub(c.Newest).Hours(); c.ShelfLifeHours > 0 && age > c.ShelfLifeHours {
		fading := textFading
		if guess.KnownAuthor {
			fading = authorFading
		}
		faded := confidence * math.Pow(c.ShelfLifeHours/age, fading)
		return faded / (faded + 1 - confidence)
	}
	return confidence
}

func (c *Calibration) check() error {
	for situation, curve := range c.Curves {
		if err := curve.Check(); err != nil {
			return fmt.Errorf("%s: %w", situation, err)
		}
	}
	return c.Curves[NoAuthor].Check()
}
