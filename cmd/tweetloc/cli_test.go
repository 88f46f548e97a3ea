package main

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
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
	word := regexp.MustCompile(`"[^"]*"|\S+`)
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
			parsed, err := testParser(t).Parse(word.FindAllString(args[1], -1))
			if err != nil || parsed.Selected().Path() != command.Path() {
				t.Errorf("%q is no call of %s: %v", line, command.Path(), err)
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
