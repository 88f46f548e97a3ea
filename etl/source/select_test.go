package source_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tweetloc/tweetloc/etl/source"
)

func TestSelectFindsWhatExpandDoes(t *testing.T) {
	dir, names := t.TempDir(), []string{"b.gz", "a.json", ".partial.gz", "_SUCCESS", "2024/c.gz", "2024/_logs/d.gz", "2024/05/e.json", ".trash/f.gz"}
	for _, name := range names {
		path := filepath.Join(dir, name)
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, nil, 0o600) != nil {
			t.Fatal("cannot write", path)
		}
	}
	for _, glob := range []string{"", "*", "*.gz", "**/*.gz", "202?", "2024/*/*.json", "{a,b}.*", ".trash/*"} {
		want, wantErr := source.Expand([]string{filepath.Join(dir, glob)})
		got, err := source.Select(glob, names)
		for i := range got {
			got[i] = filepath.Join(dir, got[i])
		}
		if slices.Sort(want); err != nil || wantErr != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %q, %v; want %q, %v", glob, got, err, want, wantErr)
		}
	}
}
