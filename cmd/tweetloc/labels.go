package main

import (
	"context"
	"slices"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/labels"
	"github.com/tweetloc/tweetloc/etl/source"
	"github.com/tweetloc/tweetloc/training/classifiers"
)

// labelFiles are the flags of the commands that read labelled texts.
type labelFiles struct {
	Labels []string `required:"" sep:"none" placeholder:"FILE" help:"Files, folders or globs with a text and a label column."`
	// More takes the rest of "--labels a.csv b.csv", as a shell's glob gives it.
	More     []string          `arg:"" optional:"" name:"file" help:"More labelled files."`
	Column   map[string]string `placeholder:"ROLE=NAME" help:"The column that holds the text or the label, such as label=class. May be repeated."`
	Encoding string            `placeholder:"NAME" help:"The encoding of files with no byte order mark, such as windows-1252 (default: UTF-8)."`
	MaxBad   *float64          `placeholder:"SHARE" help:"Fail if more than this share of a file's records are bad (default: 0.05)."`
}

func (f labelFiles) read(ctx context.Context, inputs ...string) ([]table.Labelled, error) {
	rows, _, err := labels.Read(ctx, inputs, intake.Settings{Columns: f.Column, Encoding: f.Encoding, MaxBad: f.MaxBad})
	return rows, err
}

func (f labelFiles) inputs() []string { return slices.Concat(f.Labels, f.More) }

// readEach keeps the files apart.
func (f labelFiles) readEach(ctx context.Context) ([]classifiers.File, error) {
	paths, err := source.Expand(f.inputs())
	if err != nil {
		return nil, err
	}
	files := make([]classifiers.File, len(paths))
	for i, path := range paths {
		files[i].Name = path
		if files[i].Rows, err = f.read(ctx, path); err != nil {
			return nil, err
		}
	}
	return files, nil
}
