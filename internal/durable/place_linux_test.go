package durable

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAPlaceThatCannotBeReplacedIsRefused(t *testing.T) {
	dir := t.TempDir()
	file := filepath.Join(dir, "file")
	if err := os.WriteFile(file, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{dir, file, filepath.Join(dir, "new", "deep")} {
		if err := CheckPlace(path); err != nil {
			t.Error(err)
		}
	}
	for path, want := range map[string]string{filepath.Join(file, "below"): "cannot be written", "/proc": "mount point", "/proc/self/new": "cannot be written"} {
		if err := CheckPlace(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}
