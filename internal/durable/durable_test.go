package durable_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/internal/durable/faults"
)

func writePair(dir, content string) error {
	return durable.ReplaceDir(dir, "pair", func(staged string) error {
		return errors.Join(durable.WriteFile(filepath.Join(staged, "a"), []byte(content)), durable.WriteFile(filepath.Join(staged, "sub", "b"), []byte(content)))
	})
}

func readPair(dir string) string {
	a, _ := os.ReadFile(filepath.Join(dir, "a"))
	b, _ := os.ReadFile(filepath.Join(dir, "sub", "b"))
	return string(a) + " " + string(b)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want an error with %q", err, want)
	}
}

func TestFolderIsOldOrNewAfterAnyFault(t *testing.T) {
	faults.Each(func(fault faults.Fault) bool {
		parent := t.TempDir()
		dir := filepath.Join(parent, "pair")
		must(t, writePair(dir, "old"))
		reached, err := fault.During(func() error { return writePair(dir, "new") })
		if reached != errors.Is(err, faults.ErrInjected) {
			t.Errorf("%v: got %v", fault, err)
		}
		must(t, durable.ClearLeftovers(parent))
		if got := readPair(dir); got != "new new" && (got != "old old" || err == nil) {
			t.Errorf("%v: the folder holds %q", fault, got)
		}
		if entries, _ := os.ReadDir(parent); len(entries) != 1 {
			t.Errorf("%v: left %v", fault, entries)
		}
		return reached
	})
}

func TestKillBetweenTwoRenamesIsMended(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "pair")
	must(t, writePair(dir, "old"))
	restore := durable.Inject(func(operation, path string) error {
		if operation == "exchange" {
			return errors.ErrUnsupported
		} else if operation == "rename" && filepath.Base(path) == "pair" {
			return faults.ErrInjected
		}
		return nil
	})
	refused(t, writePair(dir, "new"), "injected")
	restore()
	refused(t, durable.ReplaceDir(dir, "pair", func(string) error { return errors.New("bad input") }), "bad input")
	if got := readPair(dir); got != "old old" {
		t.Errorf("the folder holds %q", got)
	}
}

func TestRefusesWhatItDidNotWrite(t *testing.T) {
	dir := t.TempDir()
	notes := filepath.Join(dir, "notes.txt")
	must(t, os.WriteFile(notes, nil, 0o666))
	refused(t, writePair(dir, "x"), "notes.txt")
	_, err := durable.Claim(dir, "pair")
	refused(t, err, "notes.txt")
	refused(t, writePair(notes, "x"), "must be a folder")
	refused(t, durable.WriteFile(dir, nil), "not a plain file")

	must(t, os.Remove(notes))
	must(t, writePair(dir, "x"))
	refused(t, durable.ReplaceDir(dir, "other", nil), "holds tweetloc's pair")
	must(t, os.WriteFile(notes, nil, 0o666))
	refused(t, writePair(dir, "y"), "notes.txt")
}

func TestRunFolderIsItsHoldersAlone(t *testing.T) {
	dir := t.TempDir()
	release, err := durable.Claim(dir, durable.RunKind)
	must(t, err)
	if _, err := durable.Claim(dir, durable.RunKind); !errors.Is(err, durable.ErrLocked) {
		t.Errorf("a second claim gave %v", err)
	}
	must(t, writePair(filepath.Join(dir, "deep", "pair"), "x"))
	release()
	refused(t, writePair(filepath.Join(dir, "deep", "pair"), "y"), "tweetloc run")
	refused(t, durable.WriteFile(filepath.Join(dir, "file"), nil), "tweetloc run")
	link := filepath.Join(t.TempDir(), "link")
	if os.Symlink(filepath.Join(dir, "deep"), link) == nil {
		refused(t, writePair(filepath.Join(link, "pair"), "y"), "tweetloc run")
	}
}
