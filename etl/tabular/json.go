package tabular

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tweetloc/tweetloc/etl/jsonscan"
	"github.com/tweetloc/tweetloc/etl/source"
)

// maxColumns bounds how many different keys the records of a JSON table have.
const maxColumns = 2000

var errNoObject = errors.New("the record is not a JSON object")

// rowLists are the keys under which GeoJSON, ArcGIS and other services keep their rows.
var rowLists = []string{"features", "data", "records", "results", "rows", "items", "value"}

// readJSON takes each object for a row. Services leave out the keys of missing values, so the header grows as keys are met.
func readJSON(file *source.File, out *blocker) error {
	var parser jsonscan.Parser
	columnOf := map[string]int{}
	for chunk, err := range jsonscan.Chunks(file.Text, rowLists) {
		if err != nil {
			return err
		}
		for record := range chunk.Records() {
			if record.Text == "" {
				continue
			}
			values, err := parser.ParseRecord(record.Text)
			if err != nil && !out.add(Row{Line: record.Line, Fault: err, Torn: record.Torn}) {
				return nil
			}
			for value := range values.Items() {
				row := Row{Line: record.Line, Cells: make([]string, len(out.Header))}
				if value.Kind() != jsonscan.Object {
					row.Fault = errNoObject
				}
				flatten(value, func(key, text string) {
					column, known := columnOf[key]
					if !known && len(out.Header) <= maxColumns {
						key, column = strings.Clone(key), len(out.Header)
						columnOf[key], out.Header, row.Cells = column, append(out.Header, key), append(row.Cells, "")
					}
					row.Cells[column] = strings.Clone(text)
				})
				if len(out.Header) > maxColumns {
					return fmt.Errorf("line %d: the records have more than %d different keys", record.Line, maxColumns)
				}
				if !out.add(row) {
					return nil
				}
			}
		}
		chunk.Release()
	}
	return nil
}

// flatten visits an object's members, and in place of a feature's properties, theirs.
func flatten(object jsonscan.Value, visit func(key, text string)) {
	if object.Kind() != jsonscan.Object {
		return
	}
	properties := object.First("properties", "attributes", "fields")
	feature := properties.Kind() == jsonscan.Object
	for member := range object.Items() {
		if key := member.Key(); !feature || member != properties && key != "type" {
			visit(key, member.Text())
		}
	}
	if feature {
		for member := range properties.Items() {
			visit(member.Key(), member.Text())
		}
	}
}
