package text_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/features/text"
)

func TestStemsAgreeWithPortersVocabulary(t *testing.T) {
	dir := os.Getenv("TWEETLOC_DATA")
	if dir == "" {
		t.Skip("TWEETLOC_DATA is not set")
	}
	lines := func(name string) []string {
		content, err := os.ReadFile(filepath.Join(dir, "formats", name))
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(strings.TrimRight(string(content), "\n"), "\n")
	}
	words, stems := lines("porter-words.txt"), lines("porter-stems.txt")
	if len(words) != len(stems) {
		t.Fatalf("%d words have %d stems", len(words), len(stems))
	}
	for i, word := range words {
		if got := text.Stem(word); got != stems[i] {
			t.Errorf("the stem of %q is %q, want %q", word, got, stems[i])
		}
	}
}
