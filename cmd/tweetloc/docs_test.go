package main

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var runDocs = flag.Bool("docs", false, "run the commands in docs/, which is slow and needs bash")

var (
	fencedBlock = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	inlineLink  = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	heading     = regexp.MustCompile(`(?m)^#+ (.*)$`)
	shellWord   = regexp.MustCompile(`"[^"]*"|\S+`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

func pagesMatching(patterns ...string) (paths []string) {
	for _, pattern := range patterns {
		found, _ := filepath.Glob(filepath.Join("..", "..", pattern)) // only a malformed pattern fails
		paths = append(paths, found...)
	}
	return paths
}

func readPage(t *testing.T, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}

const installingPage = "installing.md"

// script returns a page's sh blocks. Those for Spark are run by python/tests.
func script(t *testing.T, page string) string {
	t.Helper()
	var commands strings.Builder
	for _, block := range fencedBlock.FindAllStringSubmatch(readPage(t, page), -1) {
		if block[1] == "sh" && !strings.Contains(block[2], "spark-submit") {
			commands.WriteString(block[2])
		}
	}
	return commands.String()
}

// A page's sh blocks must work in order, in a folder where the demo has run.
func TestDocsCommandsWork(t *testing.T) {
	if !*runDocs {
		t.Skip("give -docs to run them")
	}
	start := t.TempDir()
	runShell(t, start, "tweetloc demo --out demo")
	for _, page := range pagesMatching("docs/*.md") {
		commands := script(t, page)
		if commands == "" {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			if filepath.Base(page) == installingPage {
				install(t, commands)
				return
			}
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(start)); err != nil {
				t.Fatal(err)
			}
			runShell(t, dir, commands)
		})
	}
}

// install runs commands in the checkout, with a git URL that serves its files as they are now,
// and with a scratch folder for git's settings and for what Go installs.
func install(t *testing.T, commands string) {
	t.Helper()
	const setUp = `
git init --quiet --bare "$scratch/repo"
git --git-dir="$scratch/repo" --work-tree=. add --all
git --git-dir="$scratch/repo" --work-tree=. -c user.name=test -c user.email=test@example.com commit --quiet --message=test
`
	scratch := t.TempDir()
	runShell(t, filepath.Join("..", ".."), setUp+commands+`"$GOBIN/tweetloc" --version | grep 'build v0.0.0-'`,
		"scratch="+scratch, "URL=file://"+scratch+"/repo", "GOBIN="+scratch, "GIT_CONFIG_GLOBAL="+scratch+"/gitconfig")
}

func runShell(t *testing.T, dir, script string, variables ...string) {
	t.Helper()
	shell := exec.CommandContext(t.Context(), "bash", "-euxo", "pipefail", "-c", script)
	shell.Dir, shell.Env = dir, append(os.Environ(), variables...)
	if printed, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, printed)
	}
}

// A text block shows a call that needs the reader's own data or machine. It must at least be a right one.
func TestDocsOtherCommandsParse(t *testing.T) {
	call := regexp.MustCompile(`(?m)(?:^|[ /])tweetloc ([a-z].*?)(?: \d?[|>#].*)?$`)
	calls := 0
	for _, page := range pagesMatching("README.md", "docs/*.md") {
		for _, block := range fencedBlock.FindAllStringSubmatch(readPage(t, page), -1) {
			if block[1] != "text" {
				continue
			}
			for _, found := range call.FindAllStringSubmatch(block[2], -1) {
				calls++
				if _, err := testParser(t).Parse(shellWord.FindAllString(found[1], -1)); err != nil {
					t.Errorf("%s: %s: %v", page, found[0], err)
				}
			}
		}
	}
	if calls == 0 {
		t.Error("found no call")
	}
}

func TestDocsLinksResolve(t *testing.T) {
	prose := func(page string) string { return fencedBlock.ReplaceAllString(readPage(t, page), "") }
	for _, page := range pagesMatching("*.md", "*/*.md") {
		for _, link := range inlineLink.FindAllStringSubmatch(prose(page), -1) {
			if strings.Contains(link[1], ":") {
				continue
			}
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if anchor != "" && !slices.Contains(anchors(prose(target)), anchor) {
				t.Errorf("%s: %s has no heading #%s", page, target, anchor)
			}
		}
	}
}

// anchors names a page's headings as GitHub does.
func anchors(markdown string) (names []string) {
	for _, title := range heading.FindAllStringSubmatch(markdown, -1) {
		names = append(names, strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
	}
	return names
}
