// Package bundle exports a model for serving elsewhere: its LightGBM text, what else is needed to use it,
// and test vectors that the leaves library has reproduced. A bundle shows no author and no tweet.
package bundle

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/internal/durable"
	"github.com/tweetloc/tweetloc/models/manifest"
	"github.com/tweetloc/tweetloc/models/ranker"
	"github.com/tweetloc/tweetloc/models/tree"
)

const (
	kind        = "bundle"
	vectorsName = "vectors.parquet"

	lightGBMFormat = "lightgbm"
	weightsFormat  = "weights"
)

// ErrNothingToExport means that a model's method is a search over its own tweets, with no trees or weights to serve.
var ErrNothingToExport = errors.New("it has no trees or weights to export")

// Summary says what Export wrote.
type Summary struct {
	Out     string   `json:"out"`
	ModelID string   `json:"model_id"`
	Kind    string   `json:"kind"`
	Method  string   `json:"method"`
	Format  string   `json:"format"` // "lightgbm", or "weights" for a method without trees
	Files   []string `json:"files"`
	Vectors int      `json:"vectors"`
}

func (s Summary) String() string {
	text := fmt.Sprintf("Exported the %s %s (%s) to %s: %s.\n", s.Method, s.Kind, s.ModelID, s.Out, strings.Join(s.Files, ", "))
	if s.Format == weightsFormat {
		return text + "This method has no trees: the bundle holds what weights or thresholds it has, which are not in LightGBM's format."
	}
	return text + fmt.Sprintf("leaves reproduces all %d test vectors.", s.Vectors)
}

// Export replaces the folder out with the bundle of the model in modelDir. It fails,
// leaving out as it was, unless leaves loads the trees and reproduces our own scores.
func Export(modelDir, out string) (Summary, error) {
	model, err := manifest.Open(modelDir, "")
	if err != nil {
		return Summary{}, err
	}
	files := map[string][]byte{}
	for _, file := range model.Files {
		if file.Export {
			files[file.Name] = file.Data
		}
	}
	if len(files) == 0 {
		return Summary{}, fmt.Errorf("%s is a %s of the method %s: %w", modelDir, model.Kind, model.Method, ErrNothingToExport)
	}
	about := ranker.Bundle{
		FormatVersion: ranker.BundleVersion, ModelID: model.ID, Kind: model.Kind, Method: model.Method,
		Format: weightsFormat, Features: model.Features, Settings: model.Settings, SHA256: map[string]string{},
	}
	vectors := 0
	if text, hasTrees := files[manifest.EnsembleName]; hasTrees {
		ensemble, err := tree.Parse(text)
		if err == nil {
			files[vectorsName], err = checkedVectors(ensemble, text)
		}
		if err != nil {
			return Summary{}, fmt.Errorf("%s: %w", filepath.Join(modelDir, manifest.EnsembleName), err)
		}
		about.Format, about.Objective, about.Outputs, about.Features = lightGBMFormat, ensemble.Objective, ensemble.Outputs, ensemble.Features
		vectors = vectorRows
	}
	names := slices.Sorted(maps.Keys(files))
	summary := Summary{out, model.ID, model.Kind, model.Method, about.Format, append(names, manifest.BundleName), vectors}
	return summary, durable.ReplaceDir(out, kind, func(staged string) error {
		for _, name := range names {
			about.SHA256[name] = fmt.Sprintf("%x", sha256.Sum256(files[name]))
			if err := durable.WriteFile(filepath.Join(staged, name), files[name]); err != nil {
				return err
			}
		}
		return durable.WriteJSON(filepath.Join(staged, manifest.BundleName), about)
	})
}
