package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tweetloc/tweetloc/internal/durable"
)

// stdin is the path that stands for standard input.
const stdin = "-"

// ErrNoFiles means that a folder is empty, or that a glob matches nothing.
var ErrNoFiles = errors.New("no files found")

// Expand returns the files that the given files, folders and globs name, each once, in the order
// given and otherwise by name. Within a folder it leaves out names that start with "." or "_", and pipes.
func Expand(patterns []string) ([]string, error) {
	var paths []string
	for _, pattern := range patterns {
		found, err := expand(pattern)
		if err != nil {
			return nil, err
		}
		paths = append(paths, found...)
	}
	seen := make(map[string]bool, len(paths))
	return slices.DeleteFunc(paths, func(path string) bool {
		path = filepath.Clean(path)
		repeated := seen[path]
		seen[path] = true
		return repeated
	}), nil
}

func expand(pattern string) (paths []string, err error) {
	if pattern == stdin {
		return []string{stdin}, nil
	}
	matches := []string{pattern}
	switch info, err := os.Stat(pattern); {
	case err == nil && !info.IsDir(): // perhaps a pipe, which is read only when it is named
		return matches, nil
	case durable.Exists(pattern):
	case !strings.ContainsAny(pattern, "*?[{"):
		return nil, fmt.Errorf("%s: no such file or folder", pattern)
	default:
		if matches, err = doublestar.FilepathGlob(pattern, doublestar.WithFailOnIOErrors(), doublestar.WithNoHidden()); err != nil {
			return nil, fmt.Errorf("%s: %w", pattern, err)
		}
		slices.Sort(matches)
	}
	for _, match := range matches {
		if paths, err = appendFiles(paths, match); err != nil {
			return nil, err
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s: %w", pattern, ErrNoFiles)
	}
	return paths, nil
}

func appendFiles(paths []string, path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil || info.Mode().IsRegular() { // the fault of a broken link is left to its reader
		return append(paths, path), nil
	} else if !info.IsDir() {
		return paths, nil
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == accountArchivePage }) {
		scripts, err := doublestar.Glob(os.DirFS(path), accountArchiveTweets)
		for _, script := range scripts {
			paths = append(paths, filepath.Join(path, script))
		}
		return paths, err
	}
	for _, entry := range entries {
		if !hidden(entry.Name()) {
			if paths, err = appendFiles(paths, filepath.Join(path, entry.Name())); err != nil {
				return nil, err
			}
		}
	}
	return paths, nil
}

func hidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }
