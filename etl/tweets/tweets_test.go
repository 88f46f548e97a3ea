package tweets

import (
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/intake/intaketest"
)

// show gives the fields that are known, a line for each tweet or notice.
func show(b *batch) (text string) {
	for _, t := range b.Rows {
		line := fmt.Sprintf("%s|%s|%s|%s|%v|%v|%s|%v|%v|%v", t.ID, t.CreatedAt.Format(time.DateTime), t.UserID, t.Text, t.Point, t.Place, t.App, t.Hashtags, t.Mentions, t.Retweet)
		if t.Original.ID != "" {
			line += strings.TrimSpace("|of " + t.Original.ID + " " + t.Original.UserID)
		}
		text += strings.NewReplacer("|0001-01-01 00:00:00", "", "|{0 0}", "", "|{  {0 0 0 0}}", "", "|[]", "", "|false", "").Replace(line) + "\n"
	}
	for _, notice := range b.Withdrawn {
		text += fmt.Sprintln(notice)
	}
	for strings.Contains(text, "||") {
		text = strings.ReplaceAll(text, "||", "|")
	}
	return strings.ReplaceAll(text, "|\n", "\n")
}

const (
	v1      = `{"created_at":"Mon Jul 25 12:00:00 +0000 2016","id":757546082137000001,"id_str":"757546082137000001","text":"hi","user":{"id":7,"id_str":"7"}}`
	v1Shown = "757546082137000001|2016-07-25 12:00:00|7|hi"
	// snowflake is an id of 2016-07-25 12:00:07 UTC.
	snowflake = "757545964427804672"
)

