// Package table defines the tables: their rows as Go structs and their schemas as Arrow.
//
// In a struct, a field's zero value means "unknown" and is stored as null.
package table

import (
	"time"

	"github.com/tweetloc/tweetloc/data/geo"
)

// Tweet is a row of the tweets table. Only Text is needed to locate or classify it.
type Tweet struct {
	ID        string
	CreatedAt time.Time
	UserID    string
	Text      string    // whole, with entities unescaped
	Point     geo.Point // the tweet's own point, never one taken from its place
	Place     Place
	Language  string
	App       string
	Hashtags  []string // without "#"
	Mentions  []string // screen names, without "@"
	Retweet   bool     // by the dump's own fields, not by the text
	Original  Original // of a retweet, as far as the dump names it
}

// Original names the tweet that a retweet passes on, so that deleting it can delete the retweet too.
type Original struct {
	ID     string
	UserID string
}

// Place is the named area that an author attached to a tweet.
type Place struct {
	Name string
	Type string // poi, neighborhood, city, admin or country
	Box  geo.Box
}

// Crash is a row of the crashes table.
type Crash struct {
	ID         string
	OccurredAt time.Time // zero when the report gives no time of day
	LocalDate  time.Time // the calendar day at the scene, as midnight UTC
	Point      geo.Point
	Street     string
	Severity   string
	Source     string
	Other      []Attribute // the source's other columns
}

// Attribute is one named value of a crash report.
type Attribute struct{ Name, Value string }

// Labelled is a row of a labels file.
type Labelled struct{ Text, Label string }
