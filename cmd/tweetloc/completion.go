package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// completionScripts ask the program itself what may come next, so they never go out of date.
// Where it offers nothing, the shell completes file names.
var completionScripts = map[string]string{
	"bash": `_tweetloc() {
  COMPREPLY=($("$1" completion bash --line="${COMP_LINE:0:COMP_POINT}" 2>/dev/null))
}
complete -o default -F _tweetloc tweetloc`,

	"zsh": `#compdef tweetloc
_tweetloc() {
  local -a offers=(${(f)"$(${~words[1]} completion zsh --line="${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
  compadd -a offers || { compset -P '--*='; _files }
}
if [[ $funcstack[1] == _tweetloc ]]; then _tweetloc; else compdef _tweetloc tweetloc; fi`,

	"fish": `function __tweetloc_offers
  tweetloc completion fish --line=(commandline --current-process --cut-at-cursor | string join ' ') 2>/dev/null | string match '*'
end
complete --command tweetloc --condition '__tweetloc_offers >/dev/null' --no-files --arguments '(__tweetloc_offers)'`,
}

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish" help:"bash, zsh or fish."`
	Line  string `hidden:"" help:"Print the words that can complete this command line."`
}

func (*completionCommand) Help() string {
	return `Put the line for your shell in ~/.bashrc, in ~/.zshrc after compinit, or in config.fish.

Examples:

  eval "$(tweetloc completion bash)"
  eval "$(tweetloc completion zsh)"
  tweetloc completion fish | source`
}

func (c *completionCommand) Run(parsed *kong.Context, out *output) error {
	lines := []string{completionScripts[c.Shell]}
	if c.Line != "" {
		lines = complete(parsed.Model.Node, c.Line)
	}
	for _, line := range lines {
		if _, err := fmt.Fprintln(out.w, line); err != nil {
			return err
		}
	}
	return nil
}

// complete returns the commands, flags or values that the line's last word, which may be empty, can become.
func complete(node *kong.Node, line string) []string {
	start := strings.LastIndexByte(line, ' ') + 1
	var waiting *kong.Flag // for its value
	for word := range strings.FieldsSeq(line[:start]) {
		if waiting != nil {
			waiting = nil
			continue
		}
		for _, flag := range visibleFlags(node) {
			if word == "--"+flag.Name && !flag.IsBool() {
				waiting = flag
			}
		}
		for _, child := range node.Children {
			if word == child.Name {
				node = child
			}
		}
	}
	partial := line[start:]
	var offers []string
	switch {
	case waiting != nil:
		offers = waiting.EnumSlice()
	case strings.HasPrefix(partial, "-"), partial == "" && node.Leaf() && len(node.Positional) == 0:
		for _, flag := range visibleFlags(node) {
			offers = append(offers, "--"+flag.Name)
		}
	case len(node.Positional) > 0:
		offers = node.Positional[0].EnumSlice()
	default:
		for _, child := range node.Children {
			offers = append(offers, child.Name)
		}
	}
	return slices.DeleteFunc(offers, func(offer string) bool { return offer == "" || !strings.HasPrefix(offer, partial) })
}

func visibleFlags(node *kong.Node) []*kong.Flag { return slices.Concat(node.AllFlags(true)...) }
