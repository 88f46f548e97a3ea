package tweets

import (
	"strings"

	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/jsonscan"
)

// lists are the keys under which search APIs and databases return many records.
var lists = []string{"statuses", "results", "tweets", "rows", "docs", "features", "items"}

// wrappers are the keys under which archives, databases and queues keep a tweet, as an object or as a string of JSON.
var wrappers = []string{"tweet", "doc", "_source", "document", "status", "value", "payload", "json", "raw", "message", "properties", "hits"}

// maxWrapping is how deep in a record a tweet is looked for.
const maxWrapping = 6

const (
	errUser    = intake.Foreign("the record is a user, not a tweet")
	errNoTweet = intake.Foreign("the record has no text: if it is a tweet, name its field with --column text=NAME")
)

// decoder reads JSON records of any of the formats, each by its own shape, since one file may mix them.
type decoder struct {
	maker
	keys    keyCache
	apps    map[string]string
	chosen  map[int][]string // the path of keys that the user gave for a role
	parsers [maxWrapping + 1]jsonscan.Parser
	draft   draft
	batch   *batch
	line    int
}

func newDecoder(options intake.Options) *decoder {
	d := &decoder{borrowed: true, zone: options.Zone, calendar: intake.Calendar{Order: options.Order}, apps: map[string]string{}, chosen: map[int][]string{}}
	for i, role := range roles {
		if name, chosen := options.Columns[role.Name]; chosen {
			d.chosen[i] = strings.Split(name, ".")
		}
	}
	return d
}

func (d *decoder) chunk(chunk *jsonscan.Chunk, b *batch) {
	d.batch = b
	for record := range chunk.Records() {
		d.line = record.Line
		// A stream with delimited=length puts each tweet's size on a line before it.
		if record.Text == "" || len(record.Text) < 8 && intake.IsDigits(record.Text) {
			b.Counts.KeepAlives++
			b.Note()
		} else if values, err := d.parsers[0].ParseRecord(strings.TrimSuffix(strings.TrimPrefix(record.Text, "\ufeff"), ",")); err != nil {
			b.SetAside(d.line, err, record.Torn)
		} else {
			d.each(values, nil, 0)
		}
	}
}

func (d *decoder) each(list jsonscan.Value, included *includes, depth int) {
	for value := range list.Items() {
		d.take(value, included, depth)
	}
}

func (d *decoder) take(v jsonscan.Value, included *includes, depth int) {
	if err := d.value(v, included, depth); err != nil {
		d.batch.SetAside(d.line, err, false)
	}
}

// value takes the tweets and notices in a value. An error sets the value aside.
func (d *decoder) value(v jsonscan.Value, included *includes, depth int) error {
	switch kind := v.Kind(); {
	case depth >= maxWrapping:
	case kind == jsonscan.Object:
		return d.object(v, included, depth)
	case kind == jsonscan.Array:
		if v.Get("") == (jsonscan.Value{}) { // it has no elements
			d.batch.Counts.Limits++
			d.batch.Note()
		}
		d.each(v, included, depth+1)
		return nil
	case kind == jsonscan.String && holdsJSON(v):
		values, err := d.parsers[depth+1].Parse(v.Text())
		d.each(values, included, depth+1)
		return err
	}
	return errNoTweet
}

func holdsJSON(v jsonscan.Value) bool { return strings.HasPrefix(v.Text(), `{"`) }

func (d *decoder) object(v jsonscan.Value, included *includes, depth int) error {
	var f fields
	d.keys.sort(v, &f)
	for role, path := range d.chosen {
		f[role] = follow(v, path)
	}
	inner, hasText := f[wrapper], f[text].Kind() == jsonscan.String
	wraps := inner.Exists() && !f[followers].Exists() && (!hasText || d.chosen[text] == nil) &&
		(inner.Kind() == jsonscan.Object || inner.Kind() == jsonscan.Array || holdsJSON(inner))
	switch {
	case !hasText && isPagePart(v):
		d.batch.Note()
		return nil
	case wraps && (!hasText || inner == f[text] || isWhole(inner) && !isWhole(v)):
		return d.value(inner, &includes{page: v.Get("includes"), geometry: v.Get("geometry")}, depth+1)
	case hasText:
		return d.tweet(&f, included)
	case d.notice(v):
		return nil
	case f[followers].Exists() || v.Get("username").Exists() && v.Get("name").Exists():
		return errUser
	}
	var err error = errNoTweet
	for member := range v.Items() { // a wrapper with a name of its own, or tweets under their ids
		if isWhole(member) && member.Get("user").Exists() {
			d.take(member, included, depth+1)
			err = nil
		}
	}
	return err
}

// isPagePart reports whether v is the includes or the meta of a v2 page, which searchtweets writes as lines of their own.
func isPagePart(v jsonscan.Value) bool {
	for user := range v.Get("users").Items() {
		return user.Get("username").Exists() && !v.Get("data").Exists()
	}
	return v.Get("newest_id").Exists() && v.Get("result_count").Exists() && !v.Get("data").Exists()
}

// isWhole reports whether v is a tweet as the v1.1 API gave it.
func isWhole(v jsonscan.Value) bool {
	return v.Get("id_str").Exists() && v.Get("created_at").Exists() && v.First("text", "full_text").Exists()
}

// follow finds a member by its keys from the outside in, or by one key that has dots in it.
func follow(v jsonscan.Value, path []string) jsonscan.Value {
	for member := range v.Items() {
		if key := member.Key(); key == strings.Join(path, ".") {
			return member
		} else if key == path[0] && len(path) > 1 {
			return follow(member, path[1:])
		}
	}
	return jsonscan.Value{}
}
