package locators

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/models/locator"
)

const (
	fewVoices  = 3  // a point that fewer share is never a centre
	manyVoices = 30 // a point that so many share is a venue or a centre
	manyPiles  = 10 // so many shared points, and few others, mean that coordinates are coarse
)

// pile is the tweets on one exact point, one for each voice: an author or, without authors, a text.
type pile struct {
	point  geo.Point
	tweets int
	voices []*table.Tweet
}

// findCentres finds the points that stand for a whole town, the busiest first.
func findCentres(tweets []table.Tweet, settings Settings) ([]locator.Centre, error) {
	added, err := parsePoints(settings.Centres)
	if err != nil {
		return nil, err
	}
	cleared, err := parsePoints(settings.NotCentres)
	if err != nil {
		return nil, err
	}
	piles, towns := pilesOf(tweets), knownTowns(tweets)
	lonely := lonelyPiles(piles)
	found := map[locator.Pin]locator.Centre{}
	for pin, p := range piles {
		if len(p.voices) < fewVoices {
			continue
		}
		if name, reason := p.judge(towns, lonely[p]); reason != "" {
			found[pin] = locator.Centre{Point: p.point, Name: name, Reason: reason, Tweets: p.tweets}
		}
	}
	for _, point := range added {
		pin := locator.PinOf(point)
		found[pin] = locator.Centre{Point: point, Name: found[pin].Name, Reason: "named in the settings", Tweets: cmp.Or(piles[pin], &pile{}).tweets}
	}
	for _, point := range cleared {
		delete(found, locator.PinOf(point))
	}
	return slices.SortedFunc(maps.Values(found), func(a, b locator.Centre) int {
		return cmp.Or(b.Tweets-a.Tweets, cmp.Compare(a.Point.Lat, b.Point.Lat), cmp.Compare(a.Point.Lon, b.Point.Lon))
	}), nil
}

func pilesOf(tweets []table.Tweet) map[locator.Pin]*pile {
	type voice struct {
		pin  locator.Pin
		name string
	}
	piles, heard := map[locator.Pin]*pile{}, map[voice]int{}
	for i := range tweets {
		tweet, pin := &tweets[i], locator.PinOf(tweets[i].Point)
		p := piles[pin]
		if p == nil {
			p = &pile{point: tweet.Point}
			piles[pin] = p
		}
		p.tweets++
		who := voice{pin, cmp.Or(tweet.UserID, tweet.Text)}
		if at, known := heard[who]; !known {
			heard[who], p.voices = len(p.voices), append(p.voices, tweet)
		} else if venueName(p.voices[at]) == "" { // long captions lose their tag, so prefer a tweet that has one
			p.voices[at] = tweet
		}
	}
	return piles
}

// lonelyPiles marks the piles with ten times the voices of all other points within 1 km.
// Where coordinates are merely coarse, every pile has neighbours like it, or is one of very many.
func lonelyPiles(piles map[locator.Pin]*pile) map[*pile]bool {
	all := slices.Collect(maps.Values(piles))
	positions, crowded := make([]cell.Vector, len(all)), 0
	for i, p := range all {
		positions[i] = cell.VectorOf(p.point)
		if len(p.voices) >= fewVoices {
			crowded++
		}
	}
	lonely := map[*pile]bool{}
	if 2*crowded > len(all) && crowded >= manyPiles {
		return lonely
	}
	neighbours := cell.NewNeighbours(positions, 1)
	for i, p := range all {
		if len(p.voices) < manyVoices || p.voices[0].UserID == "" {
			continue
		}
		lonely[p] = true
		for other := range neighbours.Around(positions[i]) {
			if all[other] != p && 10*len(all[other].voices) > len(p.voices) {
				lonely[p] = false
				break
			}
		}
	}
	return lonely
}

// judge returns why a pile is a town's centre, or no reason if it is a real point.
func (p *pile) judge(towns townNames, lonely bool) (name, reason string) {
	venues, townTags, adverts, townPlaces := map[string]int{}, map[string]int{}, map[string]int{}, map[string]int{}
	atVenues, pois := 0, 0
	for _, tweet := range p.voices {
		if name := venueName(tweet); towns.namesTown(name, p.point) {
			townTags[name]++
		} else if name != "" {
			venues[name]++
			atVenues++
		} else if town := advertisedTown(tweet.Text); town != "" {
			adverts[town]++
		}
		if tweet.Place.Type == "poi" {
			pois++
		} else if locator.IsTown(tweet.Place) && marksBox(p.point, tweet.Place.Box) {
			townPlaces[tweet.Place.Name]++
		}
	}
	voices := len(p.voices)
	_, venueCount := commonest(venues)
	if town, count := commonest(townTags); count >= 2 && 10*count >= voices && count >= venueCount {
		return town, "its texts name only a town"
	}
	if town, count := commonest(townPlaces); 2*count > voices {
		return town, "it is the centre or a corner of a town's box"
	}
	if 10*venueCount >= voices || 2*pois >= voices {
		return "", ""
	}
	if town, count := commonest(adverts); p.voices[0].UserID != "" && atVenues == 0 && count >= fewVoices && 2*count >= voices {
		return town, "its texts name only a town"
	}
	if lonely && !p.sharesATopic() {
		return "", "very many unrelated authors share it"
	}
	return "", ""
}

// sharesATopic reports whether a quarter of the voices use the same word, as they do at a stadium or an airport.
func (p *pile) sharesATopic() bool {
	var analyser text.Analyser
	users, last := map[uint64]int{}, map[uint64]*table.Tweet{}
	for _, tweet := range p.voices {
		terms, _ := analyser.Terms(tweet.Text, text.Stems)
		for _, term := range terms {
			if last[term.Hash] != tweet {
				last[term.Hash] = tweet
				if users[term.Hash]++; 4*users[term.Hash] >= len(p.voices) {
					return true
				}
			}
		}
	}
	return false
}

// marksBox reports whether a point was made from a box, as some collectors do for tweets with none.
func marksBox(point geo.Point, box geo.Box) bool {
	marks := []geo.Point{box.Centre(), {Lat: box.South, Lon: box.West}, {Lat: box.South, Lon: box.East}, {Lat: box.North, Lon: box.West}, {Lat: box.North, Lon: box.East}}
	return box.Valid() && slices.ContainsFunc(marks, func(mark geo.Point) bool { return geo.Km(mark, point) < 0.02 })
}

// venueName returns the name that a tweet is tagged with, or "" if it has none or it was cut short.
func venueName(tweet *table.Tweet) string {
	venue := text.FindVenue(tweet.Text)
	if rest := tweet.Text[venue.End:]; strings.HasPrefix(rest, "…") || strings.HasPrefix(rest, "...") {
		return ""
	}
	return tweet.Text[venue.Start:venue.End]
}

func commonest(counts map[string]int) (name string, count int) {
	for other, n := range counts {
		if n > count || n == count && other < name {
			name, count = other, n
		}
	}
	return strings.Clone(name), count
}
