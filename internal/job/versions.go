package job

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"time"

	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/models/manifest"
)

const (
	versionsDir = modelsDir + "/versions"
	// examplesSuffix names the file beside a version's folder that says which examples it was trained on.
	examplesSuffix = ".examples"
)

var versionFile = regexp.MustCompile(`^(locator|classifier)-\d+(\.examples)?$`)

// Version is a model that is live or has been.
type Version struct {
	Kind     string    `json:"kind"`
	Number   int       `json:"number"`
	ModelID  string    `json:"model_id"`
	Method   string    `json:"method"`
	Trained  time.Time `json:"trained"`
	Examples int       `json:"examples"`
	// Score is what the version reached when it was judged: a locator's share of right answers, a classifier's F1. It is 0 if it never was.
	Score float64 `json:"score"`
	// From and Through are the times of a locator's oldest and newest dated tweet.
	From    time.Time `json:"from,omitzero"`
	Through time.Time `json:"through,omitzero"`
	// Retired is set when a tweet that the model drew on was deleted. Its files are gone, and it is trained again before any use.
	Retired  bool            `json:"retired"`
	Settings json.RawMessage `json:"settings"`
}

func (v *Version) name() string { return fmt.Sprintf("%s-%04d", v.Kind, v.Number) }

// lineage is the versions of one kind of model, oldest first.
type lineage struct {
	Live     int        `json:"live"`
	Versions []*Version `json:"versions"`
}

func (j *job) lineage(kind string) *lineage {
	if j.state.Models[kind] == nil {
		j.state.Models[kind] = &lineage{}
	}
	return j.state.Models[kind]
}

func (l *lineage) find(number int) *Version {
	if at := slices.IndexFunc(l.Versions, func(v *Version) bool { return v.Number == number }); at >= 0 {
		return l.Versions[at]
	}
	return nil
}

// live returns the live version of a kind, or nil.
func (j *job) live(kind string) *Version {
	l := j.lineage(kind)
	return l.find(l.Live)
}

func (j *job) versionPath(v *Version) string { return j.config.Path(versionsDir, v.name()) }

// usable reports whether a version's files are there.
func (j *job) usable(v *Version) bool { return !v.Retired && durable.Exists(j.versionPath(v)) }

func (j *job) openVersion(v *Version) (*manifest.Model, error) {
	model, err := manifest.Open(j.versionPath(v), v.Kind)
	if err != nil {
		return nil, fmt.Errorf("%w (remove that folder, and the next run trains it again)", err)
	}
	return model, nil
}

// store writes a version's files. They count for nothing until the state is saved.
func (j *job) store(v *Version, model *manifest.Model, trainedOn examples) error {
	if err := errors.Join(model.Save(j.versionPath(v)), durable.WriteFile(j.versionPath(v)+examplesSuffix, trainedOn.bytes())); err != nil {
		return err
	}
	v.ModelID, v.Method, v.Examples, v.Retired = model.ID, model.Method, len(trainedOn), false
	v.Trained = time.Now().UTC().Truncate(time.Second)
	return nil
}

// promote stores a new version, makes it live, and forgets the oldest beyond those to keep.
func (j *job) promote(v *Version, model *manifest.Model, trainedOn examples) error {
	l := j.lineage(v.Kind)
	if v.Number = 1; len(l.Versions) > 0 {
		v.Number = l.Versions[len(l.Versions)-1].Number + 1
	}
	if err := j.store(v, model, trainedOn); err != nil {
		return err
	}
	l.Live, l.Versions = v.Number, append(l.Versions, v)
	l.Versions = l.Versions[max(0, len(l.Versions)-j.config.Models.Keep):]
	return nil
}

// commitVersions saves the state, and only then removes the files that it no longer names.
func (j *job) commitVersions() error {
	if err := j.save(); err != nil {
		return err
	}
	return j.sweepVersions()
}

func (j *job) sweepVersions() error {
	wanted := map[string]bool{}
	for _, l := range j.state.Models {
		for _, v := range l.Versions {
			wanted[v.name()], wanted[v.name()+examplesSuffix] = !v.Retired, true
		}
	}
	entries, err := os.ReadDir(j.config.Path(versionsDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, entry := range entries {
		if err == nil && versionFile.MatchString(entry.Name()) && !wanted[entry.Name()] {
			err = durable.Remove(j.config.Path(versionsDir, entry.Name()))
		}
	}
	return err
}
