package ranking

import (
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/internal/parallel"
)

// queryNumbers numbers queries in order of first appearance, and notes which rows belong to each.
type queryNumbers struct {
	numbers map[string]int
	lastID  string
	runs    []queryRun
}

// queryRun is consecutive rows of one query.
type queryRun struct{ query, start, rows int }

func (q *queryNumbers) add(id string, rows int) {
	start := 0
	if len(q.runs) > 0 {
		last := &q.runs[len(q.runs)-1]
		if id == q.lastID {
			last.rows += rows
			return
		}
		start = last.start + last.rows
	} else {
		q.numbers = map[string]int{}
	}
	q.lastID = strings.Clone(id)
	number, known := q.numbers[id]
	if !known {
		number = len(q.numbers)
		q.numbers[q.lastID] = number
	}
	q.runs = append(q.runs, queryRun{number, start, rows})
}

// gather sets the groups, and brings together the rows of any query that lie apart.
func (q *queryNumbers) gather(set *Set) {
	set.Groups, set.IDs = make([]int, len(q.numbers)), make([]string, len(q.numbers))
	for id, number := range q.numbers {
		set.IDs[number] = id
	}
	for _, run := range q.runs {
		set.Groups[run.query] += run.rows
	}
	if len(q.runs) == len(q.numbers) {
		return
	}
	slices.SortStableFunc(q.runs, func(a, b queryRun) int { return a.query - b.query })
	reorder := func(values []float32) []float32 {
		ordered := make([]float32, 0, len(values))
		for _, run := range q.runs {
			ordered = append(ordered, values[run.start:][:run.rows]...)
		}
		return ordered
	}
	set.Labels = reorder(set.Labels)
	parallel.For(len(set.Columns), func(_, i int) { set.Columns[i] = reorder(set.Columns[i]) })
}
