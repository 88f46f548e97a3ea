package locator

import (
	"fmt"
	"math"
	"time"

	"github.com/tweetloc/tweetloc/features/corpus"
	"github.com/tweetloc/tweetloc/features/text"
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

// Past its shelf life, a model's confidence falls with these powers of its age. They were fitted to five cities' tweets.
const (
	oddsFading   = 0.1  // of any guess's odds
	movingFading = 0.03 // of the chance that an author's old habits still hold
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
		freshness := c.ShelfLifeHours / age
		faded := confidence * math.Pow(freshness, oddsFading)
		confidence = faded / (faded + 1 - confidence)
		if guess.KnownAuthor && !text.FindVenue(query.Text).Found() {
			confidence *= math.Pow(freshness, movingFading)
		}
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
