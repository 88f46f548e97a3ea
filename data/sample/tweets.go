package sample

import (
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
)

// Kind says what made a tweet.
type Kind string

// The kinds of tweet.
const (
	Chatter   Kind = "chatter"    // from anywhere, with no hint of where
	Home      Kind = "home"       // from the author's home
	Work      Kind = "work"       // from the author's workplace
	Visit     Kind = "visit"      // from a venue, often a regular's
	Street    Kind = "street"     // from a junction
	LookAlike Kind = "look-alike" // uses the words of a crash for something else
	Bot       Kind = "bot"        // from a fixed point, in a fixed form
	CrossPost Kind = "town"       // carries the town's centre in place of its own point
	Retweet   Kind = "retweet"    // repeats an earlier tweet from somewhere else
	Witness   Kind = "crash"      // about a crash, from its scene
)

// Tweet is a row of the tweets table with what a real dump never tells.
type Tweet struct {
	table.Tweet
	Truth   geo.Point // where it was posted, whether or not it has a point
	Kind    Kind
	CrashID string // of a Witness; empty if the police have no report
}

const (
	firstID = 1_700_000_000_000_000_000
	idsADay = 1_000_000_000_000
)

// Tweets yields all the tweets in order of time.
func (c *City) Tweets() iter.Seq[Tweet] {
	return func(yield func(Tweet) bool) {
		for day := range c.Days {
			for tweet := range c.Day(day) {
				if !yield(tweet) {
					return
				}
			}
		}
	}
}

// Rows returns all the tweets as ingest would store them, in order of time.
func (c *City) Rows() []table.Tweet {
	rows := make([]table.Tweet, 0, c.Settings.Tweets)
	for tweet := range c.Tweets() {
		rows = append(rows, tweet.Tweet)
	}
	return rows
}

// Day yields the tweets of one UTC day, counted from 0, in order of time. Days past the last are generated alike.
func (c *City) Day(day int) iter.Seq[Tweet] {
	return func(yield func(Tweet) bool) {
		d := c.dice(tweetStream, day)
		_, sightings := c.incidents(day)
		total := c.tweetsOn(day)
		ordinary := total - len(sightings)
		var original Tweet
		for n, drawn := 0, 0; n < total; n++ {
			at := dayStart(day).Add(timeOfDay(float64(drawn) / float64(max(ordinary, 1))))
			var t Tweet
			if len(sightings) > 0 && (drawn == ordinary || !sightings[0].at.After(at)) {
				t, sightings = c.witness(d, sightings[0]), sightings[1:]
			} else {
				t = c.ordinary(d, original)
				t.CreatedAt = at
				drawn++
			}
			t.ID, t.Language = strconv.Itoa(firstID+day*idsADay+n), "en"
			t.Hashtags, t.Mentions = marked(t.Text, '#'), marked(t.Text, '@')
			if t.Kind == Witness || t.Kind == Visit {
				original = t
			}
			if !yield(t) {
				return
			}
		}
	}
}

func (c *City) tweetsOn(day int) int {
	return (day+1)*c.Settings.Tweets/c.Days - day*c.Settings.Tweets/c.Days
}

func dayStart(day int) time.Time { return Start.AddDate(0, 0, day) }

// timeOfDay maps [0, 1) to a UTC day, rising, with few tweets in the city's small hours.
func timeOfDay(u float64) time.Duration {
	const quietest, depth = 0.3, 0.11
	warped := u + depth*(math.Sin(2*math.Pi*(u-quietest))+math.Sin(2*math.Pi*quietest))
	return time.Duration(warped * 24 * float64(time.Hour)).Truncate(time.Second)
}

// scene is what a tweet's text can draw on.
type scene struct {
	dice
	author   *person
	geotags  bool
	venue    *venue
	junction *junction
	area     string
}

func (c *City) scene(d dice) scene {
	s := scene{dice: d, geotags: d.chance(c.geotaggerTweets), junction: &c.junctions[d.skewed(len(c.junctions))]}
	people := c.others
	if s.geotags {
		people = c.geotaggers
	}
	s.author = &people[d.skewed(len(people))]
	s.venue = &c.venues[d.skewed(len(c.venues))]
	if d.chance(0.6) {
		s.venue = &c.venues[s.author.haunts[d.skewed(len(s.author.haunts))]]
	}
	return s
}

