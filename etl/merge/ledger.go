package merge

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tweetloc/tweetloc/data/dataset"
	"github.com/tweetloc/tweetloc/data/table"
	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/jsonscan"
)

const (
	// noticesName is a folder of JSON lines: every notice that the table has been given, so that it also holds for later dumps.
	noticesName     = "_notices"
	noticeFileBytes = 4 << 20
)

// reach is how far the notices about one author go.
type reach struct {
	last  uint64 // the key of the last tweet that they cover
	isNew bool
}

// names are the ids by which a notice can reach a tweet.
type names struct {
	id, author string
	original   table.Original
}

// ledger keeps the notices. Those that reach beyond their own id are also held in memory.
type ledger struct {
	dir     string
	editor  *dataset.Editor
	files   int
	authors map[intake.Notice]reach // by action and author
	deleted []uint64                // the keys of the new deletes, and of the older ones that a new row may retweet
	pending bytes.Buffer
}

func (l *ledger) name(number int) string { return fmt.Sprintf("%s/%06d.jsonl", noticesName, number) }

// list counts the files on record.
func (l *ledger) list() error {
	entries, err := os.ReadDir(filepath.Join(l.dir, noticesName))
	if os.IsNotExist(err) {
		return nil
	}
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".jsonl" && !strings.HasPrefix(entry.Name(), ".") {
			l.files++
		}
	}
	return err
}

func (l *ledger) read(visit func(intake.Notice) error) error {
	var parser jsonscan.Parser
	for number := range l.files {
		path := filepath.Join(l.dir, l.name(number))
		content, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		values, err := parser.Parse(string(content))
		if err != nil {
			return fmt.Errorf("%s is damaged: %w", path, err)
		}
		for v := range values.Items() {
			if err := visit(intake.Notice{Action: v.Get("action").Text(), TweetID: v.Get("tweet_id").Text(), UserID: v.Get("user_id").Text()}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *ledger) addAuthor(notice intake.Notice, isNew bool) {
	last := uint64(math.MaxUint64)
	if notice.TweetID == "0" {
		return
	} else if key, rest := idKey(notice.TweetID); notice.TweetID != "" && rest == "" {
		last = key
	}
	who := intake.Notice{Action: strings.Clone(notice.Action), UserID: strings.Clone(notice.UserID)}
	if known := l.authors[who]; last > known.last || last == known.last && !isNew {
		l.authors[who] = reach{last, isNew}
	}
}

// addDeleted leaves out an id that is no number, whose key others may share. No retweet names one.
func (l *ledger) addDeleted(id string) {
	if key, rest := idKey(id); rest == "" {
		l.deleted = append(l.deleted, key)
	}
}

// withdraws reports what becomes of a tweet through its author or, if it is a retweet, its original. deleted must be sorted.
func (l *ledger) withdraws(n names, onlyNew bool) (deleted, scrubbed bool) {
	if n.original.ID != "" {
		key, _ := idKey(n.original.ID)
		_, deleted = slices.BinarySearch(l.deleted, key)
	}
	if len(l.authors) == 0 {
		return deleted, false
	}
	deleted = deleted || l.covers(intake.Delete, n.author, n.id, onlyNew) || l.covers(intake.Delete, n.original.UserID, n.original.ID, onlyNew)
	return deleted, l.covers(intake.ScrubGeo, n.author, n.id, onlyNew)
}

// forgetAuthor drops the new notices that took a tweet's id for a user's as well, as a compliance job's do.
// Only counted ids, which are short, can be both.
func (l *ledger) forgetAuthor(tweetID string) {
	const shortestFromClock = 15
	for _, action := range [...]string{intake.Delete, intake.ScrubGeo} {
		if who := (intake.Notice{Action: action, UserID: tweetID}); len(tweetID) >= shortestFromClock && l.authors[who].isNew {
			delete(l.authors, who)
		}
	}
}

func (l *ledger) hasNewAuthors() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(l.authors)), func(r reach) bool { return r.isNew })
}

// covers reports whether a notice about an author applies to a tweet. One whose id is no number is taken to be old enough.
func (l *ledger) covers(action, author, id string, onlyNew bool) bool {
	known, found := l.authors[intake.Notice{Action: action, UserID: author}]
	if !found || onlyNew && !known.isNew {
		return false
	}
	key, rest := idKey(id)
	return key <= known.last || rest != ""
}

func (l *ledger) write(notice intake.Notice) error {
	if err := json.NewEncoder(&l.pending).Encode(notice); err != nil || l.pending.Len() < noticeFileBytes {
		return err
	}
	return l.flush()
}

func (l *ledger) flush() error {
	if l.pending.Len() == 0 {
		return nil
	}
	defer l.pending.Reset()
	l.files++
	return l.editor.StageFile(l.name(l.files-1), l.pending.Bytes())
}

// finish stages the new notices about authors, and whatever else is pending.
func (l *ledger) finish() error {
	for _, who := range slices.SortedFunc(maps.Keys(l.authors), func(a, b intake.Notice) int {
		return cmp.Or(strings.Compare(a.UserID, b.UserID), strings.Compare(a.Action, b.Action))
	}) {
		known := l.authors[who]
		if known.last != math.MaxUint64 {
			who.TweetID = fmt.Sprint(known.last)
		}
		if known.isNew {
			if err := l.write(who); err != nil {
				return err
			}
		}
	}
	return l.flush()
}
