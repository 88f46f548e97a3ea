package locator

import (
	"context"
	"fmt"
	"strconv"
	"sync"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/features/cell"
	"github.com/tweetloc/tweetloc/internal/progress"
)

// boxCheckEvery is how many tweets go by for each that is located a second time, without its box.
const boxCheckEvery = 16

// Summary counts what became of the tweets. GPS, Inferred, Unsure, Unanswered and Retweets add up to Tweets.
type Summary struct {
	Tweets     int64 `json:"tweets"`
	GPS        int64 `json:"gps"`
	Inferred   int64 `json:"inferred"`
	Unsure     int64 `json:"below_min_confidence"`
	Unanswered int64 `json:"unanswered"` // outside the model's area, or with nothing to go on
	Retweets   int64 `json:"retweets"`
	OnCentres  int64 `json:"on_town_centres"` // had a point, but were located as if they had none
	// Of a sample of the tweets with a box and no point, BoxChecked still got a point when the box was
	// withheld, and InBox of those points lay within the model's radius of the box.
	BoxChecked int64 `json:"box_checked"`
	InBox      int64 `json:"box_checked_inside"`
}

// Add counts another summary's tweets too.
func (s *Summary) Add(other Summary) {
	*s = Summary{
		s.Tweets + other.Tweets, s.GPS + other.GPS, s.Inferred + other.Inferred, s.Unsure + other.Unsure, s.Unanswered + other.Unanswered,
		s.Retweets + other.Retweets, s.OnCentres + other.OnCentres, s.BoxChecked + other.BoxChecked, s.InBox + other.InBox,
	}
}

func (s Summary) String() string {
	text := fmt.Sprintf("%d tweets: %d with their own point, %d inferred, %d too unsure, %d unanswered, %d retweets",
		s.Tweets, s.GPS, s.Inferred, s.Unsure, s.Unanswered, s.Retweets)
	if s.BoxChecked > 0 {
		text += fmt.Sprintf("\nwith the place box withheld, %.1f%% of %d answers fall in it", 100*float64(s.InBox)/float64(s.BoxChecked), s.BoxChecked)
	}
	return text
}

// LocateTable replaces the table out with the located tweets of the table in. If that is classified,
// the tweets with the incident label are located WithoutAuthors.
func (m *Model) LocateTable(ctx context.Context, in, out, incidentLabel string) (Summary, error) {
	task := progress.Start(ctx, "locating", 0)
	defer task.Done()
	var total Summary
	var counting sync.Mutex
	_, err := dataset.Transform(ctx, in, out, dataset.Located, func(tweets arrow.RecordBatch) (arrow.RecordBatch, error) {
		if table.Find(tweets, table.Label) != nil {
			label := table.NewReader(tweets).Strings(table.Label)
			tweets = WithoutAuthors(tweets, func(row int) bool { return label(row) == incidentLabel })
		}
		located, summary, err := m.LocateRecord(tweets)
		task.Add(summary.Tweets)
		counting.Lock()
		defer counting.Unlock()
		total.Add(summary)
		return located, err
	})
	return total, err
}

// WithoutAuthors withholds the authors of incident tweets, whose history would put a crash at their home.
func WithoutAuthors(tweets arrow.RecordBatch, isIncident func(row int) bool) arrow.RecordBatch {
	reader := table.NewReader(tweets)
	author := reader.Strings(table.UserID)
	if reader.Err() != nil {
		return tweets // for LocateRecord to refuse
	}
	return table.With(tweets, table.StringColumn(table.UserID, int(tweets.NumRows()), func(row int) string {
		if isIncident(row) {
			return ""
		}
		return author(row)
	}))
}

// LocateRecord turns a record of tweets into one of the located table, keeping any other columns.
func (m *Model) LocateRecord(record arrow.RecordBatch) (arrow.RecordBatch, Summary, error) {
	tweets, err := table.Tweets(record)
	if err != nil {
		return nil, Summary{}, err
	}
	answers, cells := m.Locate(tweets), make([]string, len(tweets))
	for i, answer := range answers {
		if answer.Point.Valid() {
			cells[i] = strconv.FormatInt(int64(cell.Of(answer.Point)), 10)
		}
	}
	located := table.WithLocations(record, m.Manifest.ID, func(i int) table.Location {
		return table.Location{Point: answers[i].Point, Source: answers[i].Source, Confidence: answers[i].Confidence, Cell: cells[i]}
	})
	if m.options.Explain {
		located = table.With(located, explanationColumns(answers)...)
	}
	return located, m.summarise(tweets, answers), nil
}

func (m *Model) summarise(tweets []table.Tweet, answers []Answer) Summary {
	s := Summary{Tweets: int64(len(tweets))}
	var boxed []table.Tweet
	for i, answer := range answers {
		tweet := &tweets[i]
		switch {
		case tweet.Retweet:
			s.Retweets++
			continue
		case answer.Source == table.SourceGPS:
			s.GPS++
			continue
		case answer.Source == table.SourceInferred:
			s.Inferred++
		case answer.Confidence >= 0:
			s.Unsure++
		default:
			s.Unanswered++
		}
		if tweet.Point.Valid() {
			s.OnCentres++
		} else if i%boxCheckEvery == 0 && answer.Confidence >= 0 && m.boxOf(tweet).Valid() {
			boxed = append(boxed, *tweet)
		}
	}
	s.BoxChecked, s.InBox = m.checkBoxes(boxed)
	return s
}

// checkBoxes judges the model on tweets that have no point, by the only truth they carry.
func (m *Model) checkBoxes(boxed []table.Tweet) (answered, inside int64) {
	withheld := make([]table.Tweet, len(boxed))
	for i, tweet := range boxed {
		tweet.Place = table.Place{}
		withheld[i] = tweet
	}
	for i, answer := range m.Locate(withheld) {
		if answer.Point.Valid() {
			answered++
			if boxed[i].Place.Box.Widened(m.Rules.RadiusKm).Contains(answer.Point) {
				inside++
			}
		}
	}
	return answered, inside
}
