package sample

// MostGeotagged is the largest share of a city's tweets that can have a point.
const MostGeotagged = 0.75

const (
	geotagRate   = 0.8 // the share of a geotagger's tweets that have a point
	retweetShare = 0.07
)

// blend says how common each kind of tweet and of author is.
type blend struct {
	mix             []portion // of the tweets that are not about a crash; the last kind takes the rest
	geotaggerTweets float64   // the share of tweets by authors who geotag
}

type portion struct {
	kind  Kind
	share float64
}

// blendFor returns the blend in which that share of the tweets have a point, or the default one for 0.
func blendFor(geotagged float64) blend {
	automatic, geotaggerTweets := 0.06, 0.3 // bots and cross-posts are automatic, and always have a point
	if geotagged > 0 {
		automatic = min(automatic, geotagged/4)
		geotaggerTweets = (geotagged - automatic) / (geotagRate * (1 - retweetShare - automatic))
	}
	return blend{geotaggerTweets: geotaggerTweets, mix: []portion{
		{Visit, 0.30}, {Home, 0.15}, {Work, 0.07}, {Street, 0.08}, {LookAlike, 0.03},
		{Bot, automatic / 2}, {CrossPost, automatic / 2}, {Retweet, retweetShare}, {Chatter, 1},
	}}
}
