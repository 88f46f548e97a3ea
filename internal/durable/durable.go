// Package durable changes files and folders so that a kill, a power cut or a full disk leaves
// either the old content or the new. Every write, sync, rename and removal of the program goes
// through it, so that a test can make any one of them fail.
package durable

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"syscall"
)

var fault atomic.Pointer[func(operation, path string) error]

// Inject has fail called before each operation, from any goroutine, until restore is called.
// An error from fail is returned in place of doing the operation. It is meant for tests.
func Inject(fail func(operation, path string) error) (restore func()) {
	fault.Store(&fail)
	return func() { fault.Store(nil) }
}

func attempt(operation, path string, do func() error) error {
	if fail := fault.Load(); fail != nil {
		if err := (*fail)(operation, path); err != nil {
			return &fs.PathError{Op: operation, Path: path, Err: err}
		}
	}
	return do()
}

// Rename moves a file or folder in one step, making the folders that lead to its new place.
func Rename(from, to string) error {
	if err := makeDir(filepath.Dir(to)); err != nil {
		return err
	}
	if err := attempt("rename", to, func() error { return os.Rename(from, to) }); err != nil {
		return err
	}
	return syncDir(filepath.Dir(to))
}

// Remove deletes a file, or a folder with all that it holds. A missing one is no error.
func Remove(path string) error {
	if !Exists(path) {
		return nil
	}
	if err := attempt("remove", path, func() error { return os.RemoveAll(path) }); err != nil {
		return err
	}
	return syncDir(filepath.Dir(path))
}

// Empty replaces a folder with an empty one. A kill leaves it whole, absent or empty, and perhaps a leftover beside it.
func Empty(dir string) error {
	if Exists(dir) {
		if err := Rename(dir, beside(dir, stagedSuffix)); err != nil {
			return err
		}
	}
	return errors.Join(makeDir(dir), Remove(beside(dir, stagedSuffix)))
}

// makeDir makes a folder and those that lead to it.
func makeDir(dir string) error {
	if Exists(dir) {
		return nil
	}
	parent := filepath.Dir(dir)
	if parent != dir {
		if err := makeDir(parent); err != nil {
			return err
		}
	}
	if err := attempt("mkdir", dir, func() error { return os.MkdirAll(dir, 0o777) }); err != nil {
		return err
	}
	return syncDir(parent)
}

// Exists reports whether anything is at path. It is also true when that cannot be found out,
// which leaves the error to the operation that follows.
func Exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}

func syncDir(dir string) error {
	return attempt("sync", dir, func() error {
		if runtime.GOOS == "windows" { // it cannot sync a folder
			return nil
		}
		folder, err := os.Open(dir)
		if err != nil {
			return err
		}
		defer folder.Close()
		if err := folder.Sync(); !errors.Is(err, syscall.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
			return err
		}
		return nil // nor can some network file systems
	})
}

// resolve returns path's absolute form with links followed, though its last parts may not exist yet.
func resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if parent := filepath.Dir(path); errors.Is(err, fs.ErrNotExist) && parent != path {
		resolved, err = resolve(parent)
		return filepath.Join(resolved, filepath.Base(path)), err
	}
	return resolved, err
}
