package sample

import (
	"context"
	"encoding/csv"
	"encoding/json"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

const (
	fewestLabels = 2000
	tweetsALabel = 400
)

// WriteDumps writes the city as raw files: dumps/DATE.jsonl.gz for each day, crashes.csv and labels.csv.
func (c *City) WriteDumps(ctx context.Context, dir string) error {
	if err := parallel.Try(ctx, c.Days, func(_, day int) error { return c.writeDay(dir, day) }); err != nil {
		return err
	}
	if err := WriteCrashes(filepath.Join(dir, "crashes.csv"), c.Crashes()); err != nil {
		return err
	}
	return WriteLabels(filepath.Join(dir, "labels.csv"), c.Labels(max(fewestLabels, c.Settings.Tweets/tweetsALabel)))
}

// writeDay writes one day's tweets to dumps/DATE.jsonl.gz under dir.
func (c *City) writeDay(dir string, day int) error {
	return durable.ReplaceFile(filepath.Join(dir, "dumps", dayStart(day).Format(time.DateOnly)+".jsonl.gz"), func(w io.Writer) error {
		zipped := gzip.NewWriter(w)
		for tweet := range c.Day(day) {
			if err := WriteJSON(zipped, tweet.Tweet); err != nil {
				return err
			}
		}
		return zipped.Close()
	})
}

type object = map[string]any

var entities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// WriteJSON writes a tweet as one line in the form of API v1.1.
func WriteJSON(w io.Writer, t table.Tweet) error {
	wrap := func(key string, words []string) []object {
		wrapped := make([]object, len(words))
		for i, word := range words {
			wrapped[i] = object{key: word}
		}
		return wrapped
	}
	status := object{
		"id_str": t.ID, "created_at": t.CreatedAt.Format(time.RubyDate), "text": entities.Replace(t.Text), "lang": t.Language,
		"user":     object{"id_str": t.UserID, "screen_name": screenName(t.UserID)},
		"source":   `<a href="https://example.com" rel="nofollow">` + t.App + "</a>",
		"entities": object{"hashtags": wrap("text", t.Hashtags), "user_mentions": wrap("screen_name", t.Mentions)},
	}
	if t.Point.Valid() {
		status["coordinates"] = object{"type": "Point", "coordinates": [2]float64{t.Point.Lon, t.Point.Lat}}
	}
	if b := t.Place.Box; b.Valid() {
		corners := [][][2]float64{{{b.West, b.South}, {b.West, b.North}, {b.East, b.North}, {b.East, b.South}}}
		status["place"] = object{"full_name": t.Place.Name, "place_type": t.Place.Type, "bounding_box": object{"type": "Polygon", "coordinates": corners}}
	}
	if t.Retweet {
		author, text, _ := strings.Cut(strings.TrimPrefix(t.Text, "RT @"), ": ")
		status["retweeted_status"] = object{"text": entities.Replace(text), "user": object{"screen_name": author}}
	}
	return json.NewEncoder(w).Encode(status)
}

// WriteCrashes writes reports in the form of Chicago's open data portal.
func WriteCrashes(path string, crashes []table.Crash) error {
	degrees := func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
	rows := [][]string{{"CRASH_RECORD_ID", "CRASH_DATE_EST_I", "CRASH_DATE", "POSTED_SPEED_LIMIT", "STREET_NAME", "MOST_SEVERE_INJURY", "LATITUDE", "LONGITUDE"}}
	for _, c := range crashes {
		rows = append(rows, []string{c.ID, "", c.OccurredAt.In(zone).Format("01/02/2006 03:04:05 PM"), "30", c.Street, c.Severity, degrees(c.Point.Lat), degrees(c.Point.Lon)})
	}
	return writeCSV(path, rows)
}

// WriteLabels writes labelled texts as CSV.
func WriteLabels(path string, labelled []table.Labelled) error {
	rows := [][]string{{table.Text, table.Label}}
	for _, l := range labelled {
		rows = append(rows, []string{l.Text, l.Label})
	}
	return writeCSV(path, rows)
}

func writeCSV(path string, rows [][]string) error {
	return durable.ReplaceFile(path, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) })
}
