package main

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"

	"github.com/tweetloc/tweetloc/internal/explicit"
	"github.com/tweetloc/tweetloc/internal/usage"
)

func testParser(t *testing.T) *kong.Kong {
	t.Helper()
	parser, err := newParser(&cli{})
	if err != nil {
		t.Fatal(err)
	}
	return parser
}

func TestEveryHelpEndsInExamplesThatParse(t *testing.T) {
	examples := regexp.MustCompile(`(?:^|\n\n)Examples?:\n((?:\n  \S.*)+)$`)
	call := regexp.MustCompile(`tweetloc ([^|)]*)`)
	for _, command := range testParser(t).Model.Leaves(true) {
		found := examples.FindStringSubmatch(command.Detail)
		if found == nil {
			t.Errorf("%s: the help must end in \"Example:\", a blank line, and commands indented by two spaces", command.Path())
			continue
		}
		for line := range strings.Lines(strings.TrimSpace(found[1])) {
			args := call.FindStringSubmatch(line)
			if args == nil {
				t.Fatalf("%s: %q does not call tweetloc", command.Path(), line)
			}
			parsed, err := testParser(t).Parse(shellWord.FindAllString(args[1], -1))
			if err != nil || parsed.Selected().Path() != command.Path() {
				t.Errorf("%q is no call of %s: %v", line, command.Path(), err)
			}
		}
	}
}

func TestFlagsAreDescribedAlike(t *testing.T) {
	for _, command := range testParser(t).Model.Leaves(true) {
		for _, flag := range visibleFlags(command) {
			if !strings.HasSuffix(flag.Help, ".") || strings.Contains(flag.Help, "(default ") || !flag.IsBool() && flag.PlaceHolder == "" {
				t.Errorf("%s --%s needs a placeholder, and a sentence with any default as \"(default: X)\"", command.Path(), flag.Name)
			}
		}
	}
}

// A 0 or an empty value must be refused, or else be one that differs from leaving the flag out, or be the default itself.
func TestNoFlagTakesZeroOrNothingForItsDefault(t *testing.T) {
	defaultIsZero := []string{"seed", "l2", "vote", "kernel", "threads"}
	for _, command := range testParser(t).Model.Leaves(true) {
		call := strings.Fields(command.Path())
		for _, argument := range command.Positional {
			call = append(call, cmp.Or(argument.EnumSlice()[0], "x"))
		}
		for _, flag := range command.Flags {
			if flag.Required {
				call = append(call, "--"+flag.Name+"=x")
			}
		}
		for _, flag := range visibleFlags(command) {
			given := "--" + flag.Name + "="
			switch kind := flag.Target.Kind(); {
			case kind == reflect.Int || kind == reflect.Uint64 || kind == reflect.Float64:
				given += "0"
			case kind != reflect.String || flag.Enum != "":
				continue
			}
			parsed, err := testParser(t).Parse(append(call, given))
			if err != nil {
				t.Fatalf("%s %s: %v", call, given, err)
			}
			if err := explicit.Flags(parsed); usage.Is(err) == slices.Contains(defaultIsZero, flag.Name) {
				t.Errorf("%s %s: got %v", command.Path(), given, err)
			}
		}
	}
}

func TestCompletion(t *testing.T) {
	root := testParser(t).Model.Node
	for line, want := range map[string][]string{
		"tweetloc tr":                          {"train"},
		"tweetloc train ":                      {"locator", "classifier", "ranker"},
		"tweetloc --json train r":              {"ranker"},
		"tweetloc --threads 2 ingest  c":       {"crashes"},
		"tweetloc locate --min":                {"--min-confidence"},
		"tweetloc locate --model train --thr":  {"--threads"},
		"tweetloc export ":                     {"--help", "--json", "--quiet", "--threads", "--version", "--model", "--out"},
		"tweetloc score --scorer ":             {"native", "leaves"},
		"tweetloc models rollback c":           {"classifier"},
		"tweetloc completion bash --l":         nil,
		"tweetloc locate --model ":             nil,
		"tweetloc locate --model=":             nil,
		"tweetloc ingest tweets ":              nil,
		"tweetloc ingest tweets a.gz --out tw": nil,
	} {
		if got := complete(root, line); !slices.Equal(got, want) {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}
