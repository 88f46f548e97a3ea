package parallel

import (
	"context"
	"iter"
	"sync"
)

// Ordered applies work to the items on all cores and yields the results in the items' order, ending at the first error.
// It holds only a few items a worker at a time.
func Ordered[In, Out any](ctx context.Context, items iter.Seq2[In, error], work func(In) (Out, error)) iter.Seq2[Out, error] {
	type result struct {
		value Out
		err   error
	}
	return func(yield func(Out, error) bool) {
		queue, stop := make(chan chan result, 2*Workers()), make(chan struct{})
		slots := make(chan struct{}, Workers())
		var working sync.RWMutex // held for reading during work, so that none runs once the loop has ended
		go func() {
			defer close(queue)
			for item, err := range items {
				done := make(chan result, 1)
				select {
				case queue <- done:
				case <-stop:
					return
				}
				if err != nil {
					done <- result{err: err}
					return
				}
				slots <- struct{}{}
				go func() {
					working.RLock()
					defer func() { working.RUnlock(); <-slots }()
					select {
					case <-stop:
					default:
						value, err := work(item)
						done <- result{value, err}
					}
				}()
			}
		}()
		// The source is not waited for: it may be blocked on a pipe.
		defer func() { working.Lock(); close(stop); working.Unlock() }()
		for ctx.Err() == nil {
			select {
			case done, more := <-queue:
				if !more {
					return
				}
				if next := <-done; !yield(next.value, next.err) || next.err != nil {
					return
				}
			case <-ctx.Done():
			}
		}
		var none Out
		yield(none, context.Cause(ctx))
	}
}
