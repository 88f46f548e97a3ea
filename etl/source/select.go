package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Select is Expand for storage that another program has listed. The glob, which may be empty, and the files' names start from the same folder.
func Select(glob string, names []string) (selected []string, err error) {
	if !doublestar.ValidatePattern(glob) {
		return nil, fmt.Errorf("%s: %w", glob, doublestar.ErrBadPattern)
	}
	unnamed := func(step string) bool { return strings.HasPrefix(step, ".") && !strings.Contains("/"+glob, "/.") }
	for _, name := range names {
		steps := strings.Split(name, "/")
		for n := range len(steps) + 1 { // the glob may match the file, or a folder above it
			if doublestar.MatchUnvalidated(glob, strings.Join(steps[:n], "/")) && (n == 0) == (glob == "") &&
				!slices.ContainsFunc(steps[:n], unnamed) && !slices.ContainsFunc(steps[n:], hidden) {
				selected = append(selected, name)
				break
			}
		}
	}
	slices.Sort(selected)
	return selected, nil
}
