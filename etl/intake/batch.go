package intake

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// ErrEncoding is the reason for setting aside a record that is not UTF-8.
var ErrEncoding = errors.New("the text is not valid UTF-8: name its encoding with --encoding, such as windows-1252")

// Foreign is the reason for setting aside a sound record of another kind, such as a user among tweets.
type Foreign string

func (f Foreign) Error() string { return string(f) }

// Fatal is an error in one record that shows that no record of its file can be trusted.
type Fatal struct{ error }

// Fatalf returns a Fatal error.
func Fatalf(format string, args ...any) error { return Fatal{fmt.Errorf(format, args...)} }

// The actions of notices.
const (
	Delete   = "delete"
	ScrubGeo = "scrub_geo"
)

// Notice withdraws a tweet, or its point and place. With a UserID it covers all of that author's
// tweets whose id is at most TweetID, or all of them if TweetID is empty.
type Notice struct {
	Action  string `json:"action"`
	TweetID string `json:"tweet_id,omitempty"`
	UserID  string `json:"user_id,omitempty"`
}

// Batch is what one piece of a file holds. It is reused, and so is the memory of Keep and KeepList.
type Batch[T any] struct {
	Rows      []T
	Withdrawn []Notice
	Counts    Counts
	File      int // counts the files of a run, members of archives included, from 0
	Piece     int // counts the pieces of a run

	texts    []byte
	lists    []string
	problems []Problem
	foreign  int64
	torn     int64
	fatal    error
}

// Add takes a row.
func (b *Batch[T]) Add(row T) {
	b.Rows = append(b.Rows, row)
	b.Counts.Read++
	b.Counts.Rows++
}

// Keep returns a copy of text that lasts as long as the batch.
func (b *Batch[T]) Keep(text string) string {
	if text == "" {
		return ""
	}
	b.texts = append(b.texts, text...)
	return unsafe.String(&b.texts[len(b.texts)-len(text)], len(text))
}

// KeepList is Keep for those of the texts that are valid UTF-8 and not empty.
func (b *Batch[T]) KeepList(texts []string) []string {
	start := len(b.lists)
	for _, text := range texts {
		if text != "" && utf8.ValidString(text) {
			b.lists = append(b.lists, b.Keep(text))
		}
	}
	return b.lists[start:len(b.lists):len(b.lists)]
}

// Withdraw takes the notices of one record, and copies their ids.
func (b *Batch[T]) Withdraw(notices ...Notice) {
	for _, n := range notices {
		b.Withdrawn = append(b.Withdrawn, Notice{n.Action, strings.Clone(n.TweetID), strings.Clone(n.UserID)})
	}
	b.Counts.Withdrawals++
	b.Note()
}

// Note counts a message that is neither a row nor a fault.
func (b *Batch[T]) Note() {
	b.Counts.Read++
	b.Counts.Notices++
}

// SetAside counts a bad record. A torn one ends its file, where a collector may have been stopped.
func (b *Batch[T]) SetAside(line int, reason error, torn bool) {
	b.Counts.Read++
	b.Counts.SetAside++
	b.problems = append(b.problems, Problem{Line: line, Reason: reason.Error()})
	switch {
	case errors.As(reason, new(Fatal)):
		if b.fatal == nil {
			b.fatal = fmt.Errorf("line %d: %w", line, reason)
		}
	case errors.As(reason, new(Foreign)):
		b.foreign++
	case torn:
		b.torn++
	}
}
