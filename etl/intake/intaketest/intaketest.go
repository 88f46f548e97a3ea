// Package intaketest helps to test readers.
package intaketest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/source"
)

// File writes content to a new file and returns its path.
func File(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Read returns what show makes of each batch of a file with the given content.
func Read[T any](t testing.TB, newReader func(intake.Settings) (intake.Reader[T], error), settings intake.Settings, content string,
	show func(*intake.Batch[T]) string,
) (shown string, report intake.Report, err error) {
	t.Helper()
	reader, err := newReader(settings)
	if err != nil {
		return "", report, err
	}
	report, err = intake.Run(t.Context(), reader, []string{File(t, content)}, show, func(text string) error {
		shown += text
		return nil
	})
	if report.Read != report.Rows+report.Notices+report.SetAside {
		t.Errorf("the counts do not add up: %+v", report.Counts)
	}
	return shown, report, err
}

// Rows parses content in memory and on one goroutine, which suits fuzzing. It stops at an error.
func Rows[T any](t testing.TB, reader intake.Reader[T], content string) []T {
	var batch intake.Batch[T]
	for piece, err := range reader.Pieces(t.Context(), &source.File{Text: strings.NewReader(content), Head: content}) {
		if err != nil {
			break
		}
		piece(&batch)
	}
	return batch.Rows
}
