package study

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/tweetloc/tweetloc/data/geo"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/training/locators"
	"github.com/tweetloc/tweetloc/training/metrics"
	"github.com/tweetloc/tweetloc/training/partition"
)

const curvePoints = 25

// cohort is a group's subjects, by number, and how much each counts.
type cohort struct {
	group   Group
	rows    []int
	weights []float64
	total   float64
}

func (s *cohort) add(row int, weight float64) {
	s.rows, s.weights, s.total = append(s.rows, row), append(s.weights, weight), s.total+weight
}

// pick returns a value for each of a cohort's subjects.
func pick[T, V any](s cohort, all []T, value func(T) V) []V {
	picked := make([]V, len(s.rows))
	for i, row := range s.rows {
		picked[i] = value(all[row])
	}
	return picked
}

func (r *Results) cohorts() []cohort {
	cohorts := []cohort{{group: NewAuthors}, {group: KnownAuthors}, {group: All}, {group: EqualLeaves}}
	points := make([]geo.Point, len(r.Subjects))
	for row, subject := range r.Subjects {
		points[row] = subject.point
		for i, s := range cohorts {
			if s.group == subject.Group || s.group == All {
				cohorts[i].add(row, 1)
			}
		}
	}
	for _, leaf := range partition.Divide(points, partition.Quadtree, locators.DefaultBucket(len(points))) {
		for _, row := range leaf {
			cohorts[len(cohorts)-1].add(row, 1/float64(len(leaf)))
		}
	}
	return slices.DeleteFunc(cohorts, func(s cohort) bool { return len(s.rows) == 0 })
}

// measure turns the answers into figures.
func (r *Results) measure(baseline int) {
	cohorts, radiusKm := r.cohorts(), r.Settings.RadiusKm
	parallel.For(len(r.Methods), func(_, i int) {
		method := &r.Methods[i]
		for _, s := range cohorts {
			figures := method.measure(s, radiusKm)
			if i != baseline && s.group != EqualLeaves {
				figures.Against = method.against(&r.Methods[baseline], s, r.Settings)
			}
			method.Figures = append(method.Figures, figures)
		}
	})
}

type weightedAnswer struct {
	Answer
	weight float64
}

func (r *Result) measure(s cohort, radiusKm float64) Figures {
	figures := Figures{Group: s.group, Tweets: len(s.rows), Ranking: r.ranking(s)}
	var answers []weightedAnswer
	for i, row := range s.rows {
		if answer := r.Answers[row]; !math.IsNaN(answer.ErrorKm) {
			answers = append(answers, weightedAnswer{answer, s.weights[i]})
		}
	}
	if len(answers) == 0 {
		return figures
	}
	slices.SortFunc(answers, func(a, b weightedAnswer) int { return cmp.Compare(a.ErrorKm, b.ErrorKm) })
	errors, weights, answered := make([]float64, len(answers)), make([]float64, len(answers)), 0.0
	for i, answer := range answers {
		errors[i], weights[i], answered = answer.ErrorKm, answer.weight, answered+answer.weight
	}
	within := func(km float64) float64 { return min(1, stat.CDF(km, stat.Empirical, errors, weights)) }
	figures.Coverage = min(1, answered/s.total)
	figures.Right = figures.Coverage * within(radiusKm)
	figures.Answered = &Errors{
		MeanKm: stat.Mean(errors, weights), MedianKm: stat.Quantile(0.5, stat.Empirical, errors, weights),
		P90Km: stat.Quantile(0.9, stat.Empirical, errors, weights), Within1: within(1), Within161: within(161),
	}
	if s.group != EqualLeaves {
		figures.Curve = curve(answers, len(s.rows), radiusKm)
	}
	return figures
}

// curve never parts answers of equal confidence, since no threshold could.
func curve(answers []weightedAnswer, tweets int, radiusKm float64) (points []Threshold) {
	answers = slices.DeleteFunc(answers, func(a weightedAnswer) bool { return math.IsNaN(a.Confidence) })
	slices.SortFunc(answers, func(a, b weightedAnswer) int { return cmp.Compare(b.Confidence, a.Confidence) })
	right, lastStep := 0.0, 0
	for i, answer := range answers {
		if answer.ErrorKm <= radiusKm {
			right++
		}
		if step := (i + 1) * curvePoints / len(answers); step > lastStep && (i+1 == len(answers) || answers[i+1].Confidence < answer.Confidence) {
			points, lastStep = append(points, Threshold{answer.Confidence, float64(i+1) / float64(tweets), right / float64(i+1)}), step
		}
	}
	return points
}

func (r *Result) against(baseline *Result, s cohort, settings Settings) *Tests {
	errorKm, right := func(a Answer) float64 { return a.ErrorKm }, func(a Answer) bool { return a.ErrorKm <= settings.RadiusKm }
	tests := &Tests{
		Error: metrics.PairedT(pick(s, r.Answers, errorKm), pick(s, baseline.Answers, errorKm)),
		Right: metrics.McNemar(pick(s, r.Answers, right), pick(s, baseline.Answers, right)),
	}
	if own, other := r.ndcg[len(ndcgDepths)-1], baseline.ndcg[len(ndcgDepths)-1]; own != nil && other != nil {
		same := func(ndcg float64) float64 { return ndcg }
		tests.NDCG = new(metrics.PairedRandomisation(pick(s, own, same), pick(s, other, same), settings.Seed))
	}
	return tests
}
