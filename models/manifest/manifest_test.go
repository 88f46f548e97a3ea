package manifest_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/models/manifest"
)

func save(t *testing.T) (dir string, model *manifest.Model) {
	t.Helper()
	model, err := manifest.New(manifest.Description{Kind: manifest.Ranker, Method: "a<b", Settings: map[string]int{"trees": 3}, Features: []string{"x"}},
		manifest.File{Name: manifest.EnsembleName, Export: true, Data: []byte("tree\n")})
	dir = filepath.Join(t.TempDir(), "model")
	if err == nil {
		err = model.Save(dir)
	}
	if err != nil {
		t.Fatal(err)
	}
	return dir, model
}

func TestModelComesBack(t *testing.T) {
	dir, saved := save(t)
	opened, err := manifest.Open(dir, manifest.Ranker)
	if err != nil {
		t.Fatal(err)
	}
	if text, _ := opened.File(manifest.EnsembleName); string(text) != "tree\n" || opened.ID != saved.ID || !opened.Files[0].Export {
		t.Errorf("got %+v", opened)
	}
	if _, err := manifest.Open(dir, manifest.Locator); err == nil || manifest.CheckOutput(dir, manifest.Locator) == nil {
		t.Error("a ranker passed for a locator")
	}
}

func TestChangedModelIsRefused(t *testing.T) {
	for _, c := range []struct{ file, old, changed, want string }{
		{manifest.EnsembleName, "ee\n", "", "model.txt does not match its checksum"},
		{manifest.FileName, `"trees": 3`, `"trees": 4`, "altered"},
		{manifest.FileName, "\n}", "", "damaged"},
		{manifest.FileName, `"format_version": 1`, `"format_version": 2, "files": 7`, "upgrade tweetloc"},
	} {
		dir, _ := save(t)
		path := filepath.Join(dir, c.file)
		content, _ := os.ReadFile(path)
		if err := os.WriteFile(path, bytes.Replace(content, []byte(c.old), []byte(c.changed), 1), 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := manifest.Open(dir, ""); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("changing %q: got %v, want %q", c.old, err, c.want)
		}
	}
}

func TestWhatIsNoModelIsNamed(t *testing.T) {
	model, _ := save(t)
	bundle := t.TempDir()
	if err := os.WriteFile(filepath.Join(bundle, manifest.BundleName), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		filepath.Join(model, "absent"):              "does not exist",
		filepath.Join(model, manifest.EnsembleName): "is a file",
		bundle:      "is an export bundle",
		t.TempDir(): "has no manifest.json",
	} {
		if _, err := manifest.Open(path, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}
