package jsonscan_test

import (
	"testing"

	"github.com/tweetloc/tweetloc/etl/jsonscan"
)

func TestIsLines(t *testing.T) {
	const lines = "{\"text\":\"a\"}\n{\"text\":\"b\"}\n{\"te"
	for head, want := range map[string]bool{
		lines:                             true,
		"\ufeff" + lines:                  true,
		"torn\"}\r\n" + lines:             true,
		"[\n" + lines:                     false,
		"{\"statuses\": [\n" + lines:      false,
		"{\n  \"text\": \"a\"\n}\n{\n":    false,
		"id,text\n1,a\n":                  false,
		"a.json\x00\x00ustar\x00" + lines: false,
		"\x1f\x8b\x08\n" + lines:          false,
	} {
		if got := jsonscan.IsLines(head); got != want {
			t.Errorf("IsLines(%q) = %v", head, got)
		}
	}
}
