package table

import (
	"math"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/geo"
)

// The columns that code outside this package names.
const (
	TweetID   = "tweet_id"
	CreatedAt = "created_at"
	UserID    = "user_id"
	Text      = "text"
	Lat       = "lat"
	Lon       = "lon"
	Geometry  = "geometry"
	IsRetweet = "is_retweet"

	RetweetedID     = "retweeted_id"
	RetweetedUserID = "retweeted_user_id"
)

// TweetSchema is the schema of the tweets table.
var TweetSchema = TweetRecord(nil).Schema()

// TweetRecord copies tweets into a record of the tweets table.
func TweetRecord(tweets []Tweet) arrow.RecordBatch {
	n := len(tweets)
	lat, lon, geometry := PointColumns(n, func(i int) geo.Point { return tweets[i].Point })
	edge := func(name string, value func(*geo.Box) float64) Column {
		return fixedColumn(name, arrow.PrimitiveTypes.Float64, n, func(i int) (float64, bool) {
			box := &tweets[i].Place.Box
			return value(box), box.Valid()
		})
	}
	return NewRecord(
		StringColumn(TweetID, n, func(i int) string { return tweets[i].ID }),
		TimeColumn(CreatedAt, n, func(i int) time.Time { return tweets[i].CreatedAt }),
		StringColumn(UserID, n, func(i int) string { return tweets[i].UserID }),
		StringColumn(Text, n, func(i int) string { return tweets[i].Text }),
		lat, lon,
		StringColumn("place_name", n, func(i int) string { return tweets[i].Place.Name }),
		StringColumn("place_type", n, func(i int) string { return tweets[i].Place.Type }),
		edge("place_west", func(b *geo.Box) float64 { return b.West }),
		edge("place_south", func(b *geo.Box) float64 { return b.South }),
		edge("place_east", func(b *geo.Box) float64 { return b.East }),
		edge("place_north", func(b *geo.Box) float64 { return b.North }),
		StringColumn("language", n, func(i int) string { return tweets[i].Language }),
		StringColumn("app", n, func(i int) string { return tweets[i].App }),
		ListColumn("hashtags", n, func(i int) []string { return tweets[i].Hashtags }),
		ListColumn("mentions", n, func(i int) []string { return tweets[i].Mentions }),
		BoolColumn(IsRetweet, n, func(i int) bool { return tweets[i].Retweet }),
		StringColumn(RetweetedID, n, func(i int) string { return tweets[i].Original.ID }),
		StringColumn(RetweetedUserID, n, func(i int) string { return tweets[i].Original.UserID }),
		geometry,
	)
}

// Tweets reads a record that has at least the text column. The strings share the record's memory,
// so clone those of a few tweets that are kept from many batches.
// Of a located record it gives only the tweets' own points: an inferred one must never pass for the truth.
func Tweets(record arrow.RecordBatch) ([]Tweet, error) {
	r := NewReader(record, Text)
	tweet, source := r.tweets(), r.Strings(LocationSource)
	return rowsOf(r, func(i int) Tweet {
		t := tweet(i)
		if source(i) == SourceInferred {
			t.Point = geo.Point{}
		}
		return t
	})
}

func (r *Reader) tweets() func(int) Tweet {
	id, createdAt, userID, text := r.Strings(TweetID), r.Times(CreatedAt), r.Strings(UserID), r.Strings(Text)
	point, placeName, placeType := r.Points(), r.Strings("place_name"), r.Strings("place_type")
	west, south, east, north := r.Floats("place_west"), r.Floats("place_south"), r.Floats("place_east"), r.Floats("place_north")
	language, app := r.Strings("language"), r.Strings("app")
	hashtags, mentions, retweet := r.Lists("hashtags"), r.Lists("mentions"), r.Bools(IsRetweet)
	originalID, originalUser := r.Strings(RetweetedID), r.Strings(RetweetedUserID)
	return func(i int) Tweet {
		place := Place{Name: placeName(i), Type: placeType(i)}
		if !math.IsNaN(west(i)) {
			if box := (geo.Box{West: west(i), South: south(i), East: east(i), North: north(i)}); box.Valid() {
				place.Box = box
			}
		}
		return Tweet{
			ID: id(i), CreatedAt: createdAt(i), UserID: userID(i), Text: text(i), Point: point(i), Place: place,
			Language: language(i), App: app(i), Hashtags: hashtags(i), Mentions: mentions(i), Retweet: retweet(i),
			Original: Original{originalID(i), originalUser(i)},
		}
	}
}

func rowsOf[T any](r *Reader, row func(i int) T) ([]T, error) {
	if r.err != nil {
		return nil, r.err
	}
	rows := make([]T, r.record.NumRows())
	for i := range rows {
		rows[i] = row(i)
	}
	return rows, nil
}
