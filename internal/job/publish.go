package job

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/tweetloc/tweetloc/export/bundle"
	"github.com/tweetloc/tweetloc/internal/durable"
)

// publish makes the stage that puts the live version of a kind where other programs look: a copy in models, its bundle in export.
func (j *job) publish(kind string) stage {
	copied, exported := filepath.Join(modelsDir, kind), filepath.Join(exportDir, kind)
	run := func(context.Context) (fmt.Stringer, error) {
		model, err := j.openVersion(j.live(kind))
		if err != nil {
			return nil, err
		}
		if err := model.Save(j.config.Path(copied)); err != nil {
			return nil, err
		}
		summary, err := bundle.Export(j.config.Path(copied), j.config.Path(exported))
		if errors.Is(err, bundle.ErrNothingToExport) {
			// An earlier model's bundle must not pass for this one's.
			return note(err.Error()), durable.Empty(j.config.Path(exported))
		}
		return summary, err
	}
	return j.whenChanged(stage{name: "export " + kind, after: []string{"train " + kind}, run: run}, "another model is live",
		func(context.Context) (string, error) {
			if live := j.live(kind); live != nil {
				return live.ModelID, nil
			}
			return "", nil
		}, copied, exported)
}

// unpublish withdraws a model that must no longer be used, when there is none to take its place.
func (j *job) unpublish(kind string) error {
	delete(j.state.Done, "export "+kind)
	if err := j.save(); err != nil {
		return err
	}
	return errors.Join(durable.Empty(j.config.Path(modelsDir, kind)), durable.Empty(j.config.Path(exportDir, kind)))
}
