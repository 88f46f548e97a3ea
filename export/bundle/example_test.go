package bundle_test

import (
	"fmt"
	"log"

	"github.com/dmitryikh/leaves"
	"github.com/parquet-go/parquet-go"
)

// A service needs nothing of tweetloc's to score a bundle. This one is of a ranker trained on synthetic rows.
func Example_leaves() {
	// False asks for raw scores, which are what the test vectors expect.
	model, err := leaves.LGEnsembleFromFile("testdata/bundle/model.txt", false)
	if err != nil {
		log.Fatal(err)
	}
	type vector struct {
		Similarity float32   `parquet:"similarity"`
		SameAuthor float32   `parquet:"same_author"`
		Expected   []float64 `parquet:"expected,list"`
	}
	vectors, err := parquet.ReadFile[vector]("testdata/bundle/vectors.parquet")
	if err != nil {
		log.Fatal(err)
	}
	matches, scores := 0, make([]float64, model.NRawOutputGroups())
	for _, v := range vectors {
		// Values go in the order of "features" in bundle.json.
		if err := model.Predict([]float64{float64(v.Similarity), float64(v.SameAuthor)}, 0, scores); err != nil {
			log.Fatal(err)
		}
		if scores[0] == v.Expected[0] {
			matches++
		}
	}
	fmt.Printf("%d of %d vectors match\n", matches, len(vectors))
	// Output: 256 of 256 vectors match
}
