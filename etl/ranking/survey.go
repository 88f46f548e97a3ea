package ranking

import (
	"fmt"
	"slices"
)

// survey is what a file's entries say of its features.
type survey struct {
	present    []bool // by index
	rows       int
	entries    int
	writesZero bool

	lastEntries int  // of the last row
	unended     bool // no line end follows it
}

func (s *survey) add(l *lines) {
	s.rows, s.entries = s.rows+len(l.labels), s.entries+len(l.indices)
	s.writesZero = s.writesZero || slices.Contains(l.values, 0)
	if rows := len(l.labels); rows > 0 {
		s.lastEntries, s.unended = l.ends[rows]-l.ends[rows-1], l.unended
	}
	for _, index := range l.indices {
		if int(index) >= len(s.present) {
			s.present = append(s.present, make([]bool, int(index)+1-len(s.present))...)
		}
		s.present[index] = true
	}
}

func (s *survey) has(index int) bool { return index < len(s.present) && s.present[index] }

// width is the number of features, constant ones included, but for index 0.
func (s *survey) width() int { return len(s.present) - 1 }

func (s *survey) distinct() (count int) {
	for _, present := range s.present {
		if present {
			count++
		}
	}
	return count
}

// fits returns an error if the text counts its indices otherwise than a model does, or
// plainly does not mean zero by leaving out one of the model's. Needed may be nil, for all.
func (s *survey) fits(path string, indices []int, needed []bool) error {
	if s.has(0) && slices.Min(indices) == 1 {
		return fmt.Errorf("%s counts its indices from 0, but the model's start at 1: raise each index by one", path)
	}
	complete := s.writesZero && s.entries == s.rows*s.distinct()
	for i, index := range indices {
		switch needed := needed == nil || needed[i]; {
		case s.has(index) || s.entries == 0:
		case index == 0 && (needed || s.has(slices.Max(indices)+1)):
			return fmt.Errorf("%s seems to count its indices from 1, but the model's %s0 is index 0: lower each index by one, "+
				"or score Parquet columns named as the model's features (if the indices are right, add 0:0 to any line)", path, columnPrefix)
		case needed && complete:
			return fmt.Errorf("%s lists every value, even zeros, but has no index %d, which the model needs", path, index)
		}
	}
	return nil
}

// checkEnd returns an error if text that lists every value breaks off within its last line.
func (s *survey) checkEnd(path string) error {
	if whole := s.distinct(); s.unended && s.writesZero && s.lastEntries < whole && s.entries-s.lastEntries == (s.rows-1)*whole {
		return fmt.Errorf("%s is cut short: its last line has %d of %d values, and no line end", path, s.lastEntries, whole)
	}
	return nil
}
