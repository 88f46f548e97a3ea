package tweets

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
)

// maxFieldBytes is ten times the longest post. It keeps a field that has swallowed others from every later stage.
const maxFieldBytes = 1 << 20

var (
	errEmpty = errors.New("the text is empty, and so is the id or the time")
	errLong  = fmt.Errorf("the text or another field is longer than the limit of %d MiB", maxFieldBytes>>20)
)

// draft is a tweet as the texts of its fields, which is what all formats are brought to.
type draft struct {
	values             [roleCount]string
	hashtags, mentions []string // as the dump lists them, if listed
	listed             bool
	untrusted          bool // a point beside a place may be a corner of its box
	placeUnknown       bool // the table does not say whether there is a place
	boxByAxis          bool // the box is four longitudes, then four latitudes
}

// maker makes tweets of drafts.
type maker struct {
	zone        *time.Location
	calendar    intake.Calendar
	clockColumn bool
	utcColumn   bool
	unescaped   bool

	borrowed bool // the drafts' memory is reused
	found    []string
}

func (m *maker) add(d *draft, b *batch) error {
	v := &d.values
	t := table.Tweet{ID: exactID(v[id]), UserID: exactID(v[user]), Text: v[text], Language: v[language], App: v[app]}
	if (t.ID == "" || v[created] == "") && strings.TrimSpace(t.Text) == "" {
		return errEmpty
	}
	if t.Retweet = isRetweet(cmp.Or(v[retweet], v[originalID])); t.Retweet {
		t.Original = table.Original{ID: exactID(v[originalID]), UserID: exactID(v[originalUser])}
		if v[original] != "" {
			t.Text, d.listed = wholeRetweet(t.Text, v[original]), false
		}
	}
	if !m.unescaped {
		t.Text = Unescape(t.Text)
	}
	t.Place = table.Place{Name: placeName(v[place]), Type: v[placeType], Box: d.box()}
	for _, field := range [...]*string{&t.ID, &t.UserID, &t.Text, &t.Language, &t.App, &t.Place.Name, &t.Place.Type, &t.Original.ID, &t.Original.UserID} {
		if *field == "" {
			continue
		}
		if len(*field) > maxFieldBytes {
			return errLong
		}
		if !utf8.ValidString(*field) {
			return intake.ErrEncoding
		}
		if m.borrowed {
			*field = b.Keep(*field)
		}
	}
	var err error
	if t.CreatedAt, err = m.time(v[created], v[clock], t.ID, &b.Counts); err != nil {
		return err
	}
	t.Point = d.point(&b.Counts)
	t.Hashtags, t.Mentions = m.entities(d, b, d.hashtags, hashtags, '#', t.Text), m.entities(d, b, d.mentions, mentions, '@', t.Text)
	if t.ID == "" {
		t.ID = intake.DeriveID(t.Text, t.UserID, strconv.FormatInt(t.CreatedAt.Unix(), 10), fmt.Sprintf("%.5f", t.Point))
		b.Counts.DerivedIDs++
	}
	b.Add(t)
	return nil
}

// entities returns the hashtags or mentions that the dump lists, or else those in the text.
func (m *maker) entities(d *draft, b *batch, listed []string, role int, sign byte, text string) []string {
	if column := d.values[role]; !d.listed {
		if column == "" || strings.ContainsAny(column, `{\`) {
			m.found = appendTagged(m.found[:0], text, sign)
		} else {
			m.found = appendWords(m.found[:0], column)
		}
		listed = m.found
	}
	return b.KeepList(listed)
}

// exactID also drops GNIP's prefixes, and the "x" with which rtweet keeps spreadsheets from rounding.
func exactID(id string) string {
	if intake.IsDigits(id) {
		return id
	}
	if strings.HasPrefix(id, "tag:") || strings.HasPrefix(id, "id:") || strings.HasPrefix(id, "object:") {
		return id[strings.LastIndexByte(id, ':')+1:]
	}
	if digits, found := strings.CutPrefix(id, "x"); found && len(digits) > 4 && intake.IsDigits(digits) {
		return digits
	}
	return intake.ExactID(id)
}

// isRetweet reads a flag, also in a spreadsheet's own language, a kind of tweet, or the original's id or link.
func isRetweet(value string) bool {
	switch strings.ToLower(value) {
	case "true", "t", "yes", "y", "rt", "retweet", "retweeted", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar":
		return true
	}
	return strings.ContainsAny(value, "123456789") && value[0] != '-'
}

func (d *draft) point(counts *intake.Counts) geo.Point {
	v := &d.values
	switch {
	case v[locationSource] == table.SourceInferred:
	case (v[place] != "" || d.placeUnknown) && (d.untrusted || strings.Contains(v[point], "snscrape") || strings.HasPrefix(v[point], "Coordinates(")):
	case v[lat] != "" || v[lon] != "":
		return counts.Point(v[lat], v[lon])
	case v[lonLat] != "":
		return counts.Pair(v[lonLat], intake.LonLat)
	case v[point] != "":
		return counts.Pair(v[point], intake.ByForm)
	default:
		return counts.Pair(v[latLon], intake.LatLon)
	}
	return geo.Point{}
}

func (d *draft) box() geo.Box {
	v := &d.values
	if v[placeBox] == "" && v[west] == "" {
		return geo.Box{}
	}
	var room [10]float64
	n := room[:0]
	for _, role := range [...]int{placeBox, west, south, east, north} {
		n = intake.Numbers(n, v[role])
	}
	if d.boxByAxis && len(n) == 8 {
		n[1], n[2], n[3], n[4], n[5], n[6] = n[4], n[1], n[5], n[2], n[6], n[3]
	}
	if len(n) < 2 || len(n)%2 == 1 {
		return geo.Box{}
	}
	box := geo.Box{West: n[0], South: n[1], East: n[len(n)-2], North: n[len(n)-1]}
	for i := 0; i < len(n) && len(n) != 4; i += 2 { // four numbers are the edges, and more are corners
		box = geo.Box{West: min(box.West, n[i]), South: min(box.South, n[i+1]), East: max(box.East, n[i]), North: max(box.North, n[i+1])}
	}
	if !box.Valid() {
		return geo.Box{}
	}
	return box
}

// time returns the instant of a tweet. The id may supply a missing zone or time of day, but only
// where it agrees with what is written, since an id that is not Twitter's holds no time.
func (m *maker) time(date, clock, id string, counts *intake.Counts) (time.Time, error) {
	if date == "" {
		return time.Time{}, nil
	}
	stamp, err := m.calendar.Stamp(date, clock, m.clockColumn)
	if err != nil {
		return time.Time{}, err
	}
	if !stamp.Zoned || !stamp.HasClock {
		if instant, agrees := timeFromID(id, stamp); agrees {
			return instant, nil
		}
	}
	switch {
	case !stamp.HasClock:
		counts.NoTimeOfDay++
		return time.Time{}, nil
	case !stamp.Zoned && m.zone == nil && (!m.utcColumn || stamp.Abbreviation != ""):
		return time.Time{}, intake.NeedZone(date)
	}
	instant, doubtful := stamp.In(cmp.Or(m.zone, time.UTC))
	if doubtful {
		counts.ClockChanges++
	}
	return instant.Truncate(time.Microsecond), nil
}
