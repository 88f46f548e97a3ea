package tweets

import (
	"time"

	"github.com/tweetloc/tweetloc/etl/dates"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/jsonscan"
)

// notice takes a record that is a message about the stream or about earlier tweets, and reports whether it was one.
func (d *decoder) notice(v jsonscan.Value) bool {
	if action := v.Get("action").Text(); action == intake.Delete || action == intake.ScrubGeo {
		return d.jobResult(v)
	}
	if verb := v.Get("verb").Text(); verb != "" { // GNIP
		return d.event(verb, v)
	}
	for member := range v.Items() {
		if d.event(member.RawKey(), member) {
			return true
		}
	}
	return false
}

// jobResult takes a line of a v2 compliance job. Nothing in it says whether the job was on tweets or on users,
// so it withdraws whichever of the two could have got its id at the time that it gives.
func (d *decoder) jobResult(v jsonscan.Value) bool {
	id, action := exactID(v.First("id_str", "id").Text()), intake.Delete
	if id == "" {
		return false
	}
	if v.Get("action").Text() == intake.ScrubGeo || v.Get("reason").Text() == intake.ScrubGeo {
		action = intake.ScrubGeo
	}
	var notices []intake.Notice
	tweet, user := bearers(id, instantOf(v.Get("created_at")))
	if tweet {
		notices = append(notices, intake.Notice{Action: action, TweetID: id})
	}
	if user {
		notices = append(notices, intake.Notice{Action: action, TweetID: lastIDAt(instantOf(v.Get("redacted_at"))), UserID: id})
	}
	d.batch.Withdraw(notices...)
	return true
}

// instantOf returns the zero time for a value that is no time.
func instantOf(v jsonscan.Value) time.Time {
	stamp, err := dates.Parse(v.Text(), dates.Unknown)
	if err != nil {
		return time.Time{}
	}
	instant, _ := stamp.In(time.UTC)
	return instant
}

// event takes a message of the v1.1 stream, the v2 compliance stream or GNIP.
func (d *decoder) event(name string, body jsonscan.Value) bool {
	switch name {
	case "delete":
		if body.First("favorite", "direct_message").Exists() {
			break
		}
		return d.withdrawTweet(intake.Delete, body.First("status", "tweet", "object"))
	case "scrub_geo":
		last := body.First("up_to_status_id_str", "up_to_status_id", "up_to_tweet_id")
		if !last.Exists() {
			last = body.Get("target").Get("up_to_id")
		}
		return d.withdrawAuthor(intake.ScrubGeo, body, exactID(last.Text()))
	case "user_delete", "user_protect", "user_suspend":
		return d.withdrawAuthor(intake.Delete, body, lastIDAt(instantOf(body.First("event_at", "timestamp_ms", "timestampMs"))))
	case "limit":
		d.batch.Counts.Limits++
	case "meta":
		if body.Get("result_count").Text() != "0" {
			return false
		}
		d.batch.Counts.Limits++
	case "warning", "disconnect", "info", "errors", "friends", "friends_str", "control", "event", "direct_message",
		"status_withheld", "user_withheld", "withheld", "drop", "undrop", "tweet_edit",
		"user_undelete", "user_unprotect", "user_unsuspend", "user_profile_modification":
	default:
		return false
	}
	d.batch.Note()
	return true
}

func (d *decoder) withdrawTweet(action string, tweet jsonscan.Value) bool {
	id := exactID(tweet.First("id_str", "id").Text())
	if id != "" {
		d.batch.Withdraw(intake.Notice{Action: action, TweetID: id})
	}
	return id != ""
}

func (d *decoder) withdrawAuthor(action string, body jsonscan.Value, lastID string) bool {
	author := body.First("user", "actor", "object").First("id_str", "id")
	if !author.Exists() {
		author = body.First("user_id_str", "user_id", "id_str", "id")
	}
	id := exactID(author.Text())
	if id != "" {
		d.batch.Withdraw(intake.Notice{Action: action, TweetID: lastID, UserID: id})
	}
	return id != ""
}
