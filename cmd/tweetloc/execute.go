package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"golang.org/x/term"

	"github.com/tweetloc/tweetloc/internal/explicit"
	"github.com/tweetloc/tweetloc/internal/progress"
	"github.com/tweetloc/tweetloc/internal/usage"
)

const (
	exitFailure   = 1
	exitWrongCall = 2
)

// execute runs one command line and returns its exit code.
func execute(args []string) int {
	err := parseAndRun(args)
	if err == nil {
		return 0
	}
	fmt.Fprintln(os.Stderr, "tweetloc:", err)
	if usage.Is(err) {
		return exitWrongCall
	}
	return exitFailure
}

func parseAndRun(args []string) error {
	var flags cli
	parser, err := newParser(&flags)
	if err != nil {
		return err
	}
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		return usage.Errorf("%w (see --help)", err)
	}
	if err := cmp.Or(explicit.Flags(command), checkOutputs(command)); err != nil {
		return err
	}
	if flags.Threads < 0 {
		return usage.Errorf("--threads is %d: it cannot be negative", flags.Threads)
	}
	if flags.Threads > 0 {
		runtime.GOMAXPROCS(flags.Threads)
	}

	ctx, stopSignals := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stopSignals()
	context.AfterFunc(ctx, stopSignals) // a second Ctrl-C ends the process at once

	out := &output{w: os.Stdout, json: flags.JSON, quiet: flags.Quiet, stopProgress: func() {}}
	if !flags.Quiet {
		ctx, out.stopProgress = progress.With(ctx, os.Stderr, term.IsTerminal(int(os.Stderr.Fd())))
		defer out.stopProgress()
	}
	command.BindTo(ctx, (*context.Context)(nil))
	if err = command.Run(out); errors.Is(err, context.Canceled) {
		return errors.New("interrupted")
	}
	return err
}
