// Package wordmerge folds a word into a commoner one that is both used and spelt much like it,
// such as "goood" into "good", as Ajao et al. (2018) do before they classify.
package wordmerge

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tweetloc/tweetloc/features/index"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

// Thresholds say how alike two words must be to merge.
type Thresholds struct {
	Cosine  float64 `json:"cosine"`  // of their CBOW vectors
	Jaccard float64 `json:"jaccard"` // of their sets of character trigrams, above 0
}

// Likenesses holds, for each word, the commoner words that are spelt like it.
type Likenesses struct {
	order []int32   // the commonest word first
	alike [][]match // by word, the commonest first
}

type match struct {
	word int32
	Thresholds
}

// Find compares the words of some texts, which list them in order as numbers into spellings.
// A word with no spelling takes part in the vectors but never merges. Pairs below minJaccard are not kept.
func Find(ctx context.Context, texts *index.Lists, spellings []string, minJaccard float64, seed uint64) (*Likenesses, error) {
	counts := make([]int, len(spellings))
	for text := range int32(texts.Len()) {
		for _, word := range texts.At(text) {
			counts[word]++
		}
	}
	vectors, err := trainCBOW(ctx, texts, counts, seed)
	if err != nil {
		return nil, err
	}
	l := &Likenesses{order: make([]int32, len(spellings)), alike: make([][]match, len(spellings))}
	for i := range l.order {
		l.order[i] = int32(i)
	}
	slices.SortStableFunc(l.order, func(a, b int32) int { return cmp.Compare(counts[b], counts[a]) })

	grams, holders := trigrams(spellings, l.order)
	parallel.Ranges(len(l.order), 256, func(_, start, end int) {
		var sharing []int32
		for rank := int32(start); rank < int32(end); rank++ {
			// A word that shares enough trigrams must share one of the rarest few.
			own := grams.At(rank)
			rarest := slices.SortedFunc(slices.Values(own), func(a, b int32) int { return len(holders.At(a)) - len(holders.At(b)) })
			sharing = sharing[:0]
			for _, gram := range rarest[:min(len(own), len(own)-int(math.Floor(minJaccard*float64(len(own))))+1)] {
				sharing = append(sharing, index.Below(holders.At(gram), rank)...)
			}
			slices.Sort(sharing)
			for _, other := range slices.Compact(sharing) {
				if word, overlap := l.order[rank], jaccard(own, grams.At(other)); overlap >= minJaccard {
					l.alike[word] = append(l.alike[word], match{l.order[other], Thresholds{vectors.cosine(word, l.order[other]), overlap}})
				}
			}
		}
	})
	return l, nil
}

// Merged returns the word that stands for each: the commonest that passes both thresholds and is not itself
// merged, or else the word itself. Merges do not chain, so "cat" cannot drift to "dog".
func (l *Likenesses) Merged(least Thresholds) []int32 {
	into := make([]int32, len(l.order))
	for _, word := range l.order {
		into[word] = word
		for _, m := range l.alike[word] {
			if into[m.word] == m.word && m.Cosine >= least.Cosine && m.Jaccard >= least.Jaccard {
				into[word] = m.word
				break
			}
		}
	}
	return into
}

// trigrams returns the ascending trigrams of each word, by rank, and the ascending ranks that hold each trigram.
func trigrams(spellings []string, order []int32) (grams, holders index.Lists) {
	var numbers index.Vocabulary
	var own []int32
	for _, word := range order {
		own = own[:0]
		for letters := []rune("<" + spellings[word] + ">"); len(letters) >= 3; letters = letters[1:] {
			own = append(own, numbers.Add(xxh3.HashString(string(letters[:3]))))
		}
		slices.Sort(own)
		grams.Append(slices.Compact(own))
	}
	return grams, index.Invert(grams.Len(), numbers.Len(), grams.At)
}

// jaccard takes two ascending sets.
func jaccard(a, b []int32) float64 {
	shared := 0
	for _, gram := range a {
		if _, found := slices.BinarySearch(b, gram); found {
			shared++
		}
	}
	return float64(shared) / float64(len(a)+len(b)-shared)
}
