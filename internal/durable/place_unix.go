//go:build unix

package durable

import (
	"fmt"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// CheckPlace returns an error if no new file or folder could be renamed to path. It changes
// nothing, and lets a command refuse a read-only disk or a mount point before doing long work.
func CheckPlace(path string) error {
	resolved, err := resolve(path)
	if err != nil {
		return fmt.Errorf("%s cannot be written: %w", path, err)
	}
	parent := filepath.Dir(resolved)
	for !Exists(parent) {
		parent = filepath.Dir(parent)
	}
	var inner, outer unix.Stat_t
	// On an overlay file system, a plain file too can have another device than its folder.
	if unix.Stat(resolved, &inner) == nil && unix.Stat(parent, &outer) == nil && inner.Mode&unix.S_IFMT == unix.S_IFDIR && inner.Dev != outer.Dev {
		return fmt.Errorf("%s is a mount point, which cannot be replaced in one step: name a place inside it", path)
	}
	if err := unix.Access(parent, unix.W_OK); err != nil {
		return fmt.Errorf("%s cannot be written: %s: %w", path, parent, err)
	}
	return nil
}
