package locators

import (
	"math/rand/v2"
	"slices"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/text"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

const (
	heldBackShare = 0.15
	maxHeldBack   = 20_000
)

// split holds back the newest tweets, and halves them at random.
// A text that an earlier tweet already had is in neither half, since finding it again proves nothing.
func split(tweets []table.Tweet, seed uint64) (past, validation, test []table.Tweet) {
	cut := len(tweets) - min(maxHeldBack, int(heldBackShare*float64(len(tweets))))
	later := Novel(tweets[:cut], tweets[cut:])
	if len(later) < 10 { // all texts repeat, so repeats are what the model will meet
		later = tweets[cut:]
	}
	random := rand.New(rand.NewPCG(seed, 0))
	for pair := range slices.Chunk(later, 2) {
		if first := random.IntN(len(pair)); len(pair) == 2 {
			validation, test = append(validation, pair[first]), append(test, pair[1-first])
		}
	}
	return tweets[:cut], validation, test
}

// Novel returns those of the later tweets whose text, links aside, no earlier tweet has.
func Novel(earlier, later []table.Tweet) []table.Tweet {
	seen := make(map[uint64]bool, len(earlier)+len(later))
	for _, fingerprint := range textFingerprints(earlier) {
		seen[fingerprint] = true
	}
	var novel []table.Tweet
	for i, fingerprint := range textFingerprints(later) {
		if !seen[fingerprint] {
			seen[fingerprint], novel = true, append(novel, later[i])
		}
	}
	return novel
}

func textFingerprints(tweets []table.Tweet) []uint64 {
	fingerprints, analysers := make([]uint64, len(tweets)), make([]text.Analyser, parallel.Workers())
	parallel.Ranges(len(tweets), 1024, func(worker, start, end int) {
		for i := start; i < end; i++ {
			fingerprints[i] = analysers[worker].Fingerprint(tweets[i].Text)
		}
	})
	return fingerprints
}
