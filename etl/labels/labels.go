// Package labels reads labelled texts, from any kind of table with a text and a label column.
package labels

import (
	"context"
	"errors"
	"iter"
	"strings"
	"unicode/utf8"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/source"
	"github.com/tweetloc/tweetloc/etl/tabular"
	"github.com/tweetloc/tweetloc/etl/tweets"
	"github.com/tweetloc/tweetloc/internal/progress"
)

const (
	text = iota
	label
)

var roles = []tabular.Role{
	text:  tweets.TextRole,
	label: tabular.NewRole("label", "label class category target labels classlabel annotation"),
}

var (
	errNoText  = errors.New("the row has no text")
	errNoLabel = errors.New("the row has no label")
)

type batch = intake.Batch[table.Labelled]

// Read returns the rows of the given files, folders and globs, in order. Entities are unescaped,
// as in the tweets table. Rows that were set aside are in the report, and in the context's log.
func Read(ctx context.Context, inputs []string, settings intake.Settings) (rows []table.Labelled, report intake.Report, err error) {
	columns := tabular.Columns{Roles: roles, Required: []int{text, label}, Chosen: settings.Columns, Headerless: numberedRows}
	options, err := settings.Options()
	if err = errors.Join(err, columns.Check()); err != nil {
		return nil, report, err
	}
	paths, err := source.Expand(inputs)
	if err != nil {
		return nil, report, err
	}
	reader := intake.Reader[table.Labelled]{Noun: "labelled texts", Options: options,
		Pieces: func(ctx context.Context, file *source.File) iter.Seq2[intake.Piece[table.Labelled], error] {
			return intake.Tables(ctx, file, options, columns, -1, -1, rowTaker)
		}}
	report, err = intake.Run(ctx, reader, paths, func(b *batch) *batch { return b }, func(b *batch) error {
		rows = append(rows, b.Rows...)
		return nil
	})
	if err != nil {
		return nil, report, err
	}
	unifyCase(rows)
	for remark := range strings.Lines(report.Remarks()) {
		progress.Logf(ctx, "labels: %s", strings.TrimSpace(remark))
	}
	return rows, report, nil
}

// unifyCase gives labels that differ only in letter case the spelling that most rows have.
func unifyCase(rows []table.Labelled) {
	counts, usual := map[string]int{}, map[string]string{}
	for _, row := range rows {
		folded := strings.ToLower(row.Label)
		if counts[row.Label]++; counts[row.Label] > counts[usual[folded]] {
			usual[folded] = row.Label
		}
	}
	for i, row := range rows {
		rows[i].Label = usual[strings.ToLower(row.Label)]
	}
}

// numberedRows knows the form of Schulz, Guckelsberger and Janssen's IncidentTweets: row;text;label.
func numberedRows(row []string) []string {
	if len(row) == 3 && intake.IsDigits(row[0]) {
		return []string{"row", "text", "label"}
	}
	return nil
}

func rowTaker(t intake.Table) func([]string, *batch) error {
	return func(cells []string, b *batch) error {
		row := table.Labelled{Text: tweets.Unescape(t.Cell(cells, text)), Label: strings.TrimSpace(t.Cell(cells, label))}
		switch {
		case strings.TrimSpace(row.Text) == "":
			return errNoText
		case row.Label == "":
			return errNoLabel
		case t.Headerless && !utf8.ValidString(row.Text) && utf8.ValidString(row.Label):
			// These files were published with damaged emoji, which no encoding mends.
			row.Text = strings.ToValidUTF8(row.Text, "\ufffd")
			b.Counts.Repaired++
		case !utf8.ValidString(row.Text) || !utf8.ValidString(row.Label):
			return intake.ErrEncoding
		}
		b.Add(row)
		return nil
	}
}
