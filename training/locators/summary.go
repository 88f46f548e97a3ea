package locators

import (
	"fmt"
	"time"

	"github.com/tweetloc/tweetloc/models/locator"
)

// Summary describes a trained locator.
type Summary struct {
	ModelID  string           `json:"model_id,omitempty"`
	Method   string           `json:"method"`
	Tweets   int              `json:"tweets"` // indexed
	Newest   time.Time        `json:"newest_tweet,omitzero"`
	HeldBack Verdict          `json:"held_back"`
	Centres  []locator.Centre `json:"town_centres,omitempty"`
}

func (s Summary) String() string {
	const shown = 10
	text := fmt.Sprintf("%s locator %s on %d geotagged tweets\n%s", s.Method, s.ModelID, s.Tweets, s.HeldBack)
	for _, centre := range s.Centres[:min(shown, len(s.Centres))] {
		text += fmt.Sprintf("left out %d tweets on the town centre %v,%v %q: %s\n", centre.Tweets, centre.Point.Lat, centre.Point.Lon, centre.Name, centre.Reason)
	}
	if len(s.Centres) > shown {
		text += fmt.Sprintf("and those on %d more centres, which --json lists\n", len(s.Centres)-shown)
	}
	return text
}
