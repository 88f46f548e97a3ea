package merge

import (
	"cmp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
)

// Tweets is the kind of the tweets table.
var Tweets = &Kind[table.Tweet]{
	name: dataset.Tweets, idColumn: table.TweetID, record: table.TweetRecord, rows: table.Tweets,
	encode: encodeTweet, decode: decodeTweet, same: sameTweet, combine: fillTweet,

	id:       func(t *table.Tweet) *string { return &t.ID },
	position: func(t *table.Tweet) (time.Time, geo.Point) { return t.CreatedAt, t.Point },
	identity: func(t *table.Tweet) []string { return []string{t.UserID, strconv.FormatInt(t.CreatedAt.Unix(), 10)} },
	names:    tweetNames,
	scrub:    func(t *table.Tweet) { t.Point, t.Place = geo.Point{}, table.Place{} },
}

func encodeTweet(e *encoder, t *table.Tweet) {
	e.strings(t.ID, t.UserID, t.Original.ID, t.Original.UserID, t.Text, t.Place.Name, t.Place.Type, t.Language, t.App)
	e.time(t.CreatedAt)
	e.point(t.Point)
	e.point(geo.Point{Lat: t.Place.Box.South, Lon: t.Place.Box.West})
	e.point(geo.Point{Lat: t.Place.Box.North, Lon: t.Place.Box.East})
	e.list(t.Hashtags)
	e.list(t.Mentions)
	e.flag(t.Retweet)
}

// tweetNames decodes only the start of a tweet.
func tweetNames(body string) names {
	d := decoder{data: body}
	return names{d.string(), d.string(), table.Original{ID: d.string(), UserID: d.string()}}
}

func decodeTweet(d *decoder, t *table.Tweet) {
	t.ID, t.UserID, t.Original.ID, t.Original.UserID = d.string(), d.string(), d.string(), d.string()
	t.Text, t.Place.Name, t.Place.Type, t.Language, t.App = d.string(), d.string(), d.string(), d.string(), d.string()
	t.CreatedAt, t.Point = d.time(), d.point()
	low, high := d.point(), d.point()
	t.Place.Box = geo.Box{West: low.Lon, South: low.Lat, East: high.Lon, North: high.Lat}
	t.Hashtags, t.Mentions, t.Retweet = d.list(), d.list(), d.flag()
}

// sameTweet compares what both copies know. A screen name cannot be compared with a numeric user id.
func sameTweet(a, b *table.Tweet) bool {
	if a.UserID != "" && b.UserID != "" && intake.IsDigits(a.UserID) == intake.IsDigits(b.UserID) && !strings.EqualFold(a.UserID, b.UserID) {
		return false
	}
	dated := !a.CreatedAt.IsZero() && !b.CreatedAt.IsZero()
	if dated && a.CreatedAt.Unix() != b.CreatedAt.Unix() {
		return false
	}
	// A spreadsheet keeps 15 digits of a number, and files number their rows: such ids alone prove nothing.
	const keptDigits = 15
	id := unmarked(b.ID)
	proves := len(id) > keptDigits && strings.Trim(id[keptDigits:], "0") != ""
	return proves || dated && len(id) <= keptDigits || sameStart(a.Text, b.Text)
}

// sameStart reports whether one text may be the other cut short.
func sameStart(a, b string) bool {
	const enough = 80
	shared := min(len(a), len(b), enough)
	return a[:shared] == b[:shared] && (shared == enough || shared == 0 || len(a) == len(b))
}

// fillTweet keeps the fuller of each field, since dumps differ in what they hold.
func fillTweet(held, arrived *table.Tweet) {
	if cutShort(held.Text) && !cutShort(arrived.Text) || cutShort(held.Text) == cutShort(arrived.Text) && len(arrived.Text) > len(held.Text) {
		held.Text, held.Hashtags, held.Mentions = arrived.Text, arrived.Hashtags, arrived.Mentions
	}
	if held.UserID == "" || !intake.IsDigits(held.UserID) && intake.IsDigits(arrived.UserID) {
		held.UserID = arrived.UserID
	}
	if held.CreatedAt.IsZero() {
		held.CreatedAt = arrived.CreatedAt
	}
	held.Point = cmp.Or(held.Point, arrived.Point)
	held.Place = table.Place{
		Name: cmp.Or(held.Place.Name, arrived.Place.Name),
		Type: cmp.Or(held.Place.Type, arrived.Place.Type),
		Box:  cmp.Or(held.Place.Box, arrived.Place.Box),
	}
	held.Language, held.App = cmp.Or(held.Language, arrived.Language), cmp.Or(held.App, arrived.App)
	held.Retweet = held.Retweet || arrived.Retweet
	held.Original = table.Original{ID: cmp.Or(held.Original.ID, arrived.Original.ID), UserID: cmp.Or(held.Original.UserID, arrived.Original.UserID)}
}

// cutShort reports whether a text is empty, or ends as the API ends one that it cuts to 140 characters.
func cutShort(text string) bool {
	const most, link = 140, " https://t.co/"
	body := text
	if at := strings.LastIndex(text, "…"+link); at >= 0 && !strings.Contains(text[at+len("…"+link):], " ") {
		body = text[:at+len("…")]
	}
	return text == "" || strings.HasSuffix(body, "…") && utf8.RuneCountInString(text) <= most
}
