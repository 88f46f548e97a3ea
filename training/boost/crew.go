package boost

import (
	"sync"
	"sync/atomic"
)

// spins is how often a waiting member looks for news before it sleeps: for some tens of microseconds.
const spins = 100_000

// crew runs the steps of growing a tree on several cores. A step often takes less time than waking
// a thread does, so between steps the members spin for a moment, which parallel.For does not.
type crew struct {
	size    int
	current atomic.Pointer[step]
	wake    chan struct{}
	helpers sync.WaitGroup
}

type step struct {
	work    func(task int)
	claimed []atomic.Bool
	left    atomic.Int64
	done    chan struct{}
}

func newCrew(size int) *crew {
	c := &crew{size: size, wake: make(chan struct{}, size-1)}
	for member := 1; member < size; member++ {
		c.helpers.Go(func() { c.help(member) })
	}
	return c
}

func (c *crew) dismiss() {
	close(c.wake)
	c.helpers.Wait()
}

func (c *crew) help(member int) {
	var last *step
	for range c.wake {
		for idle := 0; idle < spins; idle++ {
			if s := c.current.Load(); s != last {
				s.join(member)
				last, idle = s, 0
			}
		}
	}
}

// each calls work for every task from 0 up to the crew's size, and waits.
func (c *crew) each(work func(task int)) {
	if c.size == 1 {
		work(0)
		return
	}
	s := &step{work: work, claimed: make([]atomic.Bool, c.size), done: make(chan struct{})}
	s.left.Store(int64(c.size))
	c.current.Store(s)
	for len(c.wake) < cap(c.wake) {
		c.wake <- struct{}{}
	}
	s.join(0)
	for range spins {
		if s.left.Load() == 0 {
			return
		}
	}
	<-s.done
}

// join takes the member's own task, whose data is in its cache, and then any that nobody has begun.
func (s *step) join(member int) {
	for i := range s.claimed {
		task := (member + i) % len(s.claimed)
		if s.claimed[task].CompareAndSwap(false, true) {
			s.work(task)
			if s.left.Add(-1) == 0 {
				close(s.done)
			}
		}
	}
}
