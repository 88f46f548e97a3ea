package ranker

import (
	"fmt"
	"strings"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/tree"
)

// ScoreRecord returns the record's id columns with each row's raw score: in score, or in score_0, score_1 and so on
// if the model has several outputs. Features are found by name, in any order and of any numeric type; null is missing.
func (r *Ranker) ScoreRecord(record arrow.RecordBatch) (arrow.RecordBatch, error) {
	matched, err := r.match(record.Schema())
	if err != nil {
		return nil, err
	}
	features, scores := columnsAt(record, matched), make([]float64, int(record.NumRows())*r.Outputs)
	exact, err := scoreAs(features, scores, r.Score)
	if err == nil && !exact {
		_, err = scoreAs(features, scores, r.Score64)
	}
	if err != nil {
		return nil, err
	}
	return r.withScores(columnsAt(record, idsOf(record.Schema())), scores), nil
}

func columnsAt(record arrow.RecordBatch, positions []int) []table.Column {
	columns := make([]table.Column, len(positions))
	for i, at := range positions {
		columns[i] = table.Column{Name: record.ColumnName(at), Values: record.Column(at)}
	}
	return columns
}

func (r *Ranker) withScores(columns []table.Column, scores []float64) arrow.RecordBatch {
	for output := range r.Outputs {
		name := table.Score
		if r.Outputs > 1 {
			name = fmt.Sprint(table.Score, "_", output)
		}
		columns = append(columns, table.FloatColumn(name, len(scores)/r.Outputs, func(row int) float64 { return scores[row*r.Outputs+output] }))
	}
	return table.NewRecord(columns...)
}

func idsOf(schema *arrow.Schema) (positions []int) {
	for i := range schema.NumFields() {
		if name := strings.ToLower(schema.Field(i).Name); name == "id" || name == "qid" || name == "docid" || strings.HasSuffix(name, "_id") {
			positions = append(positions, i)
		}
	}
	return positions
}

// match finds each feature's column by its own name, or else by the name that model text would give it.
func (r *Ranker) match(schema *arrow.Schema) ([]int, error) {
	features := make([]int, len(r.Features))
	var byTextName map[string][]int
	var missing []string
	for i, name := range r.Features {
		found := schema.FieldIndices(name)
		if len(found) == 0 {
			if byTextName == nil {
				byTextName = textNames(schema)
			}
			found = byTextName[name]
		}
		switch len(found) {
		case 0:
			missing = append(missing, name)
		case 1:
			features[i] = found[0]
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

func textNames(schema *arrow.Schema) map[string][]int {
	columns := map[string][]int{}
	for i := range schema.NumFields() {
		name := tree.TextName(schema.Field(i).Name)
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
