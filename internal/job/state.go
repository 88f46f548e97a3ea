package job

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"

	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/internal/durable"
)

const (
	stateName    = "_state.json"
	stateVersion = 1
)

// state is what the job remembers between runs. It is saved after the work that it describes,
// so a kill can make a stage run again but never makes one seem done.
type state struct {
	FormatVersion int                          `json:"format_version"`
	Hashes        map[string]fileHash          `json:"hashes"`     // by path
	Ingested      map[string]map[string]string `json:"ingested"`   // by table and path: a digest of content and settings
	ReadWith      map[string][]intake.Settings `json:"read_with"`  // by table: the settings that its present files may have been read with
	Done          map[string]string            `json:"done"`       // by stage: a digest of what it last ran on
	Models        map[string]*lineage          `json:"models"`     // by kind
	Quarantine    []span                       `json:"quarantine"` // the times of suspect tweets, which training leaves out
	Tonight       Intake                       `json:"tonight"`    // what no finished run has reported yet
	Nights        []Intake                     `json:"nights"`     // the latest that had input
}

func loadState(c *Config) (*state, error) {
	s := &state{
		FormatVersion: stateVersion, Hashes: map[string]fileHash{}, Ingested: map[string]map[string]string{},
		ReadWith: map[string][]intake.Settings{}, Done: map[string]string{}, Models: map[string]*lineage{},
	}
	err := readJSON(c.Path(stateName), s)
	if s.FormatVersion > stateVersion {
		return nil, fmt.Errorf("%s has format version %d and this program knows up to %d: upgrade tweetloc", c.Path(stateName), s.FormatVersion, stateVersion)
	} else if err != nil {
		return nil, fmt.Errorf("%w; restore it, or remove it, and the next run keeps the tables and trains new models", err)
	}
	return s, nil
}

func (j *job) save() error { return durable.WriteJSON(j.config.Path(stateName), j.state) }

func (j *job) forgetMissingFiles() {
	maps.DeleteFunc(j.state.Hashes, func(path string, _ fileHash) bool { return !durable.Exists(j.config.resolve(path)) })
}

// readJSON leaves value as it is if there is no such file.
func readJSON(path string, value any) error {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if err := json.Unmarshal(content, value); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}
