package explicit_test

import (
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"

	"github.com/tweetloc/tweetloc/internal/explicit"
)

// The command's tests try Flags on every flag that it has.
func TestKeys(t *testing.T) {
	type Shared struct {
		Radius float64 `toml:"radius"`
	}
	for document, refused := range map[string]string{
		"":                         "",
		"[link]\nradius = 0.5":     "",
		"[link]\nbefore = 0":       "",
		"[link]\nseed = 0":         "",
		"trees = 0":                "trees",
		"Trees = 0":                "Trees",
		"[link]\nradius = 0":       "link.radius",
		"link = { radius = -0.0 }": "link.radius",
	} {
		var config struct {
			Trees int `toml:"trees"`
			Link  struct {
				Shared
				Before *int `toml:"before"`
				Seed   int  `toml:"seed"`
			} `toml:"link"`
		}
		var written map[string]any
		for _, into := range []any{&config, &written} {
			if err := toml.Unmarshal([]byte(document), into); err != nil {
				t.Fatal(err)
			}
		}
		err := explicit.Keys(written, &config)
		if (err != nil) != (refused != "") || err != nil && !strings.HasPrefix(err.Error(), refused+" is 0") {
			t.Errorf("%q: got %v, want %q refused", document, err, refused)
		}
	}
}
