package tweets

import "github.com/tweetloc/tweetloc/etl/tabular"

// The roles of columns, and of the keys of a JSON record.
const (
	id = iota
	created
	clock
	user
	text
	lat
	lon
	point
	lonLat
	latLon
	place
	placeType
	placeBox
	west
	south
	east
	north
	language
	app
	hashtags
	mentions
	retweet
	original
	originalID
	originalUser
	locationSource
	roleCount
)

// TextRole is the column that holds a tweet's text.
var TextRole = tabular.NewRole("text", "notetweettext extendedtweetfulltext fulltext rawcontent text tweettext tweetcontent content body tweet tweets renderedcontent")

var roles = []tabular.Role{
	id:             tabular.NewRole("id", "tweetidstr tweetid statusid idstr postid id _id"),
	created:        tabular.NewRole("time", "createdat tweetcreatedat postedtime createdatutc datetimeutc datetime tweettime tweetcreated datecreated created date tweetdate timestamp timestampms time"),
	clock:          tabular.NewRole("clock", "time"),
	user:           tabular.NewRole("user", "useridstr userid authorid fromuseridstr fromuserid user author actor screenname userscreenname username authorusername fromuser handle"),
	text:           TextRole,
	lat:            tabular.NewRole("lat", "lat latitude geolat tweetlat tweetlatitude coordinateslatitude"),
	lon:            tabular.NewRole("lon", "lon lng long longitude geolon geolong tweetlon tweetlongitude coordinateslongitude"),
	point:          tabular.NewRole("point", "coordinates geometry point"),
	lonLat:         tabular.NewRole("lon_lat", "coordinatescoordinates geocoordinatescoordinates coordscoords lonlat"),
	latLon:         tabular.NewRole("lat_lon", "geocoords geocoordinates tweetcoord geo latlon latlng latlong"),
	place:          tabular.NewRole("place", "placefullname geofullname placename place"),
	placeType:      tabular.NewRole("place_type", "placetype placeplacetype geoplacetype"),
	placeBox:       tabular.NewRole("place_box", "placeboundingboxcoordinates placeboundingbox placecoordinates placebbox geogeobbox bboxcoords boundingbox"),
	west:           tabular.NewRole("place_west", "placewest"),
	south:          tabular.NewRole("place_south", "placesouth"),
	east:           tabular.NewRole("place_east", "placeeast"),
	north:          tabular.NewRole("place_north", "placenorth"),
	language:       tabular.NewRole("language", "lang language twitterlang tweetlanguage isolanguagecode"),
	app:            tabular.NewRole("app", "app sourcelabel source statussource tweetclientname generator"),
	hashtags:       tabular.NewRole("hashtags", "hashtags entitieshashtags"),
	mentions:       tabular.NewRole("mentions", "mentions mentionsscreenname entitiesmentions mentionedusers"),
	retweet:        tabular.NewRole("retweet", "isretweet retweetedstatus retweetedtweet retweet tweettype"),
	original:       tabular.NewRole("retweet_text", "retweetedstatusextendedtweetfulltext retweetedstatusfulltext retweetedstatustext retweettext"),
	originalID:     tabular.NewRole("retweeted_id", "retweetedid retweetedstatusidstr retweetedstatusid referencedtweetsretweetedid retweetid reweetid retweetstatusid"),
	originalUser:   tabular.NewRole("retweeted_user", "retweeteduserid retweetedstatususeridstr retweetedstatususerid retweetuserid"),
	locationSource: tabular.NewRole("location_source", "locationsource"),
}
