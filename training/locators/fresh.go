package locators

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/tweetloc/tweetloc/data/parquetfile"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/models/locator"
	"github.com/tweetloc/tweetloc/models/manifest"
)

// undatedFile holds a mark for each undated tweet that a model learnt from. No time tells those from new ones.
const undatedFile, markColumn = "undated.parquet", "mark"

// ErrNotFresh means that a model may have learnt from all the tweets that were to judge it.
var ErrNotFresh = errors.New("no tweet with a point is newer than the model's own, so none can judge it")

// Fresh parts the usable tweets into those that a sealed model may have learnt from, and those that are newer.
// An undated tweet counts as newer unless it is one of the model's own.
func Fresh(model *locator.Model, tweets []table.Tweet) (older, fresh []table.Tweet, err error) {
	settings, summary, err := describe(model)
	if err != nil {
		return nil, nil, err
	}
	ownUndated, err := readUndated(model.Manifest)
	if err != nil {
		return nil, nil, err
	}
	centres := locator.CentreSet{}
	if history, _, err := prepare(tweets, settings); err == nil {
		if fingerprint(history.Tweets) == model.Manifest.Fingerprint {
			return nil, nil, ErrNotFresh
		}
		centres = locator.NewCentreSet(history.Centres)
	}
	for _, tweet := range tweets {
		switch {
		case !model.HasOwnPoint(&tweet) || centres.Has(tweet.Point):
		case (tweet.CreatedAt.IsZero() || tweet.CreatedAt.After(summary.Newest)) && !ownUndated[mark(&tweet)]:
			fresh = append(fresh, tweet)
		default:
			older = append(older, tweet)
		}
	}
	if len(fresh) == 0 {
		return nil, nil, ErrNotFresh
	}
	return older, fresh, nil
}

// undatedFiles returns the undatedFile of a history, or nothing if all its tweets have a time.
func undatedFiles(history []table.Tweet) ([]manifest.File, error) {
	var marks []string
	for i := range history {
		if history[i].CreatedAt.IsZero() {
			marks = append(marks, mark(&history[i]))
		}
	}
	if len(marks) == 0 {
		return nil, nil
	}
	slices.Sort(marks) // so that no mark leads to its tweet's row in the model's history
	content, err := parquetfile.Encode(table.NewRecord(table.StringColumn(markColumn, len(marks), func(i int) string { return marks[i] })))
	return []manifest.File{{Name: undatedFile, Data: content}}, err
}

func readUndated(stored *manifest.Model) (map[string]bool, error) {
	content, err := stored.File(undatedFile)
	if err != nil { // the model has no such file
		return nil, nil
	}
	record, err := parquetfile.Decode(undatedFile, content)
	if err != nil {
		return nil, err
	}
	reader, marks := table.NewReader(record, markColumn), map[string]bool{}
	at := reader.Strings(markColumn)
	for i := range int(record.NumRows()) {
		marks[at(i)] = true
	}
	return marks, reader.Err()
}

// mark identifies a tweet to one who has it already.
func mark(tweet *table.Tweet) string {
	return fmt.Sprintf("%016x", xxh3.HashString(tweet.ID+"\x00"+tweet.Text))
}
