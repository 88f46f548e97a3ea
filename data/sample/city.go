// Package sample generates a synthetic city, Lakeport: its tweets, its crash reports and labelled texts.
// Nothing in it is real, and accuracy measured on it says nothing about real tweets.
//
// The same settings give the same city. Each day is generated on its own, as a stream, so a city can be of any size.
package sample

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
)

// Timezone is the zone of the city's clocks.
const Timezone = "America/Chicago"

const (
	defaultTweets = 20_000
	defaultDays   = 14

	halfWidthKm    = 9.0
	neighbourhoods = 12
	geotaggerShare = 0.2 // of authors; the rest never give a point
)

var (
	// Centre is the town's own point, which cross-posting apps give to tweets from anywhere in it.
	Centre = geo.Point{Lat: 41.88, Lon: -87.75}
	// Start is midnight UTC of day 0.
	Start = time.Date(2024, time.May, 6, 0, 0, 0, 0, time.UTC)
)

// Settings size a city. The zero value gives the defaults.
type Settings struct {
	Seed   uint64 `json:"seed" placeholder:"N" help:"Seed of the synthetic city."`
	Tweets int    `json:"tweets" help:"Number of tweets (default: 20000)." placeholder:"N"`
	Days   int    `json:"days" help:"Number of days (default: 14)." placeholder:"N"`
	// Geotagged is at most MostGeotagged.
	Geotagged float64 `json:"geotagged" help:"Share of the tweets that have a point (default: about 0.27)." placeholder:"SHARE"`
}

// City is a generated city. It is safe for many goroutines.
type City struct {
	Settings
	blend
	areas      []area
	venues     []venue
	junctions  []junction
	geotaggers []person
	others     []person
}

type area struct {
	name   string
	centre geo.Point
}

type venue struct {
	name, tag string
	trade     *trade
	point     geo.Point
}

type junction struct {
	street, avenue string
	point          geo.Point
}

type person struct {
	id         string
	home, work geo.Point
	haunts     [3]int // venues
	pet        string // a word that recurs in their tweets from home
	app        string
	tagsPlace  bool
}

// New lays out a city.
func New(settings Settings) *City {
	settings.Tweets, settings.Days = cmp.Or(settings.Tweets, defaultTweets), cmp.Or(settings.Days, defaultDays)
	c := &City{Settings: settings, blend: blendFor(settings.Geotagged)}
	d := c.dice(layoutStream, 0)
	for range neighbourhoods {
		c.areas = append(c.areas, area{d.name() + d.pick(areaEndings), d.anywhere()})
	}
	for range min(max(settings.Tweets/150, 20), 5000) {
		t := &trades[d.IntN(len(trades))]
		name := d.name()
		c.venues = append(c.venues, venue{name + " " + t.noun, name + t.noun, t, d.near(c.areas[d.skewed(neighbourhoods)].centre, 1.2)})
	}
	c.layStreets(d, min(max(settings.Tweets/4000, 3), 30))
	people := min(max(settings.Tweets/25, 20), 200_000)
	for i := range people {
		p := person{
			id: strconv.Itoa(100_000 + i), pet: d.name(), app: d.pick(apps), tagsPlace: d.chance(0.25),
			home: d.near(c.areas[d.IntN(neighbourhoods)].centre, 1.5), work: d.near(c.areas[d.skewed(neighbourhoods)].centre, 0.8),
		}
		for h := range p.haunts {
			p.haunts[h] = d.skewed(len(c.venues))
		}
		if float64(i) < geotaggerShare*float64(people) {
			c.geotaggers = append(c.geotaggers, p)
		} else {
			c.others = append(c.others, p)
		}
	}
	return c
}

func (c *City) layStreets(d dice, n int) {
	avenues := make([]string, n)
	for i := range avenues {
		avenues[i] = d.name() + " Ave"
	}
	offset := func(i int) float64 { return halfWidthKm * (2*(float64(i)+0.5)/float64(n) - 1) }
	for row := range n {
		street := d.name() + " St"
		for column, avenue := range avenues {
			c.junctions = append(c.junctions, junction{street, avenue, Centre.Moved(offset(column), offset(row))})
		}
	}
}

// Each kind of thing has its own random numbers for each day, so none depends on what else was generated.
const (
	layoutStream = iota
	tweetStream
	crashStream
	labelStream
)

type dice struct{ *rand.Rand }

func (c *City) dice(stream, day int) dice {
	return dice{rand.New(rand.NewPCG(c.Seed, uint64(stream)<<32|uint64(day)))}
}

func (d dice) chance(p float64) bool { return d.Float64() < p }

func (d dice) pick(words []string) string { return words[d.IntN(len(words))] }

// skewed draws from [0, n), favouring the low numbers as popularity does.
func (d dice) skewed(n int) int {
	u := d.Float64()
	return int(u * u * float64(n))
}

func (d dice) near(p geo.Point, spreadKm float64) geo.Point {
	return p.Moved(d.NormFloat64()*spreadKm, d.NormFloat64()*spreadKm)
}

func (d dice) anywhere() geo.Point {
	return Centre.Moved(halfWidthKm*(2*d.Float64()-1), halfWidthKm*(2*d.Float64()-1))
}

func (d dice) name() string { return d.pick(nameStarts) + d.pick(nameMiddles) + d.pick(nameEnds) }

func (d dice) link() string { return fmt.Sprintf("https://t.co/%010x", d.Uint64()>>24) }

func boxAround(p geo.Point, km float64) geo.Box {
	low, high := p.Moved(-km, -km), p.Moved(km, km)
	return geo.Box{West: low.Lon, South: low.Lat, East: high.Lon, North: high.Lat}
}
