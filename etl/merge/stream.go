package merge

import (
	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
)

// noticeColumn is null for a tweet; else an action, with its ids in tweet_id and user_id.
const noticeColumn = "notice"

// StreamRecord returns a batch's tweets and then its notices, as rows of a stream.
func StreamRecord(batch *intake.Batch[table.Tweet]) arrow.RecordBatch {
	rows := batch.Rows
	for _, notice := range batch.Withdrawn {
		rows = append(rows, table.Tweet{ID: notice.TweetID, UserID: notice.UserID})
	}
	return table.With(table.TweetRecord(rows), table.StringColumn(noticeColumn, len(rows), func(i int) string {
		if i < len(batch.Rows) {
			return ""
		}
		return batch.Withdrawn[i-len(batch.Rows)].Action
	}))
}
