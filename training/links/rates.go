package links

import (
	"math"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/tweetloc/tweetloc/models/link"
)

// longestDelay is the thesis's, in minutes.
const longestDelay = 30

// The samples of incident tweets.
const (
	geotagged = iota
	located
	both
)

var sampleNames = [...]string{geotagged: "geotagged", located: "located", both: "both"}

func sampleOf(report link.Report) int {
	if report.Inferred {
		return located
	}
	return geotagged
}

// linked counts, for each sample and each whole number of minutes, the tweets and crashes with a link of at most that delay.
type linked [len(sampleNames)][longestDelay + 1]struct{ tweets, crashes int }

// countLinked links the reports, which the index holds, to crashes at the times that when gives.
func countLinked(reports []link.Report, index *link.Index, crashes []link.Crash, when func(time.Time) time.Time) (counts linked, err error) {
	const never = longestDelay + 1
	soonestCrash := slices.Repeat([]int8{never}, len(reports))
	links := 0
	for _, crash := range crashes {
		at, soonestTweet := when(crash.Time), [...]int8{never, never, never}
		index.Near(crash.Point, at, at.Add(longestDelay*time.Minute), func(report int, _ float64) {
			minutes, sample := int8((reports[report].Time.Sub(at)+time.Minute-1)/time.Minute), sampleOf(reports[report])
			links++
			soonestCrash[report] = min(soonestCrash[report], minutes)
			soonestTweet[sample], soonestTweet[both] = min(soonestTweet[sample], minutes), min(soonestTweet[both], minutes)
		})
		if links > link.MostLinks {
			return counts, link.ErrTooManyLinks
		}
		for sample, soonest := range soonestTweet {
			for minutes := soonest; minutes < never; minutes++ {
				counts[sample][minutes].crashes++
			}
		}
	}
	for report, soonest := range soonestCrash {
		for minutes := soonest; minutes < never; minutes++ {
			counts[sampleOf(reports[report])][minutes].tweets++
			counts[both][minutes].tweets++
		}
	}
	return counts, nil
}

// Rate is a share of tweets or of crashes that are linked, from 0 to 1.
type Rate struct {
	Observed float64 `json:"observed"`
	Chance   *Chance `json:"chance"` // nil when there are too few days to shift the crashes
}

// Chance is what a rate comes to when the crashes are moved to other days.
type Chance struct {
	Mean float64 `json:"mean"`
	// Low and High bound the rate that tweets unrelated to the crashes would reach 19 times in 20.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	Lift float64 `json:"lift"` // the observed rate less Mean
}

// leastShifts is the least number from which a spread can be judged.
const leastShifts = 3

// newRate takes the observed count, then that of each shift, out of a total.
func newRate(counts []float64, total int) Rate {
	all := float64(max(total, 1))
	rate, shifts := Rate{Observed: counts[0] / all}, float64(len(counts)-1)
	if shifts == 0 {
		return rate
	}
	// Student's prediction interval. A few shifts can agree by luck, so the variance is at least a binomial count's.
	mean, variance := stat.MeanVariance(counts[1:], nil)
	variance = max(variance, (mean+0.5)*(1-mean/all))
	reach := distuv.StudentsT{Sigma: 1, Nu: shifts - 1}.Quantile(0.975) * math.Sqrt(variance*(1+1/shifts))
	rate.Chance = &Chance{Mean: mean / all, Low: max(0, (mean-reach)/all), High: min(1, (mean+reach)/all), Lift: (counts[0] - mean) / all}
	return rate
}

// beatsChance reports whether the observed rate lies above the interval of chance.
func (r Rate) beatsChance() bool { return r.Chance != nil && r.Observed > r.Chance.High }
