package classifier_test

import (
	"context"
	"fmt"
	"log"
	"sync"

	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/models/classifier"
	"github.com/tweetloc/tweetloc/training/classifiers"
)

// One model serves many goroutines. A service would get it from classifier.Open; this one is trained on synthetic texts.
func ExampleModel_Classify() {
	saved, _, err := classifiers.Train(context.Background(), sample.New(sample.Settings{}).Labels(600), classifiers.Settings{})
	if err != nil {
		log.Fatal(err)
	}
	model, err := classifier.Load(saved, classifier.Options{})
	if err != nil {
		log.Fatal(err)
	}

	texts := []string{"Collision right in front of me, two lanes blocked", "Coffee and a good book this morning"}
	labels := make([]string, len(texts))
	var requests sync.WaitGroup
	for i, text := range texts {
		requests.Go(func() { labels[i] = model.Classify([]string{text})[0].Label })
	}
	requests.Wait()
	fmt.Println("one at a time:", labels)

	for _, prediction := range model.Classify(texts) {
		fmt.Println("in a batch:", prediction.Label, prediction.Probability > 0.5)
	}
	// Output:
	// one at a time: [crash none]
	// in a batch: crash true
	// in a batch: none true
}