// All of these records are made up.
var formats = []struct{ name, content, want string }{
	{"v1.1 extended", `{"id":1,"text":"cut…","entities":{"hashtags":[]},"source":"<a href=\"x\">App &amp; Co<\/a>","geo":{"type":"Point","coordinates":[41,-87]},` +
		`"coordinates":{"type":"Point","coordinates":[-87,41]},"extended_tweet":{"full_text":"a &amp;lt; b &gt; #c @d","entities":{"hashtags":[{"text":"c"}],"user_mentions":[{"screen_name":"d"}]}}}`,
		"1|a &lt; b > #c @d|{41 -87}|App & Co|[c]|[d]"},
	{"v1.1 geo alone", `{"id":1,"text":"a","geo":{"type":"Point","coordinates":[41,-87]},"coordinates":null}`, "1|a|{41 -87}"},
	{"a box is no point", `{"id":1,"text":"a","coordinates":{"coordinates":[0,0]},"place":{"full_name":"Town","place_type":"city","bounding_box":{"coordinates":[[[-88,41],[-88,42],[-87,42],[-87,41]]]}}}`,
		"1|a|{Town city {-88 41 -87 42}}"},
	{"v1.1 retweet", `{"id":2,"text":"RT @a: cu…","retweeted_status":{"id":1,"user":{"id":8},"text":"cut…","coordinates":{"coordinates":[1,2]},"extended_tweet":{"full_text":"cut #not"}}}`, "2|RT @a: cut #not|[not]|[a]|true|of 1 8"},
	{"a retweet by text alone", `{"id":2,"text":"RT x","retweeted":true}`, "2|RT x"},
	{"search page", `{"statuses":[` + v1 + `],"search_metadata":{}}` + "\n" + `{"statuses":[],"search_metadata":{}}` + "\n", v1Shown},
	{"v2 page", `{"data":[{"id":"2","text":"RT @a: cu…","author_id":"7","referenced_tweets":[{"type":"retweeted","id":"1"}]},{"id":"3","text":"cu…","note_tweet":{"text":"long"},` +
		`"geo":{"place_id":"1f2","coordinates":{"type":"Point","coordinates":[-87,41]}}}],"includes":{"tweets":[{"id":"1","author_id":"8","text":"cut"}],"places":[{"id":"1f2","full_name":"Town","place_type":"city","geo":{"bbox":[-88,41,-87,42]}}]}}`,
		"2|7|RT @a: cut|[a]|true|of 1 8\n3|long|{41 -87}|{Town city {-88 41 -87 42}}"},
	{"v2 flattened", `{"id":"3","text":"a","geo":{"place_id":"1f2","full_name":"Town","place_type":"city","geo":{"bbox":[-88,41,-87,42]}},"referenced_tweets":[{"type":"quoted","text":"b"}]}`,
		"3|a|{Town city {-88 41 -87 42}}"},
	{"GNIP", `{"id":"tag:search.twitter.com,2005:4","verb":"post","postedTime":"2016-07-25T12:00:00.000Z","actor":{"id":"id:twitter.com:7"},"body":"cu…","long_object":{"body":"cut"},"geo":{"coordinates":[41,-87]},"generator":{"displayName":"App"}}`,
		"4|2016-07-25 12:00:00|7|cut|{41 -87}|App"},
	{"snscrape", `{"id":5,"rawContent":"a","coordinates":{"longitude":-88,"latitude":41},"place":{"fullName":"Town","type":"city"}}` + "\n" +
		`{"id":6,"rawContent":"b","coordinates":{"longitude":-87,"latitude":41},"place":null}`, "5|a|{Town city {0 0 0 0}}\n6|b|{41 -87}"},
	{"account archive", "window.YTD.tweets.part0 = [\n{\"tweet\": {\"id\":\"1\",\n\"full_text\":\"a\",\"coordinates\":{\"type\":\"Point\",\"coordinates\":[\"-87\",\"41\"]}}}\n]", "1|a|{41 -87}"},
	{"MongoDB", `{"_id":{"$oid":"ab"},"id":{"$numberLong":"757546082137000001"},"created_at":{"$date":{"$numberLong":"1469448000000"}},"user_id":{"$numberLong":"7"},"text":"hi"}`, v1Shown},
	{"CouchDB", "{\"total_rows\":1,\"rows\":[\n{\"id\":\"x\",\"value\":{\"rev\":\"1\"},\"doc\":" + v1 + "}\n]}", v1Shown},
	{"a wrapper with its own name and copy", `{"_id":"x","text":"copy","tweet":` + v1 + "}\n" + `{"n":1,"blob":` + v1 + "}", v1Shown + "\n" + v1Shown},
	{"JSON in a string", fmt.Sprintf("%q\n{\"message\":%q}\n", v1, v1), v1Shown + "\n" + v1Shown},
	{"GeoJSON", `{"type":"FeatureCollection","features":[{"geometry":{"type":"Point","coordinates":[-87,41]},"properties":{"id":1,"text":"a"}}]}`, "1|a|{41 -87}"},
	{"Python's NaN", `{"id": 1, "text": "\"NaN\" Infinity", "lat": NaN, "lon": -Infinity, "retweeted_status": NaN}`, `1|"NaN" Infinity`},
	{"flat JSON", `[{"Tweet ID":"1","Text":"a","Latitude":41,"Longitude":"-87"}]`, "1|a|{41 -87}"},
	{"notices", `{"delete":{"status":{"id":1,"id_str":"1","user_id":7}}}
{"scrub_geo":{"user_id":7,"up_to_status_id":9}}
{"limit":{"track":3}}

{"delete":{"favorite":{"tweet_id":8,"user_id":7}}}
{"direct_message":{"id_str":"1","text":"private","created_at":"x"}}
{"id":"2","action":"delete","reason":"scrub_geo"}
{"data":{"delete":{"tweet":{"id":"3","author_id":"7"},"event_at":"2021-07-06T18:40:40.000Z"}}}
{"data":{"scrub_geo":{"user":{"id":"7"},"up_to_tweet_id":"4"}}}
{"data":{"user_delete":{"user":{"id":"8"},"event_at":"2010-11-04T01:42:54.657Z"}}}
{"verb":"delete","object":{"id":"tag:search.twitter.com,2005:5"}}`,
		"{delete 1 }\n{scrub_geo 9 7}\n{scrub_geo 2 }\n{scrub_geo  2}\n{delete 3 }\n{scrub_geo 4 7}\n{delete 4194303 8}\n{delete 5 }"},
	{"compliance jobs on tweets or users", `{"id":"480000000","action":"delete","created_at":"2012-02-04T05:53:06.000Z","reason":"suspended"}
{"id":"20000000","action":"delete","created_at":"2009-02-04T05:53:06.000Z","reason":"protected"}
{"id":"2000000000","action":"delete","created_at":"2009-06-02T05:53:06.000Z","reason":"deleted"}
{"id":"300000000000000001","action":"delete","created_at":"2013-02-08T21:55:56.000Z","reason":"deleted"}
{"id":"` + snowflake + `","action":"delete","created_at":"2016-07-25T12:00:07.000Z","redacted_at":"2010-11-04T01:42:54.657Z","reason":"deactivated"}`,
		"{delete  480000000}\n{delete  20000000}\n{delete 2000000000 }\n{delete 300000000000000001 }\n{delete " + snowflake + " }\n{delete 4194303 " + snowflake + "}"},
	{"rtweet's retweets", "status_id,text,is_retweet,retweet_status_id,retweet_user_id\nx12345,a,TRUE,x12344,x55555\n", "12345|a|true|of 12344 55555"},
	{"rtweet", "status_id,text,is_retweet,hashtags,coords_coords,bbox_coords,lat,lng\nx12345,a,TRUE,b c,NA NA,-88 -87 -87 -88 41 41 42 42,41.5,-87.5\nx12346,NA,FALSE,NA,-87 41,NA,41,-87\n",
		"12345|a|{  {-88 41 -87 42}}|[b c]|true\n12346|NA|{41 -87}"},
	{"twarc-csv", "id,text,geo.coordinates.coordinates,referenced_tweets.retweeted.id,__twarc.version\n1,a\\nb,\"[-87, 41]\",9,2\n", "1|a\nb|{41 -87}|true|of 9"},
	{"Hydrator", "coordinates,id,reweet_id,retweet_screen_name,text,tweet_url\n\"-87,41\",1,9,n,a,u\n", "1|a|{41 -87}|true|of 9"},
	{"CrowdFlower", "tweet_id,text,tweet_coord\n1,a,\"[41, -87]\"\n", "1|a|{41 -87}"},
	{"snscrape's points, saved without its places", "id,text,coordinates\n1,a,\"Coordinates(longitude=-88, latitude=41)\"\n", "1|a"},
	{"snscrape through pandas", "id,text,coordinates,place\n1,a,\"Coordinates(longitude=-88, latitude=41)\",\"Place(fullName='Town')\"\n2,b,\"Coordinates(longitude=-87, latitude=41)\",\n",
		"1|a|{Town  {0 0 0 0}}\n2|b|{41 -87}"},
	{"searchtweets", `{"id":"1","text":"a"}` + "\n" + `{"users":[{"username":"n"}],"tweets":[{"id":"9","text":"b"}]}` + "\n" + `{"newest_id":"1","result_count":1}`, "1|a"},
	{"counts of retweets", "id,text,Retweet\n1,a,1\n2,b,12\n", "1|a\n2|b"},
	{"no original", `{"id":1,"text":"a","retweeted_status":{}}` + "\n" + `{"id":2,"text":"b","retweet":12}`, "1|a\n2|b"},
	{"TAGS", "id_str,text,geo_coordinates\n1,a,\"loc: 41,-87\"\n", "1|a|{41 -87}"},
	{"rtweet through fwrite", "status_id,text,coords_coords\n1,a,-87|41\n2,b,|\n", "1|a|{41 -87}\n2|b"},
	{"twint", "id,created_at,tweet,place,retweet\n" + snowflake + ",2016-07-25 05:00:07 Pacific Daylight Time,a,\"{'type': 'Point', 'coordinates': [41, -87]}\",False\n",
		snowflake + "|2016-07-25 12:00:07|a"},
	{"v1.1 through pandas", `id,text,user,place,extended_tweet,retweeted_status
1,cu…,"{u'id': 7L, 'name': ""O'Day"", 'since': datetime(2020, 1, 2), 'url': None}","{'full_name': 'Town', 'place_type': 'city'}","{'full_text': 'it\'s\xa0cut'}",
2,RT @a: cu…,"{""id"": 8}",,,"{'text': 'cu…', 'quoted_status': {'full_text': 'no'}, 'extended_tweet': {'full_text': 'cut'}}"
`, "1|7|it's\u00a0cut|{Town city {0 0 0 0}}\n2|8|RT @a: cut|[a]|true"},
	{"v2 through pandas", "id,text,geo,referenced_tweets\n1,a,\"{'coordinates': {'type': 'Point', 'coordinates': [-87, 41]}}\",\"[{'type': 'retweeted', 'id': '9'}]\"\n", "1|a|{41 -87}|true|of 9"},
	{"tweets under their ids", `{"a":` + v1 + `,"b":` + v1 + "}", v1Shown + "\n" + v1Shown},
	{"flags in a spreadsheet's language", "id;text;is_retweet\n1;a;FALSCH\n2;b;WAHR\n3;c;-1\n", "1|a\n2|b|true\n3|c"},
	{"escapes in a list of tags", `{"id":1,"content":"#café","hashtags":["caf\u00e9"]}`, "1|#café|[café]"},
	{"an inferred point is not the tweet's own", "tweet_id,text,lat,lon,location_source\n1,a,41,-87,inferred\n", "1|a"},
	{"the id gives the zone", "id,date,time,text\n" + snowflake + ",2016-07-25,07:00:07,a\n" + snowflake + ",7/25/2016,17:30,a\n",
		snowflake + "|2016-07-25 12:00:07|a\n" + snowflake + "|2016-07-25 12:00:07|a"},
	{"tags in text", "id,text\n1,#1 a#b #café x@y.z @n_1: http://a/#c\n", "1|#1 a#b #café x@y.z @n_1: http://a/#c|[café]|[n_1]"},
}

