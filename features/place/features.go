package place

import (
	"slices"

	"github.com/tweetloc/tweetloc/features/column"
)

// The groups of features, which are also the kinds of evidence that an explanation names.
const (
	Tweet   = "tweet"
	Place   = "place"
	Matches = "matches"
	Terms   = "terms"
	Author  = "author"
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
	define(Tweet, "style", func(c *Candidate) float32 { return float32(c.tweet.style) }),
	define(Tweet, "words", func(c *Candidate) float32 { return float32(c.tweet.Words) }),
	define(Tweet, "hashtags", func(c *Candidate) float32 { return float32(c.tweet.Hashtags) }),
	define(Tweet, "hour", func(c *Candidate) float32 { return ifKnown(c.tweet.seconds != 0, float32((c.tweet.hour+19)%24)) }),
	define(Tweet, "weekend", func(c *Candidate) float32 { return column.Flag(c.tweet.weekend()) }),
	define(Tweet, "box_km", func(c *Candidate) float32 { return ifKnown(c.tweet.boxKm > 0, c.tweet.boxKm) }),
	define(Tweet, "box_crowd", func(c *Candidate) float32 { return ifKnown(c.tweet.boxKm > 0, c.tweet.boxCrowd) }),
	define(Tweet, "model_age_hours", func(c *Candidate) float32 { return c.tweet.staleness }),
	define(Tweet, "known_term_share", func(c *Candidate) float32 { return float32(c.tweet.knownTerms) / float32(c.tweet.terms+1) }),
	define(Tweet, "best_match_overlap", func(c *Candidate) float32 { return c.tweet.bestMatch / (c.tweet.rarity + 1) }),

	define(Place, "blend", func(c *Candidate) float32 { return c.blend }),
	define(Place, "blend_lead", func(c *Candidate) float32 { return c.blendGap }),
	define(Place, "place_share", func(c *Candidate) float32 { return c.prior }),
	define(Place, "place_tweets_a_voice", func(c *Candidate) float32 { return ifKnown(!c.tweet.author.stranger(), c.tweets/c.visitors) }),
	define(Place, "place_quiet_hours", func(c *Candidate) float32 { return ifKnown(!c.tweet.author.stranger(), c.quietFor-c.tweet.staleness) }),

	define(Matches, "match_share", func(c *Candidate) float32 { return c.match.share }),
	define(Matches, "match_top3", func(c *Candidate) float32 { return c.match.top3 }),
	define(Matches, "match_top10", func(c *Candidate) float32 { return c.match.top10 }),
	define(Matches, "match_count", func(c *Candidate) float32 { return c.match.count }),
	define(Matches, "match_score", func(c *Candidate) float32 { return c.match.best }),
	define(Matches, "match_overlap", func(c *Candidate) float32 { return c.match.best / (c.tweet.rarity + 1) }),
	define(Matches, "match_to_best", func(c *Candidate) float32 { return c.match.best / c.tweet.bestMatch }),
	define(Matches, "match_likeness", func(c *Candidate) float32 { return c.match.likeness }),
	define(Matches, "match_age_hours", func(c *Candidate) float32 { return c.match.age }),
	define(Matches, "match_newest_hours", func(c *Candidate) float32 { return c.match.nearAge }),

	define(Terms, "term_best", func(c *Candidate) float32 { return c.terms.best }),
	define(Terms, "term_best_uses", func(c *Candidate) float32 { return c.terms.bestUses }),
	define(Terms, "term_second", func(c *Candidate) float32 { return c.terms.second }),
	define(Terms, "term_sure", func(c *Candidate) float32 { return c.terms.sure }),
	define(Terms, "term_phrase", func(c *Candidate) float32 { return c.terms.phrase }),
	define(Terms, "term_venue_word", func(c *Candidate) float32 { return c.terms.venueWord }),
	define(Terms, "term_venue", func(c *Candidate) float32 { return c.terms.venue }),
	define(Terms, "venue_words_unknown", func(c *Candidate) float32 { return c.tweet.venueWords - c.terms.venueWords }),
	define(Terms, "term_vote", func(c *Candidate) float32 { return c.terms.vote }),
	define(Terms, "term_vote_share", func(c *Candidate) float32 { return c.terms.voteShare }),
	define(Terms, "term_overlap", func(c *Candidate) float32 { return c.terms.rarity / (c.tweet.rarity + 1) }),
	define(Terms, "term_bayes", func(c *Candidate) float32 { return c.terms.bayes }),
	define(Terms, "term_posterior_lead", func(c *Candidate) float32 { return c.terms.posteriorGap }),
	define(Terms, "repeat_best", func(c *Candidate) float32 { return c.ownTerms.best }),
	define(Terms, "repeat_sure", func(c *Candidate) float32 { return c.ownTerms.sure }),
	define(Terms, "repeat_vote_share", func(c *Candidate) float32 { return c.ownTerms.voteShare }),
	define(Terms, "repeat_overlap", func(c *Candidate) float32 { return c.ownTerms.rarity / (c.tweet.rarity + 1) }),
	define(Terms, "repeat_bayes", func(c *Candidate) float32 { return c.ownTerms.bayes }),
	define(Terms, "repeat_posterior_lead", func(c *Candidate) float32 { return c.ownTerms.posteriorGap }),
}

