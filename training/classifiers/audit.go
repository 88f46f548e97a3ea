package classifiers

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

const conflictsShown = 5

// Audit describes labelled texts. Texts are copies if they differ only in case, digits, punctuation, links, mentions and "RT".
type Audit struct {
	Examples    int            `json:"examples"`
	Labels      map[string]int `json:"labels"`
	Repeated    int            `json:"repeated"`    // examples that copy an earlier one
	Conflicting int            `json:"conflicting"` // texts whose copies have different labels
	Conflicts   []string       `json:"conflicts"`   // the first few of those
}

func (c corpus) audit() Audit {
	audit := Audit{Examples: len(c.examples), Labels: map[string]int{}, Conflicts: []string{}}
	firstClass, conflicting := map[string]int{}, map[string]bool{}
	for _, e := range c.examples {
		audit.Labels[c.labels[e.class]]++
		class, repeated := firstClass[e.gist]
		if !repeated {
			firstClass[e.gist] = e.class
			continue
		}
		audit.Repeated++
		if class != e.class && !conflicting[e.gist] {
			if conflicting[e.gist] = true; len(audit.Conflicts) < conflictsShown {
				audit.Conflicts = append(audit.Conflicts, e.text)
			}
		}
	}
	audit.Conflicting = len(conflicting)
	return audit
}

func (a Audit) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "%d examples", a.Examples)
	for _, label := range slices.Sorted(maps.Keys(a.Labels)) {
		fmt.Fprintf(&text, ", %d %s", a.Labels[label], label)
	}
	if a.Repeated > 0 {
		fmt.Fprintf(&text, "\n%d repeat an earlier text, and stay on its side of every split", a.Repeated)
	}
	if a.Conflicting > 0 {
		fmt.Fprintf(&text, "\n%d texts have conflicting labels, among them:", a.Conflicting)
		for _, conflict := range a.Conflicts {
			fmt.Fprintf(&text, "\n  %.100q", conflict)
		}
	}
	return text.String()
}
