package parallel_test

import (
	"context"
	"errors"
	"testing"

	"github.com/tweetloc/tweetloc/internal/parallel"
)

func countForever(yield func(int, error) bool) {
	for i := 0; yield(i, nil); {
		i++
	}
}

func TestOrderedKeepsOrderUpToTheFirstError(t *testing.T) {
	tooLarge, next := errors.New("too large"), 0
	for got, err := range parallel.Ordered(t.Context(), countForever, func(i int) (int, error) {
		if i >= 1000 {
			return 0, tooLarge
		}
		return 2 * i, nil
	}) {
		if next < 1000 && (got != 2*next || err != nil) || next >= 1000 && !errors.Is(err, tooLarge) {
			t.Fatalf("result %d is %d, %v", next, got, err)
		}
		next++
	}
	if next != 1001 {
		t.Errorf("got %d results", next)
	}
}

func TestOrderedIsCancelledWhileItsSourceBlocks(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	blocked := func(func(int, error) bool) { cancel(); <-t.Context().Done() }
	var last error
	for _, err := range parallel.Ordered(ctx, blocked, func(i int) (int, error) { return i, nil }) {
		last = err
	}
	if !errors.Is(last, context.Canceled) {
		t.Errorf("got %v", last)
	}
}
