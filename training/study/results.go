package study

import "github.com/tweetloc/tweetloc/data/geo"

// Group is some of the tested tweets.
type Group string

// The groups, in the order in which they are shown. Most tweets to locate come from authors who never geotag.
const (
	NewAuthors   Group = "new_authors"   // by authors with no tweet among those learnt from
	KnownAuthors Group = "known_authors" // by the others
	All          Group = "all"
	EqualLeaves  Group = "equal_leaves" // all, weighted so that each leaf of one quadtree over them counts the same
)

// ndcgDepths are the ranks down to which rankings are judged.
var ndcgDepths = [...]int{1, 3, 5, 10}

// Results are what a study found.
type Results struct {
	Settings Settings `json:"settings"` // with the defaults filled in
	Baseline string   `json:"baseline"` // the name of one of Methods
	Tweets   int      `json:"tweets"`   // with a usable point
	Tested   int      `json:"tested"`
	Repeats  int      `json:"repeats_left_out"`
	Notes    []string `json:"notes,omitempty"`
	Methods  []Result `json:"methods"` // the constant guess first

	Subjects []Subject `json:"-"`
}

// Subject is one tested tweet.
type Subject struct {
	ID    string
	Fold  int
	Group Group // NewAuthors, KnownAuthors, or "" if that is unknown

	point geo.Point
}

// Result is how one method did. Work that methods share counts in the time of the first to need it.
type Result struct {
	Name          string    `json:"name"`
	Flags         string    `json:"flags"` // what follows --method in train locator
	TrainSeconds  float64   `json:"train_seconds"`
	LocateSeconds float64   `json:"locate_seconds"`
	Figures       []Figures `json:"figures"` // for each group that has tweets

	Answers []Answer `json:"-"` // one for each of Results.Subjects
	ndcg    [len(ndcgDepths)][]float64
}

// Answer is a method's best guess for one tweet. Both numbers are NaN where it abstained.
type Answer struct{ ErrorKm, Confidence float64 }

// Figures say how a method did on one group. Shares run from 0 to 1.
type Figures struct {
	Group    Group   `json:"group"`
	Tweets   int     `json:"tweets"`
	Coverage float64 `json:"coverage"` // the share answered
	Right    float64 `json:"right"`    // the share answered within the radius

	Answered *Errors  `json:"answered,omitempty"` // nil if none was
	Ranking  *Ranking `json:"ranking,omitempty"`  // nil unless the method answers with the top of a ranking
	Against  *Tests   `json:"against,omitempty"`  // nil for the baseline, and for EqualLeaves
	// Curve has a point for each of about 25 thresholds of confidence, the highest first.
	Curve []Threshold `json:"curve,omitempty"`
}

// Errors describe the answered tweets.
type Errors struct {
	MeanKm    float64 `json:"mean_km"`
	MedianKm  float64 `json:"median_km"`
	P90Km     float64 `json:"p90_km"`
	Within1   float64 `json:"within_1_km"`
	Within161 float64 `json:"within_161_km"`
}

// Ranking describes the order of the retrieved tweets, of which those in the query's cell are relevant.
type Ranking struct {
	NDCG     [len(ndcgDepths)]float64 `json:"ndcg_1_3_5_10"`
	Unjudged int                      `json:"unjudged"` // queries with no relevant tweet, which NDCG leaves out
}

// Tests are two-sided p-values for the differences from the baseline.
type Tests struct {
	Error float64  `json:"p_error"`          // paired t, over the tweets that both answered
	Right float64  `json:"p_right"`          // McNemar, over all
	NDCG  *float64 `json:"p_ndcg,omitempty"` // paired randomisation at depth 10, if both rank
}

// Threshold is what a method gives when it answers only at some confidence or more.
type Threshold struct {
	MinConfidence float64 `json:"min_confidence"`
	Coverage      float64 `json:"coverage"`
	Precision     float64 `json:"precision"` // the share of the answers that are within the radius
}
