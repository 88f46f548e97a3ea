package source

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// bzipped is "ab\n" 100,000 times.
var bzipped, _ = base64.StdEncoding.DecodeString("QlpoMTFBWSZTWZM6TvoAgi7BAAAQMAAgADDMBSmmqkIHVSEDVSEDzFBWSZTWZM6TvoAgi7BAAAQMAAgADDMBSmmqkIHVSEDVSEDzFBWSZTWZM6TvoAgi7BAAAQMAAgADDMBSmmqkIHVSEDVSEDzFBWSZTWUlGHIsAABLBAAAQMAAgADDMCappiuKxXi7kinChIXQTmoA")

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func zipped(namesAndContents ...string) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for pair := range slices.Chunk(namesAndContents, 2) {
		member, _ := w.Create(pair[0])
		_, _ = io.WriteString(member, pair[1])
	}
	_ = w.Close()
	return out.Bytes()
}

func tarred(name string, content []byte) []byte {
	var out bytes.Buffer
	w := tar.NewWriter(&out)
	_ = w.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))})
	_, _ = w.Write(content)
	_ = w.Close()
	return out.Bytes()
}

func walk(t *testing.T, content []byte) (found string, err error) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("f", content, 0o600); err != nil {
		t.Fatal(err)
	}
	err = Walker{Visit: func(file *File) error {
		text, err := io.ReadAll(file.Text)
		found += file.Name + "=" + string(text) + ";"
		return err
	}}.Walk(t.Context(), "f")
	return found, err
}

func TestWalkUnpacksByContent(t *testing.T) {
	for i, c := range []struct {
		content []byte
		want    string
	}{
		{[]byte("\xef\xbb\xbfé"), "f=é;"},
		{gzipped([]byte("\xff\xfe\xe9\x00")), "f=é;"},
		{zstd.EncodeTo(nil, []byte("a")), "f=a;"},
		{bytes.Repeat(bzipped, 2), "f=" + strings.Repeat("ab\n", 200_000) + ";"},
		{gzipped(tarred("./d/x.zip", zipped("b", "2", "a.gz", string(gzipped([]byte("1"))), "__MACOSX/._a", "x"))), "f/d/x.zip/a.gz=1;f/d/x.zip/b=2;"},
		{zipped("Your archive.html", "", "data/tweets.js", "t", "data/direct-messages.js", "m"), "f/data/tweets.js=t;"},
	} {
		if got, err := walk(t, c.content); err != nil || got != c.want {
			t.Errorf("case %d: got %.80q, %v", i, got, err)
		}
	}
}

func TestWalkNoticesCutFiles(t *testing.T) {
	text := []byte(strings.Repeat("some text ", 200))
	for i, whole := range [][]byte{gzipped(text), zstd.EncodeTo(nil, text), bzipped, zipped("a", string(text)), tarred("a", text)} {
		for _, size := range []int{len(whole) / 2, len(whole) - 2} {
			if _, err := walk(t, whole[:size]); err == nil || !strings.Contains(err.Error(), "cut short") {
				t.Errorf("case %d, %d of %d bytes: %v", i, size, len(whole), err)
			}
		}
	}
}

func TestExpand(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"d/b", "d/a", "d/e/c", "d/_skip/x", "d/.x", "odd[1]"} {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, nil, 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	got, err := Expand([]string{"d/**/c", "d", "odd[1]", "-"})
	if want := filepath.FromSlash("d/e/c d/a d/b odd[1] -"); err != nil || strings.Join(got, " ") != want {
		t.Errorf("got %v, %v, want %s", got, err, want)
	}
	if _, err := Expand([]string{"*.gz"}); !errors.Is(err, ErrNoFiles) {
		t.Errorf("got %v, want ErrNoFiles", err)
	}
}
