package job

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/tweetloc/tweetloc/internal/usage"
	"github.com/tweetloc/tweetloc/models/manifest"
)

// Listing is the kept versions of the job's models.
type Listing struct {
	Versions []Listed `json:"versions"`
}

// Listed is one version in a Listing.
type Listed struct {
	*Version
	Live bool `json:"live"`
}

// List returns the kept versions, each kind's oldest first. It works during a run.
func List(config *Config) (Listing, error) {
	s, err := loadState(config)
	if err != nil {
		return Listing{}, err
	}
	return (&job{config: config, state: s}).listing(), nil
}

func (j *job) listing() Listing {
	listing := Listing{Versions: []Listed{}}
	for _, kind := range []string{manifest.Locator, manifest.Classifier} {
		for _, v := range j.lineage(kind).Versions {
			listing.Versions = append(listing.Versions, Listed{v, v == j.live(kind)})
		}
	}
	return listing
}

// Rollback makes a kept version live, or with number 0 the one before the live one, and exports it.
// A locator that drew on a tweet since deleted is first trained again without it.
func Rollback(ctx context.Context, config *Config, kind string, number int) (Listing, error) {
	j := &job{config: config, record: newRecord(config)}
	release, err := j.open()
	if err != nil {
		return Listing{}, err
	}
	defer release()
	wanted, err := j.rollbackTarget(kind, number)
	if err != nil {
		return Listing{}, err
	}
	if kind == manifest.Locator {
		if err := j.refresh(ctx, wanted); err != nil {
			return Listing{}, err
		}
	}
	if _, err := j.openVersion(wanted); err != nil {
		return Listing{}, err
	}
	j.lineage(kind).Live = wanted.Number
	if err := j.save(); err != nil {
		return Listing{}, err
	}
	return j.listing(), j.runStage(ctx, j.publish(kind))
}

func (j *job) rollbackTarget(kind string, number int) (*Version, error) {
	l := j.lineage(kind)
	if wanted := l.find(number); wanted != nil {
		return wanted, nil
	} else if number != 0 {
		return nil, usage.Errorf("--to is %d, but no %s of that version is kept: `tweetloc models list` shows them", number, kind)
	}
	if at := slices.Index(l.Versions, j.live(kind)); at > 0 {
		return l.Versions[at-1], nil
	}
	return nil, fmt.Errorf("no %s older than the live one is kept in %s", kind, j.config.Path())
}

func (l Listing) String() string {
	if len(l.Versions) == 0 {
		return "There are no models yet: `tweetloc run` trains them."
	}
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, "kind\tversion\tmodel id\tmethod\ttrained (UTC)\texamples\tscore\tstatus")
	for _, v := range l.Versions {
		status := "kept"
		if v.Retired {
			status = "retired by a delete"
		} else if v.Live {
			status = "live"
		}
		fmt.Fprintf(columns, "%s\t%d\t%s\t%s\t%s\t%d\t%.3f\t%s\n", v.Kind, v.Number, v.ModelID, v.Method, v.Trained.Format(time.DateTime), v.Examples, v.Score, status)
	}
	_ = columns.Flush() // a Builder does not fail
	return text.String()
}