var authorFeatures = column.Set[Candidate]{
	define(Author, "author_tweets", func(c *Candidate) float32 { return ifKnown(c.tweet.author.given, c.tweet.author.inArea) }),
	define(Author, "author_idle_hours", func(c *Candidate) float32 { return c.tweet.author.idle }),
	define(Author, "author_span_hours", func(c *Candidate) float32 { return c.tweet.author.span }),
	define(Author, "author_tweets_a_spot", func(c *Candidate) float32 { return c.tweet.author.inArea / float32(c.tweet.author.haunts) }),
	define(Author, "author_top_share", func(c *Candidate) float32 { return c.known(c.tweet.author.topShare) }),
	define(Author, "author_share", func(c *Candidate) float32 { return c.known(c.author.shares[always]) }),
	define(Author, "author_share_latest", func(c *Candidate) float32 { return c.known(c.author.shares[latest]) }),
	define(Author, "author_share_lately", func(c *Candidate) float32 { return c.known(c.author.shares[lately]) }),
	define(Author, "author_share_hour", func(c *Candidate) float32 { return c.known(c.author.shares[sameHour]) }),
	define(Author, "author_share_hour_day", func(c *Candidate) float32 { return c.known(c.author.shares[sameHourAndDay]) }),
	define(Author, "author_share_style", func(c *Candidate) float32 { return c.known(c.author.shares[sameStyle]) }),
	define(Author, "author_share_days", func(c *Candidate) float32 { return c.known(c.author.shares[daily]) }),
	define(Author, "author_share_outings", func(c *Candidate) float32 { return c.known(c.author.shares[outings]) }),
	define(Author, "author_share_weekly", func(c *Candidate) float32 { return c.known(c.author.shares[weekly]) }),
	define(Author, "author_hour_lift", func(c *Candidate) float32 { return c.author.shares[sameHourAndDay] / c.author.shares[always] }),
	define(Author, "author_recent_lift", func(c *Candidate) float32 { return c.author.shares[lately] / c.author.shares[always] }),
	define(Author, "author_tweets_since", func(c *Candidate) float32 { return c.known(c.author.tweetsSince) }),
	define(Author, "author_away_hours", func(c *Candidate) float32 { return c.known(c.author.away) }),
	define(Author, "author_stay_hours", func(c *Candidate) float32 { return c.known(c.author.stay) }),
	define(Author, "author_last_km", func(c *Candidate) float32 { return c.known(c.author.lastKm) }),
	define(Author, "author_favoured_km", func(c *Candidate) float32 { return c.known(c.author.favouredKm) }),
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
