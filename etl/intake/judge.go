package intake

import (
	"fmt"

	"github.com/tweetloc/tweetloc/etl/source"
)

// hopelessAfter is how many bad records, with no good one, end the reading of a file.
const hopelessAfter = 100_000

// judge decides whether each file may be used.
type judge struct {
	noun       string
	maxBad     float64
	allowEmpty bool
	total      Report

	file          Report
	foreign, torn int64

	pathYielded bool
	firstSkip   error
}

func (j *judge) count(file *source.File, counts Counts, problems []Problem, foreign, torn int64) error {
	for i := range problems {
		problems[i].File = file.Name
	}
	j.file.Add(Report{Counts: counts, Problems: problems})
	j.foreign += foreign
	j.torn += torn
	if j.file.SetAside >= hopelessAfter && !j.yielded() && !file.Member && j.maxBad < 1 {
		return j.errNothing(file.Name)
	}
	return nil
}

func (j *judge) yielded() bool { return j.file.Rows+j.file.Withdrawals+j.file.Limits > 0 }

func (j *judge) errNothing(name string) error {
	if len(j.file.Problems) == 0 {
		return fmt.Errorf("%s holds no %s: it has no records", name, j.noun)
	}
	first := j.file.Problems[0]
	return fmt.Errorf("%s holds no %s: line %d: %s", name, j.noun, first.Line, first.Reason)
}

func (j *judge) endFile(file *source.File, noTable error) error {
	bad, records := j.file.SetAside-j.torn, j.file.Read-j.file.KeepAlives
	switch {
	case !j.yielded() && file.Member && bad == j.foreign:
		if j.firstSkip == nil && noTable != nil {
			j.firstSkip = fmt.Errorf("%s: %w", file.Name, noTable)
		} else if j.firstSkip == nil {
			j.firstSkip = j.errNothing(file.Name)
		}
		j.file = Report{Skipped: []string{file.Name}}
	case records == 0 && j.allowEmpty:
		j.file.Empty, j.pathYielded = []string{file.Name}, true
	case noTable != nil:
		return fmt.Errorf("%s: %w", file.Name, noTable)
	case !j.yielded():
		return j.errNothing(file.Name)
	case float64(bad) > j.maxBad*float64(records) && (bad > 1 || j.maxBad == 0):
		first := j.file.Problems[0]
		return fmt.Errorf("%s: %d of %d records are bad, more than the share of %v that --max-bad allows; the first is on line %d: %s",
			file.Name, bad, records, j.maxBad, first.Line, first.Reason)
	default:
		j.file.Files, j.pathYielded = 1, true
	}
	j.total.Add(j.file)
	j.file, j.foreign, j.torn = Report{}, 0, 0
	return nil
}

func (j *judge) endPath(path string) error {
	yielded, firstSkip := j.pathYielded, j.firstSkip
	j.pathYielded, j.firstSkip = false, nil
	switch {
	case yielded:
		return nil
	case firstSkip != nil:
		return fmt.Errorf("no file in %s holds %s; the first: %w", path, j.noun, firstSkip)
	}
	return fmt.Errorf("%s holds no %s: the archive is empty", path, j.noun)
}
