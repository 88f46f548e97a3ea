package merge

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/tweetloc/tweetloc/etl/intake"
)

const (
	// ProblemsName is the file in a table's folder that lists, as JSON lines, the records that were set aside.
	ProblemsName = "_set_aside.jsonl"
	// digestsName lists a digest of the rows of each file that a versioned table has taken.
	digestsName = "_ingested.txt"

	keptProblems = 100_000
)

func (m *Merge[T]) readSideFile(name string) ([]byte, error) {
	content, err := os.ReadFile(filepath.Join(m.dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return content, err
}

// noteDigests records the inputs, and reports which of them the table has taken before.
// Without it, reading an old export again would undo the corrections of a newer one.
func (m *Merge[T]) noteDigests() (applied []bool, err error) {
	applied = make([]bool, len(m.digests))
	if !m.kind.versioned {
		return applied, nil
	}
	content, err := m.readSideFile(digestsName)
	if err != nil {
		return nil, err
	}
	known := map[string]bool{}
	for line := range bytes.Lines(content) {
		known[string(line)] = true
	}
	for i, digest := range m.digests {
		line := fmt.Sprintf("%016x\n", digest)
		if applied[i] = known[line]; !applied[i] {
			content = append(content, line...)
		}
	}
	if !slices.Contains(applied, false) {
		return applied, nil
	}
	return applied, m.editor.StageFile(digestsName, content)
}

// stageProblems keeps the latest problems, each file's from the last time that it was read.
func (m *Merge[T]) stageProblems(paths []string, problems []intake.Problem) error {
	before, err := m.readSideFile(ProblemsName)
	if err != nil {
		return err
	}
	reread := map[string]bool{}
	for _, name := range paths {
		reread[path.Clean(name)] = true
	}
	listed := map[intake.Problem]bool{}
	for _, problem := range problems {
		listed[problem] = true
	}
	var kept []intake.Problem
	for line := range bytes.Lines(before) {
		var problem intake.Problem
		if json.Unmarshal(line, &problem) == nil && (listed[problem] || !within(problem.File, reread)) {
			kept = append(kept, problem)
			delete(listed, problem)
		}
	}
	kept = append(kept, slices.DeleteFunc(slices.Clone(problems), func(p intake.Problem) bool { return !listed[p] })...)
	var after bytes.Buffer
	for _, problem := range kept[max(0, len(kept)-keptProblems):] {
		if err := json.NewEncoder(&after).Encode(problem); err != nil {
			return err
		}
	}
	switch {
	case bytes.Equal(before, after.Bytes()):
	case after.Len() == 0:
		m.editor.Remove(ProblemsName)
	default:
		return m.editor.StageFile(ProblemsName, after.Bytes())
	}
	return nil
}

// within reports whether a file is one of the paths, or a member of one.
func within(file string, paths map[string]bool) bool {
	for file = path.Clean(file); !paths[file]; file = path.Dir(file) {
		if file == path.Dir(file) {
			return false
		}
	}
	return true
}
