package table

import (
	"math"
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/geo"
)

// The columns that locating and classifying add.
const (
	LocationSource   = "location_source"
	Confidence       = "confidence"
	Cell             = "cell"
	ModelID          = "model_id"
	Label            = "label"
	LabelProbability = "label_probability"
	ClassifierID     = "classifier_id"
)

// The values of location_source.
const (
	SourceGPS      = "gps"
	SourceInferred = "inferred"
)

// Location is what the located table says of where a tweet was posted.
type Location struct {
	Point      geo.Point
	Source     string
	Confidence float64 // NaN is stored as null
	Cell       string
}

// WithLocations turns a record of tweets into one of the located table: it loses the ids of users, and gets the given points in place of its own.
func WithLocations(tweets arrow.RecordBatch, modelID string, location func(i int) Location) arrow.RecordBatch {
	n := int(tweets.NumRows())
	lat, lon, geometry := PointColumns(n, func(i int) geo.Point { return location(i).Point })
	return With(Without(tweets, UserID, RetweetedUserID), lat, lon, geometry,
		StringColumn(LocationSource, n, func(i int) string { return location(i).Source }),
		FloatColumn(Confidence, n, func(i int) float64 { return location(i).Confidence }),
		StringColumn(Cell, n, func(i int) string { return location(i).Cell }),
		StringColumn(ModelID, n, func(int) string { return modelID }),
	)
}

// WithLabels turns a record of tweets into one of the classified table. A label of "" and a probability of NaN are null.
func WithLabels(tweets arrow.RecordBatch, modelID string, label func(i int) (name string, probability float64)) arrow.RecordBatch {
	n := int(tweets.NumRows())
	return With(tweets,
		StringColumn(Label, n, func(i int) string { name, _ := label(i); return name }),
		FloatColumn(LabelProbability, n, func(i int) float64 { _, probability := label(i); return probability }),
		StringColumn(ClassifierID, n, func(int) string { return modelID }),
	)
}

// Located is a row of the located or classified table. Its Point is its own or inferred, as Source says.
type Located struct {
	Tweet
	Source      string
	Confidence  float64 // NaN when null
	Label       string
	Probability float64 // NaN when null
}

// LocatedRows reads a record of the located, classified or tweets table, or some of its columns.
// A point with no source is the tweet's own.
func LocatedRows(record arrow.RecordBatch) ([]Located, error) {
	r := NewReader(record)
	tweet, source, confidence := r.tweets(), r.Strings(LocationSource), r.Floats(Confidence)
	label, probability := r.Strings(Label), r.Floats(LabelProbability)
	return rowsOf(r, func(i int) Located {
		row := Located{tweet(i), source(i), confidence(i), label(i), probability(i)}
		if row.Source == "" && row.Point.Valid() {
			row.Source = SourceGPS
		}
		return row
	})
}

// Link is a row of the links table: a tweet that is near a crash in space and time.
type Link struct {
	TweetID        string
	CrashID        string
	CreatedAt      time.Time // the tweet's
	DistanceKm     float64
	Delay          time.Duration // from the crash to the tweet; negative when the tweet came first
	LocationSource string
	Confidence     float64 // NaN is stored as null
}

// LinkRecord copies links into a record of the links table.
func LinkRecord(links []Link) arrow.RecordBatch {
	n := len(links)
	return NewRecord(
		StringColumn(TweetID, n, func(i int) string { return links[i].TweetID }),
		StringColumn(CrashID, n, func(i int) string { return links[i].CrashID }),
		TimeColumn(CreatedAt, n, func(i int) time.Time { return links[i].CreatedAt }),
		FloatColumn("distance_km", n, func(i int) float64 { return links[i].DistanceKm }),
		FloatColumn("delay_minutes", n, func(i int) float64 { return links[i].Delay.Minutes() }),
		StringColumn(LocationSource, n, func(i int) string { return links[i].LocationSource }),
		FloatColumn(Confidence, n, func(i int) float64 { return links[i].Confidence }),
	)
}

// Links reads a record of the links table.
func Links(record arrow.RecordBatch) ([]Link, error) {
	r := NewReader(record, TweetID, CrashID, "distance_km", "delay_minutes")
	tweetID, crashID, createdAt := r.Strings(TweetID), r.Strings(CrashID), r.Times(CreatedAt)
	distance, delay := r.Floats("distance_km"), r.Floats("delay_minutes")
	source, confidence := r.Strings(LocationSource), r.Floats(Confidence)
	return rowsOf(r, func(i int) Link {
		return Link{tweetID(i), crashID(i), createdAt(i), distance(i), time.Duration(math.Round(delay(i) * float64(time.Minute))), source(i), confidence(i)}
	})
}
