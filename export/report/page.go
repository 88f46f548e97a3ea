// Package report draws maps, charts and tables as one HTML file, which has no script and makes no network request.
// Every string that it is given stays text.
package report

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"os"

	"github.com/tweetloc/tweetloc/internal/durable"
)

// FileName is what a report is called in a folder of results.
const FileName = "report.html"

// signature starts every report, so that one can be told from a file that must not be replaced.
const signature = `<!doctype html>
<html lang="en-GB">
<head>
<meta charset="utf-8">
<meta name="generator" content="tweetloc">
`

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	styles string
)

// Page is a whole report.
type Page struct {
	Title, Subtitle string
	Warnings        []string
	Headlines       []Headline
	Sections        []Section
}

// Headline is a figure that stands at the top of a page.
type Headline struct{ Value, Meaning string }

// Section is some panels on one topic.
type Section struct {
	Title, Lead string
	Panels      []Panel
}

// Panel is a chart with its title and a note on how to read it.
type Panel struct {
	Title, Note string
	Chart       Chart
}

// Chart is a Map, Lines, Bars or a Table.
type Chart interface {
	draw() (drawing, error)
}

// drawing is a chart as the template takes it. If it is blank, there was nothing to draw.
type drawing struct {
	Kind   string
	SVG    template.HTML
	Legend []key
	Scale  *scale
	Table  *Table
}

// key is one entry of a legend.
type key struct{ Shape, Colour, Text string }

// Table is rows of text. Its columns are aligned right, as numbers are, apart from the first and those named in Prose.
type Table struct {
	Headings []string
	Rows     [][]string
	Prose    map[int]bool
}

// Add appends a row.
func (t *Table) Add(cells ...string) { t.Rows = append(t.Rows, cells) }

func (t Table) draw() (drawing, error) { return drawing{Kind: "table", Table: &t}, nil }

// HTML renders the page. The same page always gives the same bytes.
func (p Page) HTML() ([]byte, error) {
	page, err := template.New(FileName).Funcs(template.FuncMap{
		"draw":   Chart.draw,
		"styles": func() template.CSS { return template.CSS(styles) },
	}).Parse(signature + layout)
	if err != nil {
		return nil, err
	}
	var html bytes.Buffer
	if err := page.Execute(&html, p); err != nil {
		return nil, fmt.Errorf("drawing the report: %w", err)
	}
	return html.Bytes(), nil
}

// Summary says where a report was saved.
type Summary struct {
	Path  string `json:"path"`
	Bytes int    `json:"bytes"`
}

func (s Summary) String() string {
	return fmt.Sprintf("Wrote %s (%d KB).", s.Path, (s.Bytes+1023)/1024)
}

// Save replaces the file at path in one step.
func (p Page) Save(path string) (Summary, error) {
	html, err := p.HTML()
	if err != nil {
		return Summary{}, err
	}
	return Summary{path, len(html)}, durable.WriteFile(path, html)
}

// CheckOutput refuses a path that holds anything but an earlier report.
func CheckOutput(path string) error {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		start, err := io.ReadAll(io.LimitReader(file, int64(len(signature))))
		if err != nil || len(start) == 0 || string(start) == signature {
			return err
		}
	}
	return fmt.Errorf("%s is not a report that tweetloc wrote: give --out another file's name", path)
}
