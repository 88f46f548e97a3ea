package classifiers

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/ngram"
	"github.com/tweetloc/tweetloc/internal/parallel"
	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/models/link"
)

const (
	// The least numbers of different texts with which some can be held back and the rest still teach anything.
	leastTexts       = 10
	leastTextsALabel = 3
)

// example is a labelled text. Copies of one text have the same gist.
type example struct {
	text, gist string
	class      int
	file       int
}

// corpus is a set of examples with the names of their classes.
type corpus struct {
	examples []example
	labels   []string
	incident int // a class, or classifier.NoIncident
}

// newCorpus gathers the examples of some files, and refuses those from which nothing can be learnt.
func newCorpus(goal Goal, files ...[]table.Labelled) (corpus, error) {
	present := map[string]bool{}
	for _, rows := range files {
		for _, row := range rows {
			present[row.Label] = true
		}
	}
	c := corpus{labels: slices.Sorted(maps.Keys(present))}
	for _, label := range goal.Only {
		if !present[label] {
			return c, usage.Errorf("--only names %q, but the labels are %s", label, quoted(c.labels))
		}
	}
	if len(goal.Only) > 0 {
		c.labels = slices.Compact(slices.Sorted(slices.Values(goal.Only)))
	}
	if err := checkCase(c.labels); err != nil {
		return c, err
	}
	for file, rows := range files {
		for _, row := range rows {
			if class, kept := slices.BinarySearch(c.labels, row.Label); kept && row.Label != "" && strings.TrimSpace(row.Text) != "" {
				c.examples = append(c.examples, example{text: row.Text, class: class, file: file})
			}
		}
	}
	c.findGists()
	if err := c.checkSize(); err != nil {
		return c, err
	}
	return c, c.findIncident(goal)
}

// checkCase refuses one label typed in two ways. They would be two classes, of which only one is linked.
func checkCase(labels []string) error {
	typed := map[string]string{}
	for _, label := range labels {
		lower := strings.ToLower(label)
		if other, seen := typed[lower]; seen {
			return fmt.Errorf("the labels %.40q and %.40q differ only in case: write them alike if they mean the same, and otherwise rename one", other, label)
		}
		typed[lower] = label
	}
	return nil
}

func (c corpus) findGists() {
	parallel.Ranges(len(c.examples), 1024, func(_, start, end int) {
		for i := start; i < end; i++ {
			c.examples[i].gist = cmp.Or(ngram.Gist(c.examples[i].text), c.examples[i].text)
		}
	})
}

func (c corpus) checkSize() error {
	switch len(c.labels) {
	case 0:
		return errors.New("there are no labelled texts")
	case 1:
		return fmt.Errorf("every text has the label %q: a classifier needs examples of at least two labels", c.labels[0])
	}
	distinct, seen := make([]int, len(c.labels)), map[example]bool{}
	for _, e := range c.examples {
		if key := (example{gist: e.gist, class: e.class}); !seen[key] {
			seen[key] = true
			distinct[e.class]++
		}
	}
	if len(seen) < leastTexts {
		return fmt.Errorf("too few examples: %d different texts, and training needs at least %d", len(seen), leastTexts)
	}
	if rarest := slices.Index(distinct, slices.Min(distinct)); distinct[rarest] < leastTextsALabel {
		return fmt.Errorf("too few examples of the label %q: %d different texts, and each label needs at least %d; add some, or name the labels to keep with --only",
			c.labels[rarest], distinct[rarest], leastTextsALabel)
	}
	return nil
}

func (c *corpus) findIncident(goal Goal) error {
	switch c.incident = slices.Index(c.labels, link.Selection{Label: goal.Label}.IncidentLabel()); {
	case c.incident >= 0:
	case goal.Label != "":
		return fmt.Errorf("no text has the incident label %q: the labels are %s; name the right one with --label", goal.Label, quoted(c.labels))
	case len(c.labels) == 2:
		sizes := c.classSizes()
		c.incident = slices.Index(sizes, slices.Min(sizes))
	case goal.ExpectedRate > 0 || goal.TargetPrecision > 0:
		return usage.Errorf("--expected-rate and --target-precision need --label, to say which of %s they are for", quoted(c.labels))
	default:
		c.incident = classifier.NoIncident
	}
	return nil
}

func quoted(labels []string) string {
	const most = 12
	if len(labels) > most {
		return fmt.Sprintf("%.40q and %d more", labels[:most], len(labels)-most)
	}
	return fmt.Sprintf("%.40q", labels)
}

func (c corpus) classSizes() []int {
	sizes := make([]int, len(c.labels))
	for _, e := range c.examples {
		sizes[e.class]++
	}
	return sizes
}

func (c corpus) texts() []string {
	return each(c.examples, func(e example) string { return e.text })
}

func (c corpus) classes() []int {
	return each(c.examples, func(e example) int { return e.class })
}

// balanced keeps as many examples of each class as the rarest has, drawn at random.
func (c corpus) balanced(seed uint64) corpus {
	room := slices.Repeat([]int{slices.Min(c.classSizes())}, len(c.labels))
	var kept []int
	for _, i := range rand.New(rand.NewPCG(seed, 1)).Perm(len(c.examples)) {
		if room[c.examples[i].class]--; room[c.examples[i].class] >= 0 {
			kept = append(kept, i)
		}
	}
	slices.Sort(kept)
	return c.subset(kept)
}

func (c corpus) subset(rows []int) corpus {
	c.examples = pick(c.examples, rows)
	return c
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func pick[T any](items []T, rows []int) []T {
	return each(rows, func(row int) T { return items[row] })
}
