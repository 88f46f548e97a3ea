package wordmerge_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/training/wordmerge"
)

func TestWordsMergeWhenBothUsedAndSpeltAlike(t *testing.T) {
	// The texts are synthetic: each draws on one topic. A word listed twice is the commoner.
	topics := [][]string{
		{"good", "good", "goood", "tasty", "pizza", "lunch", "", "cheese"},
		{"goods", "train", "train", "trains", "freight", "wagon", "rail"},
	}
	spellings := slices.Compact(slices.Concat(topics...))
	var texts index.Lists
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 1500 {
		words, topic := make([]int32, 6), topics[i%2]
		for j := range words {
			words[j] = int32(slices.Index(spellings, topic[random.IntN(len(topic))]))
		}
		texts.Append(words)
	}
	likenesses, err := wordmerge.Find(t.Context(), &texts, spellings, 0.5, 1)
	if err != nil {
		t.Fatal(err)
	}
	// By trigrams, good shares 4 of 5 with goood and 3 of 6 with goods, and train 4 of 7 with trains.
	for least, want := range map[wordmerge.Thresholds][]string{
		{Cosine: 0.7, Jaccard: 0.5}:  {"goood>good", "trains>train"},
		{Cosine: 0.7, Jaccard: 0.8}:  {"goood>good"},
		{Cosine: 0.7, Jaccard: 0.81}: nil,
		{Cosine: -1, Jaccard: 0.5}:   {"goood>good", "goods>good", "trains>train"},
	} {
		var got []string
		for word, into := range likenesses.Merged(least) {
			if int(into) != word {
				got = append(got, spellings[word]+">"+spellings[into])
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%+v merges %v, want %v", least, got, want)
		}
	}
}
