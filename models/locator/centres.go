package locator

import (
	"math"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/features/text"
)

// Centre is a point that apps give to a whole town. It says nothing of where in the town a tweet was posted.
type Centre struct {
	Point  geo.Point `json:"point"`
	Name   string    `json:"name"`
	Reason string    `json:"reason"`
	Tweets int       `json:"tweets"`
}

// Pin is a point to four decimals, about 10 m. Apps spell the same centre with more or fewer digits.
type Pin struct{ lat, lon int32 }

// PinOf returns the pin that a point stands on.
func PinOf(p geo.Point) Pin {
	return Pin{int32(math.Round(p.Lat * 1e4)), int32(math.Round(p.Lon * 1e4))}
}

// CentreSet tells whether a point is a town's centre.
type CentreSet map[Pin]bool

// NewCentreSet returns the set of the given centres.
func NewCentreSet(centres []Centre) CentreSet {
	set := CentreSet{}
	for _, centre := range centres {
		set[PinOf(centre.Point)] = true
	}
	return set
}

// Has reports whether p stands on one of the centres.
func (s CentreSet) Has(p geo.Point) bool { return s[PinOf(p)] }

// untagged drops the tag that put a tweet on a centre. With that centre's tweets left out of the
// history, the few other uses of "London, United Kingdom" would pass for a venue's.
func untagged(tweet string) string {
	tag := text.FindVenue(tweet)
	return tweet[:tag.Start] + tweet[tag.End:]
}
