// Package progress shows how long work is going: as bars on a terminal, as plain log lines elsewhere.
// The display travels in a context; without one, nothing is shown.
package progress

import (
	"context"
	"fmt"
	"io"
	"log"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
)

// logInterval keeps a log under cron short.
const logInterval = 30 * time.Second

type displayKey struct{}

type display struct {
	lines *log.Logger
	bars  *mpb.Progress // nil unless on a terminal
}

// With returns a context whose tasks are shown on w, and a function to call before anything else is written there.
func With(ctx context.Context, w io.Writer, terminal bool) (_ context.Context, stop func()) {
	if !terminal {
		return context.WithValue(ctx, displayKey{}, &display{lines: log.New(w, "", log.LstdFlags)}), func() {}
	}
	bars := mpb.New(mpb.WithOutput(w), mpb.WithWidth(40))
	return context.WithValue(ctx, displayKey{}, &display{lines: log.New(bars, "", 0), bars: bars}), bars.Shutdown
}

// Hidden returns a context that shows nothing, for the steps of a task that has its own bar.
func Hidden(ctx context.Context) context.Context { return context.WithValue(ctx, displayKey{}, nil) }

// Logf shows one line.
func Logf(ctx context.Context, format string, args ...any) {
	if shown, ok := ctx.Value(displayKey{}).(*display); ok {
		shown.lines.Printf(format, args...)
	}
}

// Task is one piece of long work. Its methods are safe for many goroutines, and do nothing on a nil Task.
type Task struct {
	name     string
	total    int64
	started  time.Time
	lines    *log.Logger
	bar      *mpb.Bar
	done     atomic.Int64
	logLines atomic.Int64
}

// Start begins a task of the given number of steps, or 0 when that is unknown.
func Start(ctx context.Context, name string, total int64) *Task {
	shown, ok := ctx.Value(displayKey{}).(*display)
	if !ok {
		return nil
	}
	task := &Task{name: name, total: total, started: time.Now(), lines: shown.lines}
	if shown.bars != nil {
		task.bar = shown.bars.AddBar(total, mpb.BarRemoveOnComplete(),
			mpb.PrependDecorators(decor.Name(name, decor.WCSyncSpaceR)),
			mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return task.extent() })))
	}
	return task
}

// Add records that more steps are done.
func (t *Task) Add(steps int64) {
	if t == nil {
		return
	}
	t.done.Add(steps)
	if t.bar != nil {
		t.bar.IncrInt64(steps)
		return
	}
	due := int64(time.Since(t.started) / logInterval)
	if written := t.logLines.Load(); written < due && t.logLines.CompareAndSwap(written, due) {
		t.lines.Printf("%s: %s", t.name, t.extent())
	}
}

// Done ends the task, however far it got.
func (t *Task) Done() {
	if t == nil {
		return
	}
	if t.bar != nil {
		t.bar.Abort(true)
		return
	}
	t.lines.Printf("%s: %.1f s", t.name, time.Since(t.started).Seconds())
}

func (t *Task) extent() string {
	if t.total <= 0 {
		return fmt.Sprint(t.done.Load())
	}
	return fmt.Sprintf("%d%%", 100*t.done.Load()/t.total)
}
