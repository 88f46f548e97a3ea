package dataset

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/internal/durable"
)

const (
	stagingName = "_staging"
	journalName = "journal.json"
)

// Editor changes a table in place, holding its lock. Changes are staged, and Commit applies them in the order
// in which they were asked for, each by one rename. A commit that is cut short is finished by the next Edit.
// Stage, StageFile and Remove are safe for many goroutines.
type Editor struct {
	dir, kind string
	schema    *arrow.Schema
	release   func()

	mu      sync.Mutex
	steps   []step
	writers []*PartWriter
}

// step replaces the named file with a staged one or, if there is none, removes it.
type step struct {
	Name   string `json:"name"`
	Staged string `json:"staged,omitempty"`
}

// Edit opens or starts a table. It refuses a folder that holds anything else, or that another process is editing.
func Edit(dir, kind string, schema *arrow.Schema) (*Editor, error) {
	release, err := durable.Claim(dir, kind)
	if err != nil {
		return nil, err
	}
	e := &Editor{dir: dir, kind: kind, schema: schema, release: release}
	if err := e.replay(); err != nil {
		release()
		return nil, err
	}
	return e, nil
}

// Recover finishes a commit that was cut short, and clears what a killed Editor left. It does nothing to a table at rest.
func Recover(dir, kind string) error {
	if !durable.Exists(filepath.Join(dir, stagingName)) {
		return nil
	}
	e, err := Edit(dir, kind, nil)
	if err != nil {
		return err
	}
	return e.Close()
}

// Parts lists the committed parts, in order of name.
func (e *Editor) Parts() ([]Part, error) { return Parts(e.dir) }

// Stage starts the new content of the named part. Close the writer before Commit.
func (e *Editor) Stage(name string) (*PartWriter, error) {
	w, err := newPartWriter(e.add(name, true), e.kind, e.schema)
	if err == nil {
		e.mu.Lock()
		defer e.mu.Unlock()
		e.writers = append(e.writers, w)
	}
	return w, err
}

// Replace stages records as the named part, or its removal if they have no rows, and returns the number of rows.
func (e *Editor) Replace(name string, records Records) (rows int64, err error) {
	var w *PartWriter
	for record, err := range records {
		if err == nil && w == nil && record.NumRows() > 0 {
			w, err = e.Stage(name)
		}
		if err == nil && w != nil {
			err = w.Write(record)
		}
		if err != nil {
			return 0, err
		}
	}
	if w == nil {
		e.Remove(name)
		return 0, nil
	}
	return w.Rows(), w.Close()
}

// StageFile stages a file's whole content. Unless it is a part, its name or its folder's must start with "_".
func (e *Editor) StageFile(name string, content []byte) error {
	return durable.WriteFile(e.add(name, true), content)
}

// Remove stages the removal of a file.
func (e *Editor) Remove(name string) { e.add(name, false) }

func (e *Editor) add(name string, staged bool) (path string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	s := step{Name: name}
	if staged {
		s.Staged = strconv.Itoa(len(e.steps))
	}
	e.steps = append(e.steps, s)
	return e.staging(s.Staged)
}

// Commit applies what is staged. The Editor can then stage more.
func (e *Editor) Commit() error {
	if slices.ContainsFunc(e.writers, func(w *PartWriter) bool { return !w.closed }) {
		return fmt.Errorf("a staged part of %s is unfinished", e.dir)
	}
	if err := e.keepReadable(); err != nil {
		return err
	}
	steps := e.steps
	e.steps, e.writers = nil, nil
	if len(steps) > 0 {
		if err := durable.WriteJSON(e.staging(journalName), steps); err != nil {
			return err
		}
	}
	return e.replay()
}

// keepReadable adds the steps that give the table a file without rows for as long as it has no other.
func (e *Editor) keepReadable() error {
	t, err := list(e.dir)
	if err != nil {
		return err
	}
	parts := map[string]bool{}
	for _, part := range t.Parts {
		parts[part.Name] = true
	}
	bare := len(parts) == 0 && len(e.steps) == 0
	for _, s := range e.steps {
		if s.Staged != "" && filepath.Ext(s.Name) == extension {
			parts[s.Name] = true
		} else {
			delete(parts, s.Name)
		}
		bare = bare || len(parts) == 0
	}
	if bare && t.empty == nil {
		if err := writeEmpty(e.add(emptyName, true), e.kind, e.schema); err != nil {
			return err
		}
		last := len(e.steps) - 1
		e.steps = append([]step{e.steps[last]}, e.steps[:last]...)
	}
	if len(parts) > 0 && (bare || t.empty != nil) {
		e.Remove(emptyName)
	}
	return nil
}

// Close drops what was not committed, and releases the lock.
func (e *Editor) Close() error {
	defer e.release()
	for _, w := range e.writers {
		w.file.Abandon()
	}
	if durable.Exists(e.staging(journalName)) { // a commit failed halfway, and the next Edit needs its files
		return nil
	}
	return durable.Remove(e.staging(""))
}

// replay carries out the journal, if there is one, and clears the staging folder.
func (e *Editor) replay() error {
	journal := e.staging(journalName)
	content, err := os.ReadFile(journal)
	if errors.Is(err, fs.ErrNotExist) {
		return durable.Remove(e.staging(""))
	} else if err != nil {
		return err
	}
	var steps []step
	if err := json.Unmarshal(content, &steps); err != nil {
		return fmt.Errorf("%s is damaged: %w", journal, err)
	}
	// A staged file that is gone has been renamed, so every step up to it is done; a removal among them must not be repeated.
	next := 0
	for i, s := range steps {
		if !filepath.IsLocal(s.Name) {
			return fmt.Errorf("%s is damaged: %s lies outside the table", journal, s.Name)
		}
		if s.Staged != "" && !durable.Exists(e.staging(s.Staged)) {
			next = i + 1
		}
	}
	for _, s := range steps[next:] {
		if err := e.do(s); err != nil {
			return err
		}
	}
	if err := durable.Remove(journal); err != nil {
		return err
	}
	return durable.Remove(e.staging(""))
}

func (e *Editor) do(s step) error {
	path := filepath.Join(e.dir, s.Name)
	if s.Staged != "" {
		return durable.Rename(e.staging(s.Staged), path)
	}
	if err := durable.Remove(path); err != nil {
		return err
	}
	if left, err := os.ReadDir(filepath.Dir(path)); err == nil && len(left) == 0 {
		return durable.Remove(filepath.Dir(path))
	}
	return nil
}

func (e *Editor) staging(name string) string { return filepath.Join(e.dir, stagingName, name) }
