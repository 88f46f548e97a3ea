package locators

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
)

func TestFindCentres(t *testing.T) {
	coarse, fine := geo.Point{Lat: 29.7629, Lon: -95.3832}, geo.Point{Lat: 29.76042671, Lon: -95.36980283}
	city := table.Place{Name: "Camden, London", Type: "city", Box: boxAround(fine.Moved(3, 3), 9)}
	for _, c := range []struct {
		name     string
		text     string // N becomes a word of each tweet's own
		others   string // the text of the tweets elsewhere
		point    geo.Point
		authors  int
		place    table.Place
		settings Settings
		want     bool
	}{
		{name: "town and state", text: "N @ Houston, Texas https://t.co/x", point: fine, authors: 5, want: true},
		{name: "town and country", text: "N @ Nairobi, Kenya", point: fine, authors: 5, want: true},
		{name: "town and an unknown region", text: "N @ Bergen, Hordaland", point: coarse, authors: 5, want: true},
		{name: "a town that places name", text: "N @ London", point: fine, authors: 5, place: city, want: true},
		{name: "job adverts", text: "We're #hiring N in #Houston, TX", point: fine, authors: 4, want: true},
		{name: "job adverts abroad", text: "N job in #London, England. Apply", point: fine, authors: 4, want: true},
		{name: "a country", text: "N @ England, UK", point: fine, authors: 5, want: true},
		{name: "a venue that many tag", text: "N @ Space Needle", point: fine, authors: 40},
		{name: "a known town, its country misspelt", text: "N @ London, Unιted Kingdom", point: fine, authors: 5, others: "@ London, England", want: true},
		{name: "a venue in a known town", text: "N @ Tate Modern, London", point: coarse, authors: 5, others: "@ London, England"},
		{name: "the middle of a town's box", text: "N", point: city.Box.Centre(), authors: 4, place: city, want: true},
		{name: "many unrelated authors", text: "N", point: fine, authors: 40, want: true},
		{name: "added", text: "N", point: coarse, authors: 1, settings: Settings{Centres: []string{"29.7629, -95.3832"}}, want: true},
		{name: "cleared", text: "N @ Houston, Texas", point: coarse, authors: 40, settings: Settings{NotCentres: []string{"29.7629,-95.3832"}}},
		{name: "airport", text: "N @ Hobby Airport, Texas", point: coarse, authors: 40},
		{name: "stadium by check-in", text: "I'm at Bayou Field in Houston, TX https://t.co/N", point: fine, authors: 40},
		{name: "stadium by topic", text: "N baseball", point: fine, authors: 40},
		{name: "venue by its place", text: "N", point: fine, authors: 40, place: table.Place{Type: "poi"}},
		{name: "one author's home", text: "N @ Houston, Texas", point: fine, authors: 1},
	} {
		var tweets []table.Tweet
		for i := range 40 {
			text := strings.Replace(c.text, "N", fmt.Sprint("w", i), 1)
			tweets = append(tweets, table.Tweet{Text: text, Point: c.point, Place: c.place, UserID: fmt.Sprint(i % c.authors)},
				table.Tweet{Text: c.others, Point: fine.Moved(float64(i+1)/10, 0.2), UserID: "walker"})
		}
		if centres, err := findCentres(tweets, c.settings); err != nil || (len(centres) == 1) != c.want {
			t.Errorf("%s: found %+v, error %v", c.name, centres, err)
		}
	}
}

func TestOnePointThatHoldsEverybodyIsACentre(t *testing.T) {
	tweets := make([]table.Tweet, 2*MinTweets)
	for i := range tweets {
		tweets[i] = table.Tweet{Text: fmt.Sprint("w", i), UserID: fmt.Sprint(i), Point: geo.Point{Lat: 47.7, Lon: -122.3}}
	}
	if _, err := NewHistory(tweets, Settings{}); err == nil || !strings.Contains(err.Error(), "--not-centre=47.7,-122.3") {
		t.Errorf("got %v", err)
	}
}
