package tweets

import (
	"cmp"
	"strings"

	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/jsonscan"
	"github.com/tweetloc/tweetloc/etl/tabular"
)

// includes is what a wrapper holds beside its tweets: the expansions of a v2 page, or a GeoJSON feature's geometry.
type includes struct {
	page, geometry jsonscan.Value
	byID           map[[2]string]jsonscan.Value
}

// find returns the element with an id from the page's list of that name.
func (in *includes) find(list, id string) jsonscan.Value {
	if in == nil || id == "" {
		return jsonscan.Value{}
	}
	if in.byID == nil {
		in.byID = map[[2]string]jsonscan.Value{}
		for _, name := range []string{"tweets", "places"} {
			for item := range in.page.Get(name).Items() {
				in.byID[[2]string{name, item.Get("id").Text()}] = item
			}
		}
	}
	return in.byID[[2]string{list, id}]
}

// tweet makes a tweet of a record.
func (d *decoder) tweet(f *fields, included *includes) error {
	d.draft = draft{hashtags: d.draft.hashtags[:0], mentions: d.draft.mentions[:0]}
	v := &d.draft.values
	for role, value := range f[:roleCount] {
		if value != (jsonscan.Value{}) && role != text && role != app {
			v[role] = tabular.Value(value.Text())
		}
	}
	v[app] = d.appName(f[app])
	if len(v[retweet]) < 8 && intake.IsDigits(v[retweet]) && v[retweet] != "1" && f[retweet].RawKey() == "retweet" {
		v[retweet] = "" // a count
	}
	if v[id] != "" && f[id].RawKey() == "_id" && f[id].Get("$oid").Exists() {
		v[id] = "" // the database's, which another export of the same tweet would not share
	}
	d.clockColumn = f[clock].Exists() && f[clock] != f[created]
	d.utcColumn = v[created] != "" && (f[created].RawKey() == "created_at" || isUTCName(f[created].RawKey()))
	if v[text] = f[text].Text(); d.chosen[text] != nil {
		f[extended] = jsonscan.Value{}
	}
	d.draft.flatten(f, included)
	return d.add(&d.draft, d.batch)
}

// flatten takes what the nested parts of a record say.
func (d *draft) flatten(f *fields, included *includes) {
	v, lists := &d.values, f[entityLists]
	if f[user].Kind() == jsonscan.Object && !intake.IsDigits(v[user]) {
		v[user] = f[user].First("id_str", "id", "screen_name", "username").Text()
	}
	if whole := ownText(f[extended]); whole != "" {
		v[text], lists = whole, f[extended].First("entities", "twitter_entities")
	}
	if d.listed = lists.Kind() == jsonscan.Object; d.listed {
		for tag := range lists.Get("hashtags").Items() {
			d.hashtags = append(d.hashtags, tag.First("text", "tag").Text())
		}
		for mention := range lists.First("user_mentions", "mentions").Items() {
			d.mentions = append(d.mentions, mention.First("screen_name", "username").Text())
		}
	}
	if nested := originalOf(f, included); nested.Kind() == jsonscan.Object {
		v[retweet], v[original] = "true", cmp.Or(ownText(nested.First("extended_tweet", "long_object", "note_tweet")), ownText(nested))
		v[originalID] = nested.First("id_str", "id").Text()
		v[originalUser] = cmp.Or(nested.First("user", "actor").First("id_str", "id"), nested.Get("author_id")).Text()
	}
	d.locate(f, included)
}

// appName remembers what it has decoded, since a few apps post nearly all tweets and their links are full of escapes.
func (d *decoder) appName(source jsonscan.Value) string {
	const mostApps, longestLink = 1024, 300
	if source.Kind() == jsonscan.Object {
		return source.Get("displayName").Text()
	}
	name, known := d.apps[source.Raw()]
	if !known {
		if name = appName(tabular.Value(source.Text())); len(d.apps) < mostApps && len(source.Raw()) < longestLink {
			d.apps[strings.Clone(source.Raw())] = strings.Clone(name)
		}
	}
	return name
}

func ownText(v jsonscan.Value) string {
	return v.First("full_text", "text", "body", "rawContent", "content").Text()
}

// originalOf returns the tweet that a retweet passes on, or at least the reference to it.
func originalOf(f *fields, included *includes) jsonscan.Value {
	if f[verb].Text() == "share" {
		return f[activityObject]
	}
	for reference := range f[references].Items() {
		if reference.Get("type").Text() == "retweeted" {
			return cmp.Or(included.find("tweets", reference.Get("id").Text()), reference)
		}
	}
	if text := f[retweet].Text(); text == "{}" || intake.IsDigits(text) { // nothing, or an id, perhaps in MongoDB's wrapper
		return jsonscan.Value{}
	}
	return f[retweet]
}

// locate finds the point and the place. In v1.1 and GNIP, "geo" is a point with the latitude
// first. In v2 it holds a GeoJSON point, and the place or its id.
func (d *draft) locate(f *fields, included *includes) {
	v, where, geo := &d.values, f[place], f[latLon]
	if geo.Kind() == jsonscan.Object {
		if inner := geo.Get("coordinates"); inner.Kind() == jsonscan.Object {
			v[point], v[latLon] = inner.Text(), ""
		} else if geo.Get("place_id").Exists() {
			v[latLon] = ""
		}
		if geo.Get("place_id").Exists() {
			where = cmp.Or(included.find("places", geo.Get("place_id").Text()), geo)
		}
	}
	if f[verb].Exists() && f[activityPlace].Kind() == jsonscan.Object {
		where = f[activityPlace]
	}
	if included != nil && v[point] == "" {
		v[point] = included.geometry.Text()
	}
	if where.Kind() != jsonscan.Object {
		return
	}
	// Only snscrape and its heirs write a place in camel case.
	d.untrusted = d.untrusted || where.Get("fullName").Exists() || strings.Contains(where.Get("_type").Text(), "snscrape")
	v[place] = where.First("full_name", "fullName", "displayName", "name").Text()
	if v[placeType] = where.First("place_type", "twitter_place_type", "type").Text(); v[placeType] == "Point" { // twint's place is a geometry
		v[placeType] = ""
	}
	v[placeBox] = where.First("bounding_box", "geo").First("coordinates", "bbox").Text()
}
