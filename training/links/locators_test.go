package links

import (
	"path/filepath"
	"testing"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/sample"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/training/study"
)

func TestALocatorAddsLinkedTweetsInTheSyntheticCity(t *testing.T) {
	city := sample.New(sample.Settings{Tweets: 16_000, Days: 32})
	var rows []table.Tweet
	var labels []string
	for tweet := range city.Tweets() {
		rows, labels = append(rows, tweet.Tweet), append(labels, string(tweet.Kind))
	}
	tweets, crashes := filepath.Join(t.TempDir(), "tweets"), filepath.Join(t.TempDir(), "crashes")
	classified := table.WithLabels(table.TweetRecord(rows), "truth", func(i int) (string, float64) { return labels[i], 1 })
	if _, err := dataset.WriteTable(t.Context(), tweets, dataset.Classified, dataset.Of(classified)); err != nil {
		t.Fatal(err)
	}
	if _, err := dataset.WriteTable(t.Context(), crashes, dataset.Crashes, dataset.Of(table.CrashRecord(city.Crashes()))); err != nil {
		t.Fatal(err)
	}
	evaluation, err := CompareLocators(t.Context(), tweets, crashes, study.Chapter6()[1:2], Settings{})
	if err != nil {
		t.Fatal(err)
	}
	result := evaluation.Results[0]
	detection := func(sample int) Rate { return result.Samples[sample].Curve[29].Detection }
	if result.Days > 10 || detection(located).Chance.Lift <= 0 || !detection(both).beatsChance() || result.Samples[both].Tweets <= result.Samples[geotagged].Tweets ||
		evaluation.Tables()["results"].NumRows() != 90 {
		t.Error(evaluation)
	}
}
