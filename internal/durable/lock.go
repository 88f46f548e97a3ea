package durable

import (
	"errors"
	"fmt"
	"os"

	"github.com/gofrs/flock"
)

// ErrLocked means that another process is writing to the same place.
var ErrLocked = errors.New("in use by another tweetloc: wait for it to end")

// lock takes the operating system's lock on a file, which dies with the process. It does not wait.
func lock(path, guarded string) (unlock func(), err error) {
	for {
		file := flock.New(path, flock.SetPermissions(0o666))
		locked, err := file.TryLock()
		if err != nil {
			return nil, fmt.Errorf("locking %s: %w", guarded, err)
		}
		if !locked {
			return nil, fmt.Errorf("%s is %w", guarded, ErrLocked)
		}
		held, err := file.Stat()
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		if named, err := os.Stat(path); err == nil && os.SameFile(held, named) {
			return func() {
				err := os.Remove(path)
				file.Close()
				if err != nil { // Windows removes only a file that nobody has open
					os.Remove(path)
				}
			}, nil
		}
		file.Close() // the last holder removed this file as we opened it
	}
}
