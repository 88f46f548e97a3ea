package table

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tweetloc/tweetloc/data/geo"
)

func TestRecycledMemoryLeavesNoTrace(t *testing.T) {
	for round := range 4 {
		tweets := make([]Tweet, 9000)
		for i := round; i < len(tweets); i += 1 + round {
			tweets[i] = Tweet{ID: fmt.Sprint(i), Text: strings.Repeat("x", round), Point: geo.Point{Lat: 1, Lon: float64(round)}, Hashtags: []string{"a"}}
		}
		record := TweetRecord(tweets)
		if got, err := Tweets(record); err != nil || fmt.Sprint(got) != fmt.Sprint(tweets) {
			t.Fatalf("round %d reads back wrongly: %v", round, err)
		}
		Recycle(record)
	}
}
