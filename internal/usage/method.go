package usage

import (
	"slices"
	"strings"
)

// NeedsMethod refuses a flag that was given although none of the chosen methods is among those that heed it.
func NeedsMethod(flag string, given bool, chosen []string, heeding ...string) error {
	if !given || slices.ContainsFunc(chosen, func(method string) bool { return slices.Contains(heeding, method) }) {
		return nil
	}
	return Errorf("%s has no effect on %s: it needs --method %s", flag, strings.Join(chosen, " or "), strings.Join(heeding, " or "))
}
