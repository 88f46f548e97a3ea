// Package manifest stores a model as a folder of files, with a manifest that describes them and holds their checksums.
package manifest

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/internal/durable"
)

// FormatVersion is the version of the model folders that this program writes, and the newest that it reads.
const FormatVersion = 1

// The kinds of model.
const (
	Locator    = "locator"
	Classifier = "classifier"
	Ranker     = "ranker"
)

// The files that have the same name in every model.
const (
	FileName     = "manifest.json"
	EnsembleName = "model.txt" // LightGBM text
)

// BundleName is the file that an export bundle has in place of a manifest.
const BundleName = "bundle.json"

const idDigits = 12

// Description is what training says of a model.
type Description struct {
	Kind        string
	Method      string
	Settings    any // stored as JSON
	Features    []string
	Metrics     any    // stored as JSON, so without NaN
	Fingerprint string // of the training data
}

// File is one file of a model.
type File struct {
	Name   string `json:"name"`
	Export bool   `json:"export"` // fit for an export bundle: it says nothing of any author or tweet
	SHA256 string `json:"sha256"` // set by New
	Data   []byte `json:"-"`
}

// Model is a manifest with the content of its files.
type Model struct {
	FormatVersion int             `json:"format_version"`
	ID            string          `json:"model_id"` // a hash of everything else
	Kind          string          `json:"kind"`
	Method        string          `json:"method"`
	Settings      json.RawMessage `json:"settings"`
	Features      []string        `json:"features"`
	Metrics       json.RawMessage `json:"metrics"`
	Fingerprint   string          `json:"training_fingerprint"`
	Files         []File          `json:"files"`
}

// New assembles a model in memory and gives it its id.
func New(d Description, files ...File) (*Model, error) {
	m := &Model{FormatVersion: FormatVersion, Kind: d.Kind, Method: d.Method, Features: d.Features, Fingerprint: d.Fingerprint, Files: slices.Clone(files)}
	for i, file := range m.Files {
		m.Files[i].SHA256 = checksum(file.Data)
	}
	slices.SortFunc(m.Files, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	var settingsErr, metricsErr error
	m.Settings, settingsErr = json.Marshal(d.Settings)
	m.Metrics, metricsErr = json.Marshal(d.Metrics)
	if err := errors.Join(settingsErr, metricsErr); err != nil {
		return nil, fmt.Errorf("describing the %s: %w", d.Kind, err)
	}
	m.ID = m.contentID()
	return m, nil
}

// CheckOutput returns the error that saving a model of this kind in dir would give for the folder's owner.
// Call it before training, which takes long.
func CheckOutput(dir, kind string) error { return durable.CheckOwner(dir, folderKind(kind)) }

func folderKind(kind string) string { return kind + " model" }

// Save replaces dir with the model in one step. It refuses a folder that holds anything but a model of the same kind.
func (m *Model) Save(dir string) error {
	return durable.ReplaceDir(dir, folderKind(m.Kind), func(staged string) error {
		for _, file := range m.Files {
			if err := durable.WriteFile(filepath.Join(staged, file.Name), file.Data); err != nil {
				return err
			}
		}
		return durable.WriteJSON(filepath.Join(staged, FileName), m)
	})
}

// Open reads a model of the given kind, or of any kind if that is empty, and verifies every file.
func Open(dir, kind string) (*Model, error) {
	m, err := Describe(dir)
	if err != nil {
		return nil, err
	}
	if kind != "" && m.Kind != kind {
		return nil, fmt.Errorf("%s is a %s: --model must be a %s", dir, m.Kind, kind)
	}
	for i, file := range m.Files {
		if !filepath.IsLocal(file.Name) {
			return nil, damaged(dir, fmt.Errorf("%s lies outside it", file.Name))
		}
		if m.Files[i].Data, err = os.ReadFile(filepath.Join(dir, file.Name)); err != nil {
			return nil, damaged(dir, err)
		}
		if checksum(m.Files[i].Data) != file.SHA256 {
			return nil, damaged(dir, fmt.Errorf("%s does not match its checksum, so it was cut or altered", file.Name))
		}
	}
	return m, nil
}

// Describe reads and verifies the manifest alone. The files have no Data.
func Describe(dir string) (*Model, error) {
	data, err := os.ReadFile(filepath.Join(dir, FileName))
	if err != nil {
		return nil, notAModel(dir, err)
	}
	var m Model
	err = json.Unmarshal(data, &m) // a newer format may not fit m, but its version is still read
	switch {
	case m.FormatVersion > FormatVersion:
		return nil, fmt.Errorf("model %s has format version %d and this program knows up to %d: upgrade tweetloc", dir, m.FormatVersion, FormatVersion)
	case err != nil:
		return nil, damaged(dir, fmt.Errorf("%s: %w", FileName, err))
	case m.ID != m.contentID():
		return nil, damaged(dir, fmt.Errorf("%s does not match its model id, so it was altered", FileName))
	}
	return &m, nil
}

// File returns the content of the named file.
func (m *Model) File(name string) ([]byte, error) {
	for _, file := range m.Files {
		if file.Name == name {
			return file.Data, nil
		}
	}
	return nil, fmt.Errorf("this %s %s has no %s: %w", m.Method, m.Kind, name, fs.ErrNotExist)
}

func (m *Model) contentID() string {
	anonymous := *m
	anonymous.ID = ""
	data, _ := json.Marshal(anonymous) // its raw fields came from the same package, so they are valid
	return checksum(data)[:idDigits]
}

func checksum(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// notAModel says what dir is instead, given the error from reading its manifest.
func notAModel(dir string, cause error) error {
	var is string
	switch info, err := os.Stat(dir); {
	case errors.Is(err, fs.ErrNotExist):
		is = "does not exist"
	case err == nil && !info.IsDir():
		is = "is a file"
	case !errors.Is(cause, fs.ErrNotExist):
		return cause
	case durable.Exists(filepath.Join(dir, BundleName)):
		is = "is an export bundle, which only scores rows of features"
	default:
		is = "has no " + FileName
	}
	return fmt.Errorf("%s %s: give --model a folder that `tweetloc train` wrote, or one in the models folder of a run", dir, is)
}

func damaged(dir string, cause error) error {
	return fmt.Errorf("model %s is damaged: %w; restore it or train it again", dir, cause)
}
