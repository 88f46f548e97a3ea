// Package parallel spreads independent pieces of work over GOMAXPROCS goroutines.
package parallel

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// Workers returns how many goroutines the functions of this package use at most.
func Workers() int { return runtime.GOMAXPROCS(0) }

// For calls work for each i in [0, n) and waits. Calls that overlap have different worker
// numbers, all below Workers, so each worker can keep scratch space of its own.
func For(n int, work func(worker, i int)) {
	var next atomic.Int64
	drain := func(worker int) {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			work(worker, i)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(n, Workers()); worker++ {
		others.Go(func() { drain(worker) })
	}
	drain(0)
	others.Wait()
}

// Ranges is For over the consecutive ranges [start, end) of the given size that cover [0, n).
// The ranges do not depend on the number of workers.
func Ranges(n, size int, work func(worker, start, end int)) {
	For((n+size-1)/size, func(worker, i int) { work(worker, i*size, min(n, (i+1)*size)) })
}

// Try is For for work that can fail. It starts no more work after an error or a cancellation, and returns the first.
func Try(ctx context.Context, n int, work func(worker, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	var next atomic.Int64
	for worker := range min(n, Workers()) {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				if ctx.Err() != nil {
					return context.Cause(ctx)
				}
				if err := work(worker, i); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return group.Wait()
}