func TestFormats(t *testing.T) {
	for _, c := range formats {
		got, report, err := intaketest.Read(t, NewReader, intake.Settings{}, c.content, show)
		if err != nil || report.SetAside > 0 || got != c.want+"\n" {
			t.Errorf("%s: %v %v\n got %q\nwant %q", c.name, err, report.Problems, got, c.want)
		}
	}
}

func TestChosenColumns(t *testing.T) {
	settings := intake.Settings{Columns: map[string]string{"text": "post.said", "lat": "north", "lon": "east"}, Timezone: "America/Chicago"}
	for _, content := range []string{"id,date,post.said,north,east\n1,2016-07-25 07:00,a,41,-87\n", `{"id":1,"date":"2016-07-25 07:00","post":{"said":"a"},"north":41,"east":-87}`} {
		if got, _, err := intaketest.Read(t, NewReader, settings, content, show); err != nil || got != "1|2016-07-25 12:00:00|a|{41 -87}\n" {
			t.Errorf("got %q, %v", got, err)
		}
	}
}

func TestTheIDOutranksTheGivenZone(t *testing.T) {
	got, _, err := intaketest.Read(t, NewReader, intake.Settings{Timezone: "America/Chicago"}, "id,created_at,text\n"+snowflake+",2016-07-25 12:00:07,a\n", show)
	if err != nil || got != snowflake+"|2016-07-25 12:00:07|a\n" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestBadFiles(t *testing.T) {
	good := strings.Repeat(v1+"\n", 10)
	for content, want := range map[string]string{
		good + `{"text":"secret`:               "",
		good + "secret\n" + good + `{"a":`:     "",
		good + "secret\nsecret\n":              "2 of 12 records are bad",
		"":                                     "the file is empty",
		"{\x00}\x00":                           "--encoding utf-16le",
		"id,text,user\n1,a,{'name': 'secret\n": "cut short",
		"text,coordinates\n" + strings.Repeat("secret,\"-73.9,40.7\"\n", 3): "--column lon_lat=coordinates",
		"id,text\n1," + strings.Repeat("secret ", 200_000):                  "longer than the limit",
		strings.Repeat("\x00", 70_000) + v1:                                 "64 KiB are blank",
		"id,text\n":                                                         "holds no tweets",
		`{"errors":[{"message":"secret"}]}`:                                 "holds no tweets",
		`{"data":[{"id":"1","name":"secret","username":"n"}],"includes":{"tweets":[` + v1 + `]}}`: "holds no tweets: line 1: the record is a user",
		"window.YTD.like.part0 = [{\"like\":{\"fullText\":\"secret\"}}]":                          "not tweets",
		"id,text\n1,secret caf\xe9\n":                  "--encoding",
		"id,date,text\n1,2016-07-25 07:00,secret\n":    "--timezone",
		"id,created_at,text\n1,1/2/2016 7:00,secret\n": "--date-order",
		"id,created_at,text\n1,a secret,b\n":           "the date is not a date",
	} {
		_, report, err := intaketest.Read(t, NewReader, intake.Settings{}, content, show)
		said := fmt.Sprint(err, report.Problems)
		if (err == nil) != (want == "") || !strings.Contains(said, want) || strings.Contains(said, "secret") {
			t.Errorf("%.40q: got %s, want %q", content[max(0, len(content)-40):], said, want)
		}
	}
}

func TestLargeRecordsAmongSmallOnes(t *testing.T) {
	large := `{"id":1,"text":"a","more":"` + strings.Repeat("x", 5<<20) + `"}` + "\n"
	got, _, err := intaketest.Read(t, NewReader, intake.Settings{}, v1+"\n"+large+large+v1+"\n", show)
	if want := v1Shown + "\n1|a\n1|a\n" + v1Shown + "\n"; err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzReader(f *testing.F) {
	for _, c := range formats {
		f.Add(c.content)
	}
	reader, _ := NewReader(intake.Settings{})
	f.Fuzz(func(t *testing.T, content string) {
		for _, row := range intaketest.Rows(t, reader, content) {
			if row.ID == "" || row.Point != (geo.Point{}) && !row.Point.Valid() || !utf8.ValidString(row.Text) {
				t.Errorf("unsound row %+v", row)
			}
		}
	})
}
