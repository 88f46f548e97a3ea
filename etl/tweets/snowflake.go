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

// lastIDAt returns the highest id that a tweet can have had at an instant.
func lastIDAt(instant time.Time) string {
	return strconv.FormatInt(max(0, (instant.UnixMilli()-epochMilli+1)<<sequenceBits-1), 10)
}
