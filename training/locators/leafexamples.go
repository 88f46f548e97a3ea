package locators

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/features/ngram"
	"github.com/tweetloc/tweetloc/features/sparse"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/training/wordmerge"
)

// minFeatureTexts leaves out the terms of a single tweet: they are most of the vocabulary, and seldom come again.
const minFeatureTexts = 2

// leafExamples are the analysed tweets that a quadtree learns from, without repeated texts.
type leafExamples struct {
	points     []geo.Point
	texts      index.Lists // the terms of each, in order
	vocabulary index.Vocabulary
	likenesses *wordmerge.Likenesses // nil unless words are to be merged
}

// newLeafExamples prepares for merging at any of the thresholds, of which the loosest is last.
func newLeafExamples(ctx context.Context, history []table.Tweet, merging []wordmerge.Thresholds, seed uint64) (*leafExamples, error) {
	e := &leafExamples{}
	var analyser text.Analyser
	var spellings []string
	var numbers []int32
	for _, tweet := range Novel(nil, history) {
		terms, _ := analyser.Terms(tweet.Text, text.Stems)
		numbers = numbers[:0]
		for _, term := range terms {
			number := e.vocabulary.Add(term.Hash)
			if numbers = append(numbers, number); int(number) == len(spellings) {
				spellings = append(spellings, spelling(tweet.Text[term.Start:term.End]))
			}
		}
		e.points = append(e.points, tweet.Point)
		e.texts.Append(numbers)
	}
	if len(merging) == 0 {
		return e, nil
	}
	var err error
	e.likenesses, err = wordmerge.Find(ctx, &e.texts, spellings, merging[len(merging)-1].Jaccard, seed)
	return e, err
}

// spelling is empty for a mention, since accounts with like names have nothing to do with each other.
func spelling(token string) string {
	if strings.HasPrefix(token, "@") {
		return ""
	}
	return strings.ToLower(strings.TrimPrefix(token, "#"))
}

// vectors gives the commonest terms a feature each, and returns the examples' counts of them, or their TF-IDF.
func (e *leafExamples) vectors(merging wordmerge.Thresholds, maxFeatures int, tfidf bool) (*locator.LeafTerms, sparse.Matrix) {
	into := make([]int32, e.vocabulary.Len())
	for term := range into {
		into[term] = int32(term)
	}
	if e.likenesses != nil {
		into = e.likenesses.Merged(merging)
	}
	texts, lastText := make([]int, len(into)), make([]int32, len(into))
	for i := range int32(e.texts.Len()) {
		for _, term := range e.texts.At(i) {
			if kept := into[term]; lastText[kept] != i+1 {
				texts[kept], lastText[kept] = texts[kept]+1, i+1
			}
		}
	}
	var common []int32
	for term, count := range texts {
		if count >= minFeatureTexts {
			common = append(common, int32(term))
		}
	}
	slices.SortStableFunc(common, func(a, b int32) int { return cmp.Compare(texts[b], texts[a]) })
	common = common[:min(maxFeatures, len(common))]
	features := slices.Repeat([]int32{index.Unknown}, len(into))
	for feature, term := range common {
		features[term] = int32(feature)
	}

	terms := &locator.LeafTerms{}
	for term, kept := range into {
		if features[kept] != index.Unknown {
			terms.Vocabulary.Add(e.vocabulary.Hash(int32(term)))
			terms.Features = append(terms.Features, features[kept])
		}
	}
	counts := sparse.Build(e.texts.Len(), len(common), func(buffer sparse.Vector, row int) sparse.Vector {
		buffer = buffer[:0]
		for _, term := range e.texts.At(int32(row)) {
			if feature := features[into[term]]; feature != index.Unknown {
				buffer = append(buffer, sparse.Entry{Index: feature, Value: 1})
			}
		}
		return sparse.Summed(buffer)
	})
	terms.Weighting.Scales = slices.Repeat([]float32{1}, len(common))
	if tfidf {
		terms.Weighting = ngram.TFIDF(counts)
	}
	return terms, terms.Weighting.ApplyAll(counts)
}
