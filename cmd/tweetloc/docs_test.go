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

// A page's sh blocks must work in order, in a folder where the demo has run. Those for Spark are run by python/tests.
func TestDocsCommandsWork(t *testing.T) {
	if !*runDocs {
		t.Skip("give -docs to run them")
	}
	start := t.TempDir()
	runShell(t, start, "tweetloc demo --out demo")
	for _, page := range pagesMatching("docs/*.md") {
		var script strings.Builder
		for _, block := range fencedBlock.FindAllStringSubmatch(readPage(t, page), -1) {
			if block[1] == "sh" && !strings.Contains(block[2], "spark-submit") {
				script.WriteString(block[2])
			}
		}
		if script.Len() == 0 {
			continue
		}
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(start)); err != nil {
				t.Fatal(err)
			}
			runShell(t, dir, script.String())
		})
	}
}

func runShell(t *testing.T, dir, script string) {
	t.Helper()
	shell := exec.CommandContext(t.Context(), "bash", "-euxo", "pipefail", "-c", script)
	shell.Dir = dir
	if printed, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, printed)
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
