package main

import (
	"errors"
	"os/exec"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"tweetloc": main})
}

// scriptCommands are the commands that scripts have beyond testscript's own. Other test files add to it.
var scriptCommands = map[string]func(script *testscript.TestScript, negated bool, args []string){
	"exits": exits,
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{Dir: "testdata/script", Cmds: scriptCommands})
}

// exits CODE PROGRAM ARG... runs a program that must end with that exit code.
func exits(script *testscript.TestScript, _ bool, args []string) {
	err := script.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); !ok || strconv.Itoa(exit.ExitCode()) != args[0] {
		script.Fatalf("ended with %v, want exit code %s", err, args[0])
	}
}
