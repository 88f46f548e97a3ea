package tweets

import (
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/etl/jsonscan"
	"github.com/tweetloc/tweetloc/etl/tabular"
)

// The members of a record that matter beyond the roles of columns.
const (
	wrapper = roleCount + iota
	extended
	entityLists
	references
	verb
	activityObject
	activityPlace
	followers
	fieldCount
)

var structuralKeys = map[string]int{
	"data": wrapper, "extended_tweet": extended, "long_object": extended, "note_tweet": extended,
	"entities": entityLists, "twitter_entities": entityLists, "referenced_tweets": references,
	"verb": verb, "object": activityObject, "location": activityPlace, "followers_count": followers,
}

// fields holds a record's best member for each job.
type fields [fieldCount]jsonscan.Value

// meaning is the jobs that a key can do. Of two keys for a job, the lower rank wins.
type meaning struct {
	key  string
	jobs []job
}

type job struct{ field, rank uint8 }

// keyCache remembers the meanings of the keys last seen, since hashing every key in full costs more than parsing it.
type keyCache struct {
	recent [512]meaning
	all    map[string]meaning
}

func (c *keyCache) sort(object jsonscan.Value, f *fields) {
	var ranks [fieldCount]uint8
	for member := range object.Items() {
		if !member.Exists() { // as a third of a tweet's do not
			continue
		}
		key := member.RawKey()
		if key == "" {
			continue
		}
		slot := &c.recent[uint(len(key)*61+int(key[0])*29+int(key[len(key)/2])*7+int(key[len(key)-1]))%uint(len(c.recent))]
		if slot.key != key {
			*slot = c.lookUp(key)
		}
		for _, j := range slot.jobs {
			if ranks[j.field]-1 >= j.rank { // 0, for none yet, wraps round
				f[j.field], ranks[j.field] = member, j.rank
			}
		}
	}
}

func (c *keyCache) lookUp(key string) meaning {
	const mostKeys, longestKey = 4096, 64
	if len(key) > longestKey {
		return meaning{}
	}
	if known, found := c.all[key]; found {
		return known
	}
	m, plain := meaning{key: strings.Clone(key)}, tabular.Key(key)
	for field, role := range roles {
		if at := slices.Index(role.Aliases, plain); at >= 0 {
			m.jobs = append(m.jobs, job{uint8(field), uint8(at + 1)})
		}
	}
	if field, known := structuralKeys[key]; known {
		m.jobs = append(m.jobs, job{uint8(field), 1})
	} else if at := slices.Index(slices.Concat(lists, wrappers), key); at >= 0 {
		m.jobs = append(m.jobs, job{wrapper, uint8(at + 2)})
	}
	if c.all == nil || len(c.all) == mostKeys {
		c.all = map[string]meaning{}
	}
	c.all[m.key] = m
	return m
}
