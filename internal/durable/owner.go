package durable

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

// RunKind is the kind of the nightly job's folder. Only the process that has claimed it may write inside it.
const RunKind = "run"

const (
	markerName    = "_tweetloc.json"
	markerVersion = 1
)

// marker says that tweetloc wrote a folder, and what the folder is.
type marker struct {
	FormatVersion int      `json:"format_version"`
	Kind          string   `json:"kind"`
	Files         []string `json:"files,omitempty"` // of a folder that is replaced whole
}

var claimed sync.Map // the folders that this process holds

// Claim takes a folder for changes in place until release is called. The folder must be new, empty or of this kind.
func Claim(dir, kind string) (release func(), err error) {
	dir, err = resolve(dir)
	if err != nil {
		return nil, err
	}
	if err := CheckOwner(dir, kind); err != nil {
		return nil, err
	}
	if err := makeDir(dir); err != nil {
		return nil, err
	}
	unlock, err := lock(filepath.Join(dir, lockSuffix), dir)
	if err != nil {
		return nil, err
	}
	claimed.Store(dir, true)
	release = func() {
		claimed.Delete(dir)
		unlock()
	}
	if !Exists(filepath.Join(dir, markerName)) {
		if err := writeMarker(dir, kind, nil); err != nil {
			release()
			return nil, err
		}
	}
	return release, nil
}

// CheckOwner returns an error unless dir is new, empty or of this kind, and outside any other process's run folder.
// It lets a command refuse its output before doing long work.
func CheckOwner(dir, kind string) error {
	dir, err := resolve(dir)
	if err != nil {
		return err
	}
	if err := checkOutsideRun(dir); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return fmt.Errorf("the output must be a folder: %w", err)
	}
	found, err := readMarker(dir)
	switch {
	case err != nil:
		return err
	case found.FormatVersion > markerVersion:
		return fmt.Errorf("%s has format version %d and this program knows up to %d: upgrade tweetloc", dir, found.FormatVersion, markerVersion)
	case found.Kind == kind:
		return nil
	case found.Kind != "":
		return fmt.Errorf("%s holds tweetloc's %s, not its %s: choose another output folder (--out)", dir, found.Kind, kind)
	}
	for _, entry := range entries {
		if !incidental(entry.Name()) {
			return foreign(dir, entry.Name())
		}
	}
	return nil
}

func foreign(dir, name string) error {
	return fmt.Errorf("%s holds %s, which tweetloc did not write: move it, or choose another output folder (--out)", dir, name)
}

// incidental reports whether a name is one that we or an operating system leave in any folder.
func incidental(name string) bool {
	return isLeftover(name) || name == markerName || name == ".DS_Store" || name == "Thumbs.db" || name == "lost+found"
}

func isLeftover(name string) bool {
	return strings.HasSuffix(name, lockSuffix) || strings.HasSuffix(name, stagedSuffix) || strings.HasSuffix(name, oldSuffix)
}

func checkOutsideRun(path string) error {
	for dir := filepath.Dir(path); dir != path; path, dir = dir, filepath.Dir(dir) {
		if _, ours := claimed.Load(dir); ours {
			return nil
		}
		if found, _ := readMarker(dir); found.Kind == RunKind {
			return fmt.Errorf("%s belongs to `tweetloc run`, which alone writes there: choose another output (--out)", dir)
		}
	}
	return nil
}

// readMarker returns the zero marker for a folder that has none.
func readMarker(dir string) (found marker, err error) {
	path := filepath.Join(dir, markerName)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return found, nil
	} else if err != nil {
		return found, err
	}
	if err := json.Unmarshal(data, &found); err != nil {
		return found, fmt.Errorf("%s is damaged: %w", path, err)
	}
	return found, nil
}

func writeMarker(dir, kind string, files []string) error {
	return WriteJSON(filepath.Join(dir, markerName), marker{markerVersion, kind, files})
}

// WriteJSON replaces the file at path with value, as indented JSON, in one step.
func WriteJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return WriteFile(path, append(data, '\n'))
}
