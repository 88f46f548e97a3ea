package rankers

import (
	"slices"
	"strings"
	"testing"
)

func TestCompareJudgesOnUnseenQueries(t *testing.T) {
	data, test := Queries{synthetic(1, 60), make([]string, 60)}, Queries{synthetic(2, 30), make([]string, 30)}
	clear(data.Labels[590:])
	for _, split := range []struct {
		test                   *Queries
		folds, queries, judged int
	}{{nil, 0, 12, 11}, {nil, 7, 60, 59}, {&test, 0, 30, 30}} {
		e, err := Compare(t.Context(), data, split.test, Comparison{Methods: []string{"listnet"}, Folds: split.folds})
		if err != nil {
			t.Fatal(err)
		}
		baseline, learnt := e.Rankers[0], e.Rankers[2]
		if e.Queries != split.queries || e.Judged != split.judged || baseline.At1 > 0.8 || learnt.At1 < 0.95 || learnt.Randomisation > 0.01 {
			t.Errorf("%d folds:\n%s", split.folds, e)
		}
		if rows := e.Tables()["queries"].NumRows(); rows != int64(3*split.queries) {
			t.Errorf("%d folds: %d rows", split.folds, rows)
		}
	}
}

func TestAFoldIsLeftOutOfTraining(t *testing.T) {
	data := synthetic(1, 3)
	for fold, want := range [][]float32{data.Columns[0][10:], slices.Concat(data.Columns[0][:10], data.Columns[0][20:]), data.Columns[0][:20]} {
		if rest := withoutQueries(data, fold, fold+1); !slices.Equal(rest.Columns[0], want) || len(rest.Groups) != 2 || len(rest.Labels) != 20 {
			t.Errorf("fold %d leaves %+v", fold, rest)
		}
	}
}

func TestOneQueryCannotBeSplit(t *testing.T) {
	if _, err := Compare(t.Context(), Queries{synthetic(1, 1), []string{"a"}}, nil, Comparison{}); err == nil || !strings.Contains(err.Error(), "--test") {
		t.Errorf("got %v", err)
	}
}
