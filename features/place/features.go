package place

import (
	"slices"

	"github.com/tweetloc/tweetloc/features/column"
)

// The groups of features, which are also the kinds of evidence that an explanation names.
const (
	ofTweet   = "tweet"
	ofPlace   = "place"
	ofMatches = "matches"
	ofTerms   = "terms"
	ofAuthor  = "author"
)

type feature = column.Feature[Candidate]

// Features returns the features of a candidate, with or without those that need an author.
// None reads the posting app, which differs between tweets with a point and without.
func Features(withAuthor bool) column.Set[Candidate] {
	if withAuthor {
		return slices.Concat(textFeatures, authorFeatures)
	}
	return textFeatures
}

func define(group, name string, value func(*Candidate) float32) feature {
	return feature{Name: name, Group: group, Value: value}
}

var textFeatures = column.Set[Candidate]{
	define(ofTweet, "style", func(c *Candidate) float32 { return float32(c.tweet.style) }),
	define(ofTweet, "words", func(c *Candidate) float32 { return float32(c.tweet.Words) }),
	define(ofTweet, "hashtags", func(c *Candidate) float32 { return float32(c.tweet.Hashtags) }),
	define(ofTweet, "hour", func(c *Candidate) float32 { return ifKnown(c.tweet.seconds != 0, float32((c.tweet.hour+19)%24)) }),
	define(ofTweet, "weekend", func(c *Candidate) float32 { return column.Flag(c.tweet.weekend()) }),
	define(ofTweet, "box_km", func(c *Candidate) float32 { return ifKnown(c.tweet.boxKm > 0, c.tweet.boxKm) }),
	define(ofTweet, "box_crowd", func(c *Candidate) float32 { return ifKnown(c.tweet.boxKm > 0, c.tweet.boxCrowd) }),
	define(ofTweet, "model_age_hours", func(c *Candidate) float32 { return c.tweet.staleness }),
	define(ofTweet, "known_term_share", func(c *Candidate) float32 { return float32(c.tweet.knownTerms) / float32(c.tweet.terms+1) }),
	define(ofTweet, "best_match_overlap", func(c *Candidate) float32 { return c.tweet.bestMatch / (c.tweet.rarity + 1) }),

	define(ofPlace, "blend", func(c *Candidate) float32 { return c.blend }),
	define(ofPlace, "blend_lead", func(c *Candidate) float32 { return c.blendGap }),
	define(ofPlace, "place_share", func(c *Candidate) float32 { return c.prior }),
	define(ofPlace, "place_tweets_a_voice", func(c *Candidate) float32 { return ifKnown(!c.tweet.author.stranger(), c.tweets/c.visitors) }),
	define(ofPlace, "place_quiet_hours", func(c *Candidate) float32 { return ifKnown(!c.tweet.author.stranger(), c.quietFor-c.tweet.staleness) }),

	define(ofMatches, "match_share", func(c *Candidate) float32 { return c.match.share }),
	define(ofMatches, "match_top3", func(c *Candidate) float32 { return c.match.top3 }),
	define(ofMatches, "match_top10", func(c *Candidate) float32 { return c.match.top10 }),
	define(ofMatches, "match_count", func(c *Candidate) float32 { return c.match.count }),
	define(ofMatches, "match_score", func(c *Candidate) float32 { return c.match.best }),
	define(ofMatches, "match_overlap", func(c *Candidate) float32 { return c.match.best / (c.tweet.rarity + 1) }),
	define(ofMatches, "match_to_best", func(c *Candidate) float32 { return c.match.best / c.tweet.bestMatch }),
	define(ofMatches, "match_likeness", func(c *Candidate) float32 { return c.match.likeness }),
	define(ofMatches, "match_age_hours", func(c *Candidate) float32 { return c.match.age }),
	define(ofMatches, "match_newest_hours", func(c *Candidate) float32 { return c.match.nearAge }),

	define(ofTerms, "term_best", func(c *Candidate) float32 { return c.terms.best }),
	define(ofTerms, "term_best_uses", func(c *Candidate) float32 { return c.terms.bestUses }),
	define(ofTerms, "term_second", func(c *Candidate) float32 { return c.terms.second }),
	define(ofTerms, "term_sure", func(c *Candidate) float32 { return c.terms.sure }),
	define(ofTerms, "term_phrase", func(c *Candidate) float32 { return c.terms.phrase }),
	define(ofTerms, "term_venue_word", func(c *Candidate) float32 { return c.terms.venueWord }),
	define(ofTerms, "term_venue", func(c *Candidate) float32 { return c.terms.venue }),
	define(ofTerms, "venue_words_unknown", func(c *Candidate) float32 { return c.tweet.venueWords - c.terms.venueWords }),
	define(ofTerms, "term_vote", func(c *Candidate) float32 { return c.terms.vote }),
	define(ofTerms, "term_vote_share", func(c *Candidate) float32 { return c.terms.voteShare }),
	define(ofTerms, "term_overlap", func(c *Candidate) float32 { return c.terms.rarity / (c.tweet.rarity + 1) }),
	define(ofTerms, "term_bayes", func(c *Candidate) float32 { return c.terms.bayes }),
	define(ofTerms, "term_posterior_lead", func(c *Candidate) float32 { return c.terms.posteriorGap }),
	define(ofTerms, "repeat_best", func(c *Candidate) float32 { return c.ownTerms.best }),
	define(ofTerms, "repeat_sure", func(c *Candidate) float32 { return c.ownTerms.sure }),
	define(ofTerms, "repeat_vote_share", func(c *Candidate) float32 { return c.ownTerms.voteShare }),
	define(ofTerms, "repeat_overlap", func(c *Candidate) float32 { return c.ownTerms.rarity / (c.tweet.rarity + 1) }),
	define(ofTerms, "repeat_bayes", func(c *Candidate) float32 { return c.ownTerms.bayes }),
	define(ofTerms, "repeat_posterior_lead", func(c *Candidate) float32 { return c.ownTerms.posteriorGap }),
}

