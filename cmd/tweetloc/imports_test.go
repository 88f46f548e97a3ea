package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "github.com/tweetloc/tweetloc/"

// mayImport lists what each layer may import besides itself and the plumbing under internal.
var mayImport = map[string][]string{
	"internal": {},
	"data":     {},
	"etl":      {"data"},
	"features": {"data"},
	"models":   {"data", "features"},
	"training": {"data", "features", "models"},
	"export":   {"data", "features", "models"},
	"job":      {"data", "etl", "features", "models", "training", "export"},
	"cmd":      {"data", "etl", "features", "models", "training", "export", "job"},
}

func layer(path string) string {
	path = strings.TrimPrefix(path, module)
	if path == "internal/job" || strings.HasPrefix(path, "internal/job/") {
		return "job"
	}
	top, _, _ := strings.Cut(path, "/")
	return top
}

func TestLayersImportDownwards(t *testing.T) {
	listing, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "../../...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		from := layer(paths[0])
		allowed, known := mayImport[from]
		if !known {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, path := range paths[1:] {
			if to := layer(path); strings.HasPrefix(path, module) && to != from && to != "internal" && !slices.Contains(allowed, to) {
				t.Errorf("%s imports %s, directly or not", paths[0], path)
			}
		}
	}
}
