// Package faults makes each write, sync, rename and removal of some work fail in turn. It is for tests.
package faults

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/tweetloc/tweetloc/internal/durable"
)

// ErrInjected is the cause of every failure that this package makes.
var ErrInjected = errors.New("injected fault")

// Fault is one failure.
type Fault struct {
	Operation int64 // counted from 1
	// Kill makes every later operation fail too, so nothing is tidied up. Otherwise only this one does, as on a full disk.
	Kill bool
}

func (f Fault) String() string { return fmt.Sprintf("operation %d (kill: %t)", f.Operation, f.Kill) }

// During runs work with the fault. It reports whether the work got as far as the fault, and the work's error.
func (f Fault) During(work func() error) (reached bool, err error) {
	var count atomic.Int64
	defer durable.Inject(func(string, string) error {
		if n := count.Add(1); n == f.Operation || f.Kill && n > f.Operation {
			return ErrInjected
		}
		return nil
	})()
	err = work()
	return count.Load() >= f.Operation, err
}

// Each calls try with a fault of either kind at the first operation, the second and so on, until try reports that it was not reached.
func Each(try func(Fault) (reached bool)) {
	for n := int64(1); try(Fault{n, true}) && try(Fault{n, false}); {
		n++
	}
}