var authorFeatures = column.Set[Candidate]{
	define(ofAuthor, "author_tweets", func(c *Candidate) float32 { return ifKnown(c.tweet.author.given, c.tweet.author.inArea) }),
	define(ofAuthor, "author_idle_hours", func(c *Candidate) float32 { return c.tweet.author.idle }),
	define(ofAuthor, "author_span_hours", func(c *Candidate) float32 { return c.tweet.author.span }),
	define(ofAuthor, "author_tweets_a_spot", func(c *Candidate) float32 { return c.tweet.author.inArea / float32(c.tweet.author.haunts) }),
	define(ofAuthor, "author_top_share", func(c *Candidate) float32 { return c.known(c.tweet.author.topShare) }),
	define(ofAuthor, "author_share", func(c *Candidate) float32 { return c.known(c.author.shares[always]) }),
	define(ofAuthor, "author_share_latest", func(c *Candidate) float32 { return c.known(c.author.shares[latest]) }),
	define(ofAuthor, "author_share_lately", func(c *Candidate) float32 { return c.known(c.author.shares[lately]) }),
	define(ofAuthor, "author_share_hour", func(c *Candidate) float32 { return c.known(c.author.shares[sameHour]) }),
	define(ofAuthor, "author_share_hour_day", func(c *Candidate) float32 { return c.known(c.author.shares[sameHourAndDay]) }),
	define(ofAuthor, "author_share_style", func(c *Candidate) float32 { return c.known(c.author.shares[sameStyle]) }),
	define(ofAuthor, "author_share_days", func(c *Candidate) float32 { return c.known(c.author.shares[daily]) }),
	define(ofAuthor, "author_share_outings", func(c *Candidate) float32 { return c.known(c.author.shares[outings]) }),
	define(ofAuthor, "author_share_weekly", func(c *Candidate) float32 { return c.known(c.author.shares[weekly]) }),
	define(ofAuthor, "author_hour_lift", func(c *Candidate) float32 { return c.author.shares[sameHourAndDay] / c.author.shares[always] }),
	define(ofAuthor, "author_recent_lift", func(c *Candidate) float32 { return c.author.shares[lately] / c.author.shares[always] }),
	define(ofAuthor, "author_tweets_since", func(c *Candidate) float32 { return c.known(c.author.tweetsSince) }),
	define(ofAuthor, "author_away_hours", func(c *Candidate) float32 { return c.known(c.author.away) }),
	define(ofAuthor, "author_stay_hours", func(c *Candidate) float32 { return c.known(c.author.stay) }),
	define(ofAuthor, "author_last_km", func(c *Candidate) float32 { return c.known(c.author.lastKm) }),
	define(ofAuthor, "author_favoured_km", func(c *Candidate) float32 { return c.known(c.author.favouredKm) }),
}

// stranger reports whether the tweet names an author who has no visible history.
func (a *authorSummary) stranger() bool { return a.given && a.tweets == 0 }

// known passes on a value that needs the author's history.
func (c *Candidate) known(value float32) float32 { return ifKnown(c.Known(), value) }

func ifKnown(known bool, value float32) float32 {
	if known {
		return value
	}
	return column.Missing
}