func (s *scene) fact(slot string) string {
	switch slot {
	case "pet":
		return s.author.pet
	case "area":
		return s.area
	case "venue":
		return s.venue.name
	case "tag":
		return s.venue.tag
	case "thing":
		return s.pick(s.venue.trade.things)
	case "road":
		return s.junction.street
	case "avenue":
		return s.junction.avenue
	case "number":
		return strconv.Itoa(40 + s.IntN(50))
	}
	return s.link()
}

func (c *City) ordinary(d dice, original Tweet) Tweet {
	s, kind := c.scene(d), Chatter
	for i, u := 0, d.Float64(); u >= 0; i++ {
		kind, u = c.mix[i].kind, u-c.mix[i].share
	}
	switch {
	case kind == Bot:
		return c.bot(s)
	case kind == Retweet && original.Text != "":
		text := "RT @" + screenName(original.UserID) + ": " + original.Text
		return Tweet{UserID: s.author.id, Text: text, App: s.author.app, Retweet: true, Truth: s.author.home, Kind: kind}
	case kind == Retweet:
		kind = Chatter
	case kind == CrossPost:
		s.author = &c.geotaggers[d.IntN(len(c.geotaggers))]
	}
	template, truth := string(kind), d.near(s.author.home, 3)
	switch kind {
	case Home:
		truth = d.near(s.author.home, 0.03)
	case Work:
		truth = d.near(s.author.work, 0.05)
	case Street:
		truth = d.near(s.junction.point, 0.1)
	case Visit:
		if d.chance(0.25) {
			template = "check-in"
		}
		if template != string(Visit) || d.chance(0.9) { // the others only talk about the venue
			truth = d.near(s.venue.point, 0.06)
		}
	}
	t := c.post(s, kind, template, truth)
	switch {
	case kind == CrossPost:
		t.Point, t.Place, t.App = Centre, townPlace(), "Instagram"
	case template == "check-in":
		t.App = "Foursquare"
	}
	return t
}

func (c *City) witness(d dice, seen sighting) Tweet {
	s := c.scene(d)
	s.junction = seen.junction
	t := c.post(s, Witness, string(Witness), d.near(seen.junction.point, 0.1))
	t.CreatedAt, t.CrashID = seen.at, seen.crashID
	return t
}

func (c *City) bot(s scene) Tweet {
	n := s.IntN(len(c.areas))
	template, point := "{weather}", c.areas[n].centre
	if n%3 == 0 {
		template = "{advert}"
	}
	s.area = c.areas[n].name
	return Tweet{UserID: strconv.Itoa(900 + n), Text: s.say(template, s.fact), App: "Lakeport Feeds", Point: point, Truth: point, Kind: Bot}
}

func (c *City) post(s scene, kind Kind, template string, truth geo.Point) Tweet {
	nearest := slices.MinFunc(c.areas, func(a, b area) int {
		return int(math.Copysign(1, squareDegrees(a.centre, truth)-squareDegrees(b.centre, truth)))
	})
	s.area = nearest.name
	t := Tweet{UserID: s.author.id, Text: s.say("{"+template+"}", s.fact), App: s.author.app, Truth: truth, Kind: kind}
	if s.geotags && s.chance(geotagRate) {
		t.Point = truth
	}
	if t.Point.Valid() || s.author.tagsPlace {
		t.Place = townPlace()
		if box := boxAround(nearest.centre, 2); box.Contains(truth) && s.chance(0.2) {
			t.Place = table.Place{Name: nearest.name + ", Lakeport", Type: "neighborhood", Box: box}
		}
		if box := boxAround(s.venue.point, 0.2); kind == Visit && box.Contains(truth) && s.chance(0.1) {
			t.Place = table.Place{Name: s.venue.name, Type: "poi", Box: box}
		}
	}
	return t
}

func squareDegrees(a, b geo.Point) float64 {
	return (a.Lat-b.Lat)*(a.Lat-b.Lat) + (a.Lon-b.Lon)*(a.Lon-b.Lon)
}

func townPlace() table.Place {
	return table.Place{Name: "Lakeport, IL", Type: "city", Box: boxAround(Centre, 2.5*halfWidthKm)}
}

func screenName(userID string) string { return "user" + userID }

// marked returns the words of a text that start with a mark, without it.
func marked(text string, mark byte) (words []string) {
	for word := range strings.FieldsSeq(text) {
		if len(word) > 1 && word[0] == mark {
			words = append(words, strings.TrimSuffix(word[1:], ":"))
		}
	}
	return words
}
