package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/internal/usage"
)

// output prints a command's summary in the form that the flags ask for.
type output struct {
	w            io.Writer
	json, quiet  bool
	stopProgress func()
}

// Print writes the summary.
func (o *output) Print(summary fmt.Stringer) error {
	o.stopProgress()
	if o.json {
		encoder := json.NewEncoder(o.w)
		encoder.SetIndent("", "  ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(summary)
	}
	if o.quiet {
		return nil
	}
	_, err := fmt.Fprintln(o.w, strings.TrimRight(summary.String(), "\n"))
	return err
}

// Beside returns the output for a command that writes its data to path:
// the summary goes to stderr when the data takes stdout.
func (o *output) Beside(path string) *output {
	beside := *o
	if path == dataset.Pipe {
		beside.w = os.Stderr
	}
	return &beside
}

// checkOutputs refuses, before any work, an output that could not be written. A flag with the tag stream may be "-",
// and one with the tag replace names a file or folder that is replaced whole.
func checkOutputs(parsed *kong.Context) error {
	for _, flag := range parsed.Flags() {
		switch path := flag.Target.String(); {
		case path == dataset.Pipe && flag.Name == "out" && !flag.Tag.Has("stream"):
			return usage.Errorf("--out is -, but %s cannot write to stdout: give it a path", parsed.Selected().Path())
		case path != dataset.Pipe && path != "" && flag.Tag.Has("replace"):
			if err := durable.CheckPlace(path); err != nil {
				return fmt.Errorf("%w (--%s)", err, flag.Name)
			}
		}
	}
	return nil
}
