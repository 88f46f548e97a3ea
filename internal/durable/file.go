package durable

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
)

// File is a new file in a place where no reader looks until it is renamed.
type File struct{ file *os.File }

// Create starts a File, making the folders that lead to it.
func Create(path string) (*File, error) {
	if err := makeDir(filepath.Dir(path)); err != nil {
		return nil, err
	}
	var f File
	err := attempt("create", path, func() (err error) {
		f.file, err = os.Create(path)
		return err
	})
	return &f, err
}

func (f *File) Write(data []byte) (n int, err error) {
	err = attempt("write", f.file.Name(), func() error {
		n, err = f.file.Write(data)
		return err
	})
	return n, err
}

// Close puts the content on the disk and closes the file.
func (f *File) Close() error {
	return errors.Join(attempt("sync", f.file.Name(), f.file.Sync), f.file.Close())
}

// Abandon closes the file without waiting for the disk. It does nothing after Close.
func (f *File) Abandon() { f.file.Close() }

// WriteFile replaces the file at path with data in one step.
func WriteFile(path string, data []byte) error {
	return ReplaceFile(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// ReplaceFile replaces the file at path, in one step, with what write writes. On an error the old file stays.
func ReplaceFile(path string, write func(io.Writer) error) error {
	return replace(path, func(path, staged string) error {
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("%s is not a plain file: give --out a file's name", path)
		}
		file, err := Create(staged)
		if err != nil {
			return err
		}
		defer file.Abandon()
		if err := write(file); err != nil {
			return err
		}
		if err := file.Close(); err != nil {
			return err
		}
		return Rename(staged, path)
	})
}

// replace gives build the sole use of path and of a free name beside it, which is cleared afterwards.
func replace(path string, build func(path, staged string) error) error {
	path, err := resolve(path)
	if err != nil {
		return err
	}
	if err := checkOutsideRun(path); err != nil {
		return err
	}
	if err := makeDir(filepath.Dir(path)); err != nil {
		return err
	}
	unlock, err := lock(beside(path, lockSuffix), path)
	if err != nil {
		return err
	}
	defer unlock()
	staged := beside(path, stagedSuffix)
	if err := Remove(staged); err != nil {
		return err
	}
	if err := build(path, staged); err != nil {
		_ = Remove(staged) // the first error is the one that explains
		return err
	}
	return Remove(staged)
}

// The hidden names that a replacement uses beside its target.
const (
	lockSuffix   = ".tweetloc-lock"
	stagedSuffix = ".tweetloc-new"
	oldSuffix    = ".tweetloc-old"
)

func beside(path, suffix string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+suffix)
}

// TempFile makes a file in dir, or in the system's temporary folder if dir is "". Where the
// system allows it the file has no name, so that not even a kill leaves a copy of anybody's text.
func TempFile(dir string) (file *os.File, discard func(), err error) {
	if file, err = os.CreateTemp(dir, ".tweetloc-*.tmp"); err != nil {
		return nil, nil, err
	}
	named := os.Remove(file.Name()) != nil
	return file, func() {
		file.Close()
		if named {
			os.Remove(file.Name())
		}
	}, nil
}
