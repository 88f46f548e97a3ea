package ranker

import (
	"fmt"
	"strings"

	"github.com/apache/arrow/go/v15/arrow"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/tree"
)

// ScoreRecord returns the record's id columns with each row's raw score: in score, or in score_0, score_1 and so on
// if the model has several outputs. Features are found by name, in any order and of any numeric type; null is missing.
func (r *Ranker) ScoreRecord(record arrow.Record) (arrow.Record, error) {
	features, err := r.match(record)
	if err != nil {
		return nil, err
	}
	rows := int(record.NumRows())
	scores := make([]float64, rows*r.Outputs)
	exact, err := scoreAs(features, scores, r.Score)
	if err == nil && !exact {
		_, err = scoreAs(features, scores, r.Score64)
	}
	if err != nil {
		return nil, err
	}
	var columns []table.Column
	for i, values := range record.Columns() {
		if name := record.ColumnName(i); isID(name) {
			columns = append(columns, table.Column{Name: name, Values: values})
		}
	}
	for output := range r.Outputs {
		name := table.Score
		if r.Outputs > 1 {
			name = fmt.Sprint(table.Score, "_", output)
		}
		columns = append(columns, table.FloatColumn(name, rows, func(row int) float64 { return scores[row*r.Outputs+output] }))
	}
	return table.NewRecord(columns...), nil
}

func isID(name string) bool {
	name = strings.ToLower(name)
	return name == "id" || name == "qid" || name == "docid" || strings.HasSuffix(name, "_id")
}

// match finds each feature's column by its own name, or else by the name that model text would give it.
func (r *Ranker) match(record arrow.Record) ([]table.Column, error) {
	features := make([]table.Column, len(r.Features))
	var byTextName map[string][]int
	var missing []string
	for i, name := range r.Features {
		found := record.Schema().FieldIndices(name)
		if len(found) == 0 {
			if byTextName == nil {
				byTextName = textNames(record)
			}
			found = byTextName[name]
		}
		switch len(found) {
		case 0:
			missing = append(missing, name)
		case 1:
			features[i] = table.Column{Name: name, Values: record.Column(found[0])}
		default:
			return nil, fmt.Errorf("%d columns could be the model's feature %q: rename all but one", len(found), name)
		}
	}
	if len(missing) > 0 {
		const shown = 8
		return nil, fmt.Errorf("the data has no column for %d of the model's %d features, among them %q", len(missing), len(features), missing[:min(shown, len(missing))])
	}
	return features, nil
}

func textNames(record arrow.Record) map[string][]int {
	columns := map[string][]int{}
	for i := range record.Columns() {
		name := tree.TextName(record.ColumnName(i))
		columns[name] = append(columns[name], i)
	}
	return columns
}

// scoreAs scores the features as values of type F, unless that would round one.
func scoreAs[F float32 | float64](features []table.Column, scores []float64, score func([][]F, []float64)) (exact bool, err error) {
	columns := make([][]F, len(features))
	for i, feature := range features {
		if columns[i], exact, err = table.Numbers[F](feature); !exact {
			return false, err
		}
	}
	score(columns, scores)
	return true, nil
}
