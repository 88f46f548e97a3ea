// Package results writes what an evaluation found: as a folder for programs, and as a table for people.
package results

import (
	"fmt"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/parquetfile"
	"github.com/tweetloc/tweetloc/internal/durable"
)

// Folder is where an evaluation's files go. With no Dir, nothing is written.
type Folder struct {
	Dir  string
	Kind string // such as "classifier evaluation"; only a folder of the same kind is replaced
}

// Check returns the error that Write would give for the folder's owner. Call it before the long work.
func (f Folder) Check() error {
	if f.Dir == "" {
		return nil
	}
	return durable.CheckOwner(f.Dir, f.Kind)
}

// Write replaces the folder, in one step, with results.json, NAME.parquet for each table, and the page that draw returns as report.html.
func (f Folder) Write(summary any, tables map[string]arrow.RecordBatch, draw func() ([]byte, error)) error {
	if f.Dir == "" {
		return nil
	}
	return durable.ReplaceDir(f.Dir, f.Kind, func(staged string) error {
		for name, record := range tables {
			content, err := parquetfile.Encode(record)
			if err != nil {
				return err
			}
			if err := durable.WriteFile(filepath.Join(staged, name+".parquet"), content); err != nil {
				return err
			}
		}
		page, err := draw()
		if err != nil {
			return err
		}
		if err := durable.WriteFile(filepath.Join(staged, "report.html"), page); err != nil {
			return err
		}
		return durable.WriteJSON(filepath.Join(staged, "results.json"), summary)
	})
}

// Aligned sets lines of cells, parted by tabs, in columns.
func Aligned(lines []string) string {
	var text strings.Builder
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(columns, strings.Join(lines, "\n"))
	_ = columns.Flush() // a Builder does not fail
	return text.String()
}
