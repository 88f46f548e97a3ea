package ranker_test

import (
	"fmt"
	"log"

	"github.com/tweetloc/tweetloc/models/ranker"
)

// A service opens a ranker once, and scores all the candidates of a request together. This one was trained on synthetic rows.
func Example() {
	model, err := ranker.Open("../../export/bundle/testdata/bundle", "native")
	if err != nil {
		log.Fatal(err)
	}
	candidates := map[string][]float32{"similarity": {0.1, 0.9}, "same_author": {0, 1}}
	var columns [][]float32
	for _, name := range model.Features {
		columns = append(columns, candidates[name])
	}
	scores := make([]float64, 2*model.Outputs)
	model.Score(columns, scores)
	fmt.Println("the second ranks first:", scores[1] > scores[0])
	// Output: the second ranks first: true
}
