package job

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/tweetloc/tweetloc/internal/durable"
)

const neverRun = "its output does not exist yet"

// stage is one step of the job.
type stage struct {
	name  string
	after []string // the stages whose output it reads
	// plan returns why the stage must run, or "". It writes nothing.
	plan func(ctx context.Context) (reason string, err error)
	// run follows a plan that gave a reason.
	run func(ctx context.Context) (fmt.Stringer, error)
	// dispensable is set if the later stages can do with what an earlier run of this one left.
	dispensable bool
}

func (j *job) runStage(ctx context.Context, s stage) (err error) {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	started, result := time.Now(), StageRecord{Name: s.name}
	if result.Reason, err = s.plan(ctx); err != nil {
		return fmt.Errorf("%s: %w", s.name, err)
	}
	if j.options.DryRun && result.Reason == "" {
		if at := slices.IndexFunc(j.record.Stages, func(r StageRecord) bool { return r.Reason != "" && slices.Contains(s.after, r.Name) }); at >= 0 {
			result.Reason = fmt.Sprintf("if %q changes its input", j.record.Stages[at].Name)
		}
	}
	if result.Reason != "" && !j.options.DryRun {
		if result.Summary, err = s.run(ctx); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
		result.Ran, err = true, j.save()
	}
	result.Seconds = time.Since(started).Seconds()
	j.record.Stages = append(j.record.Stages, result)
	return err
}

// whenChanged makes a stage that runs when the digest of what it reads has changed, or one of its outputs is gone.
func (j *job) whenChanged(s stage, reason string, reads func(context.Context) (string, error), outputs ...string) stage {
	var now string
	run := s.run
	s.plan = func(ctx context.Context) (_ string, err error) {
		if now, err = reads(ctx); err != nil {
			return "", err
		}
		if slices.ContainsFunc(outputs, func(name string) bool { return !durable.Exists(j.config.Path(name)) }) {
			return neverRun, nil
		} else if now != j.state.Done[s.name] {
			return reason, nil
		}
		return "", nil
	}
	s.run = func(ctx context.Context) (fmt.Stringer, error) {
		// Half-written outputs must not pass for done, even if the inputs go back to what they were.
		delete(j.state.Done, s.name)
		if err := j.save(); err != nil {
			return nil, err
		}
		summary, err := run(ctx)
		if err == nil {
			j.state.Done[s.name] = now
		}
		return summary, err
	}
	return s
}

// note is the summary of a stage that has only a sentence to say.
type note string

func (n note) String() string { return string(n) }
