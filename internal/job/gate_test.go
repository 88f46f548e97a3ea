package job

import (
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/models/manifest"
)

func TestGate(t *testing.T) {
	j := &job{config: &Config{Out: t.TempDir()}, state: &state{Models: map[string]*lineage{}}, record: &Record{}}
	j.config.Models.Margin, j.config.Models.Keep = 0.02, 1
	live := &Version{Kind: manifest.Locator, Score: 0.6}
	model, err := manifest.New(manifest.Description{Kind: live.Kind})
	if err != nil {
		t.Fatal(err)
	}
	if err := j.promote(live, model, nil); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		candidate, live float64
		judged          int
		rejection       string
	}{
		{0.7, 0.6, 500, ""},
		{0.585, 0.6, 500, ""},
		{0.575, 0.6, 500, "worse by more than the margin"},
		{0.7, 0.2, 500, "look wrong"},
		{0.7, 0.6, 10, "only 10"},
	} {
		v := Verdict{Candidate: c.candidate, Judged: c.judged}
		err := j.gate(&v, live, "", func(*manifest.Model) (float64, error) { return c.live, nil })
		if err != nil || v.Promoted != (c.rejection == "") || !strings.Contains(v.Reason, c.rejection) {
			t.Errorf("%+v: got %+v, %v", c, v, err)
		}
	}
}
