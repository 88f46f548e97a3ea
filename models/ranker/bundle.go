package ranker

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/tweetloc/tweetloc/models/manifest"
)

// BundleVersion is the newest format of bundles.
const BundleVersion = 1

// Bundle is the content of manifest.BundleName.
type Bundle struct {
	FormatVersion int               `json:"format_version"`
	ModelID       string            `json:"model_id"`
	Kind          string            `json:"kind"`
	Method        string            `json:"method"`
	Format        string            `json:"format"`
	Objective     string            `json:"objective,omitempty"`
	Outputs       int               `json:"outputs,omitempty"`
	Features      []string          `json:"features"`
	Settings      json.RawMessage   `json:"settings"`
	SHA256        map[string]string `json:"sha256"`
}

// openBundle returns a model with the bundle's trees or weights, once their checksum holds.
func openBundle(dir string) (*manifest.Model, error) {
	path := filepath.Join(dir, manifest.BundleName)
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var about Bundle
	err = json.Unmarshal(content, &about) // a newer format may not fit, but its version is still read
	if about.FormatVersion > BundleVersion {
		return nil, fmt.Errorf("bundle %s has format version %d and this program knows up to %d: upgrade tweetloc", dir, about.FormatVersion, BundleVersion)
	} else if err != nil {
		return nil, inFile(path, err)
	}
	model := &manifest.Model{Kind: about.Kind, Method: about.Method}
	for _, name := range []string{manifest.EnsembleName, weightsName} {
		if want, listed := about.SHA256[name]; listed {
			content, err := os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
			if fmt.Sprintf("%x", sha256.Sum256(content)) != want {
				return nil, fmt.Errorf("%s does not match its checksum, so it was cut or altered: export it again", filepath.Join(dir, name))
			}
			model.Files = append(model.Files, manifest.File{Name: name, Data: content})
		}
	}
	return model, nil
}
