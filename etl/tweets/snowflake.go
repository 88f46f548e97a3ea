package tweets

import (
	"strconv"
	"time"

	"github.com/tweetloc/tweetloc/etl/dates"
)

// Since November 2010, the bits of a tweet's id above the lowest 22 count milliseconds from Twitter's epoch.
const (
	epochMilli   = 1288834974657
	sequenceBits = 22
)

// timeFromID returns the second that an id holds, if the stamp could be that in some time zone.
func timeFromID(id string, stamp dates.Stamp) (instant time.Time, agrees bool) {
	const farthestZone, zoneStep = 14 * time.Hour, 15 * time.Minute
	number, err := strconv.ParseInt(id, 10, 64)
	if err != nil || len(id) < 15 {
		return instant, false
	}
	instant = time.UnixMilli(number>>sequenceBits + epochMilli).UTC().Truncate(time.Second)
	ahead := stamp.Wall.Sub(instant)
	if !stamp.HasClock {
		return instant, ahead <= farthestZone && ahead >= -24*time.Hour-farthestZone
	}
	offset := ahead.Round(zoneStep)
	gap := ahead - offset
	if gap.Abs() <= time.Second {
		return stamp.Wall.Add(-offset), offset.Abs() <= farthestZone
	}
	secondsDropped := stamp.Wall.Second() == 0 && gap < 0 && gap > -time.Minute
	return instant, secondsDropped && offset.Abs() <= farthestZone
}

// lastIDAt returns the highest id that a tweet can have had at an instant, or "" for the zero time.
func lastIDAt(instant time.Time) string {
	if instant.IsZero() {
		return ""
	}
	return strconv.FormatInt(max(0, (instant.UnixMilli()-epochMilli+1)<<sequenceBits-1), 10)
}

// bearers reports whether a tweet, and whether a user, can have got an id at a time, which may be unknown.
// Each kind was once counted from 1, users far more slowly. Now both take their ids from the clock, and so share none.
func bearers(id string, created time.Time) (tweet, user bool) {
	const (
		// Generous bounds of the counted ids.
		usersBy2011, allUsers, allTweets = 3e8, 1e10, 1e11
		// In 2008 tweets had passed usersBy2011. Users were counted until 2016.
		tweetsAhead, usersOnClock = 2008, 2016
	)
	number, err := strconv.ParseUint(id, 10, 64)
	switch {
	case err != nil || created.IsZero():
		return true, true
	case number > allTweets:
		return true, created.Year() >= usersOnClock
	case created.UnixMilli() > epochMilli && number < allUsers:
		return false, true
	}
	return number >= usersBy2011 || created.Year() < tweetsAhead, number < usersBy2011
}
