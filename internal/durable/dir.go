package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// ReplaceDir replaces a folder, in one step, with the one that fill writes. On an error the old folder stays.
// It refuses a folder of another kind, and one that holds any file which an earlier call did not write.
func ReplaceDir(dir, kind string, fill func(staged string) error) error {
	return replace(dir, func(dir, staged string) error {
		if err := settle(dir); err != nil {
			return err
		}
		if err := checkReplaceable(dir, kind); err != nil {
			return err
		}
		if err := makeDir(staged); err != nil {
			return err
		}
		if err := fill(staged); err != nil {
			return err
		}
		files, err := listFiles(staged)
		if err != nil {
			return err
		}
		if err := writeMarker(staged, kind, files); err != nil {
			return err
		}
		for _, folder := range folders(files) {
			if err := syncDir(filepath.Join(staged, folder)); err != nil {
				return err
			}
		}
		if err := checkReplaceable(dir, kind); err != nil { // filling may have taken hours
			return err
		}
		return swapIn(staged, dir)
	})
}

func swapIn(staged, dir string) error {
	if !Exists(dir) {
		return Rename(staged, dir)
	}
	err := attempt("exchange", dir, func() error { return exchange(staged, dir) })
	if err == nil {
		return syncDir(filepath.Dir(dir))
	} else if !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	// Without an exchange the folder is absent between two renames, and settle mends a kill there.
	if err := Rename(dir, beside(dir, oldSuffix)); err != nil {
		return err
	}
	return errors.Join(Rename(staged, dir), settle(dir))
}

// settle puts back the folder that swapIn moved aside or, if a new one took its place, removes it.
func settle(dir string) error {
	old := beside(dir, oldSuffix)
	if Exists(old) && !Exists(dir) {
		return Rename(old, dir)
	}
	return Remove(old)
}

// ClearLeftovers removes what killed replacements left directly in dir. The caller must have claimed dir or a folder above it.
func ClearLeftovers(dir string) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		name := entry.Name()
		if target, movedAside := strings.CutSuffix(name[1:], oldSuffix); movedAside {
			err = errors.Join(err, settle(filepath.Join(dir, target)))
		} else if isLeftover(name) && name != lockSuffix {
			err = errors.Join(err, Remove(filepath.Join(dir, name)))
		}
	}
	return err
}

func checkReplaceable(dir, kind string) error {
	if err := CheckOwner(dir, kind); err != nil || !Exists(dir) {
		return err
	}
	found, err := readMarker(dir)
	if err != nil {
		return err
	}
	files, err := listFiles(dir)
	for _, name := range files {
		if _, ours := slices.BinarySearch(found.Files, name); !ours {
			return foreign(dir, name)
		}
	}
	return err
}

// listFiles returns the sorted, slash-separated names of the files below dir.
func listFiles(dir string) (names []string, err error) {
	err = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !incidental(entry.Name()) {
			names = append(names, name)
		}
		return err
	})
	slices.Sort(names)
	return names, err
}

func folders(files []string) []string {
	names := make([]string, len(files))
	for i, name := range files {
		names[i] = filepath.Dir(name)
	}
	return slices.Compact(names)
}
