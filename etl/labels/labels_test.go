package labels

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/intake/intaketest"
)

func TestRead(t *testing.T) {
	for _, c := range []struct{ content, encoding, want string }{
		{"Label,Text\ncrash ,a &amp; b\nnone,\"c, d\"\n", "", "[{a & b crash} {c, d none}]"},
		{"0;\"a, b;crash\r\n1;c \xf0\x9f?;NO\r\n2;d\";NO\r\n", "", "[{\"a, b crash} {c \ufffd? NO} {d\" NO}]"},
		{"A title\n0,\"a, b\",Crash\n1,c,crash\n2,d,crash\n", "", "[{a, b crash} {c crash} {d crash}]"},
		{`{"text":"a","label":1}`, "", "[{a 1}]"},
		{"text,label\ncaf\xe9,none\n", "windows-1252", "[{café none}]"},
		{"text,label\ncaf\xe9,none\n", "", "--encoding"},
		{"text,kind\na,b\n", "", "--column label=NAME"},
	} {
		rows, _, err := Read(t.Context(), []string{intaketest.File(t, c.content)}, intake.Settings{Encoding: c.encoding})
		if got := fmt.Sprint(rows, err); !strings.Contains(got, c.want) {
			t.Errorf("%q: got %s, want %s", c.content, got, c.want)
		}
	}
}
