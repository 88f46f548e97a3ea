// Package pair computes the 28 features of Gonzalez Paule (2019, table 5.1) for a query and a tweet that matches it.
package pair

import (
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/features/column"
	"github.com/tweetloc/tweetloc/internal/usage"
)

// Pair is a query and one of its matches.
type Pair struct {
	query, doc                     side
	sharedHashtags, sharedMentions uint8
	sameAuthor                     bool
	idf                            float32
}

// side is one tweet of a pair.
type side struct {
	profile
	credibility float32
}

// The groups of features.
const (
	queryContent = "query_content"
	queryGeo     = "query_geo"
	docContent   = "doc_content"
	docGeo       = "doc_geo"
	common       = "common"
)

// Features holds all 28: eleven of the query, the same eleven of the document, and six of both.
var Features = slices.Concat(
	sideFeatures("query_", queryContent, queryGeo, false),
	sideFeatures("doc_", docContent, docGeo, true),
	column.Set[Pair]{
		{Name: "shared_hashtags", Group: common, Value: func(p *Pair) float32 { return float32(p.sharedHashtags) }},
		{Name: "shared_mentions", Group: common, Value: func(p *Pair) float32 { return float32(p.sharedMentions) }},
		{Name: "same_user", Group: common, Value: func(p *Pair) float32 { return column.Flag(p.sameAuthor) }},
		{Name: "same_hour", Group: common, Value: func(p *Pair) float32 { return same(p.query.hour, p.doc.hour) }},
		{Name: "same_weekday", Group: common, Value: func(p *Pair) float32 { return same(p.query.weekday, p.doc.weekday) }},
		{Name: "idf", Group: common, Value: func(p *Pair) float32 { return p.idf }},
	},
)

func sideFeatures(prefix, content, geo string, doc bool) column.Set[Pair] {
	of := func(p *Pair) *side {
		if doc {
			return &p.doc
		}
		return &p.query
	}
	var set column.Set[Pair]
	for i, name := range countNames {
		group := content
		if i == checkIn {
			group = geo
		}
		set = append(set, column.Feature[Pair]{Name: prefix + name, Group: group, Value: func(p *Pair) float32 { return float32(of(p).counts[i]) }})
	}
	return append(set, column.Set[Pair]{
		{Name: prefix + "hour", Group: geo, Value: func(p *Pair) float32 { return ifDated(of(p).hour) }},
		{Name: prefix + "weekday", Group: geo, Value: func(p *Pair) float32 { return ifDated(of(p).weekday) }},
		{Name: prefix + "user_ratio", Group: geo, Value: func(p *Pair) float32 { return of(p).credibility }},
	}...)
}

func ifDated(value int8) float32 {
	if value == undated {
		return column.Missing
	}
	return float32(value)
}

func same(a, b int8) float32 {
	if a == undated || b == undated {
		return column.Missing
	}
	return column.Flag(a == b)
}

// SetNames lists the eleven feature sets of the thesis.
var SetNames = []string{"all", common, "query", "doc", "query_doc", "query_common", "doc_common", queryContent, docContent, queryGeo, docGeo}

func inSet(set, group string) bool {
	tweet, _, _ := strings.Cut(group, "_")
	switch set {
	case "all":
		return true
	case "query_doc", "query_common", "doc_common":
		return strings.Contains(set, tweet)
	}
	return set == group || set == tweet
}

// Choose returns the features in any of a comma-separated list of sets and single features, or all for an empty list.
// Without author, it leaves out those that depend on who posted.
func Choose(list string, author bool) (column.Set[Pair], error) {
	if list == "" {
		list = "all"
	}
	names := strings.Split(strings.ToLower(strings.NewReplacer("-", "_", " ", "").Replace(list)), ",")
	for _, name := range names {
		if !slices.Contains(SetNames, name) && !slices.Contains(Features.Names(), name) {
			return nil, usage.Errorf("--features names %q: it takes the sets %s, and the features %s", name, strings.Join(SetNames, ", "), strings.Join(Features.Names(), ", "))
		}
	}
	var chosen column.Set[Pair]
	for _, feature := range Features {
		asked := slices.ContainsFunc(names, func(name string) bool { return name == feature.Name || inSet(name, feature.Group) })
		if asked && (author || !ofAuthor(feature)) {
			chosen = append(chosen, feature)
		}
	}
	if len(chosen) == 0 {
		return nil, usage.Errorf("--features %s leaves nothing to learn from with --no-author", list)
	}
	return chosen, nil
}

// NeedsAuthor reports whether any of the features depends on who posted.
func NeedsAuthor(features column.Set[Pair]) bool { return slices.ContainsFunc(features, ofAuthor) }

func ofAuthor(feature column.Feature[Pair]) bool { return strings.Contains(feature.Name, "_user") }

// NeedsGrammar reports whether any of the features takes a Tagger, which costs far more than all the rest.
func NeedsGrammar(features column.Set[Pair]) bool {
	return slices.ContainsFunc(features, func(feature column.Feature[Pair]) bool {
		_, count, _ := strings.Cut(feature.Name, "_")
		return slices.Contains(countNames[entities:checkIn], count)
	})
}
