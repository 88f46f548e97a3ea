package merge

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tweetloc/tweetloc/etl/intake"
	"github.com/tweetloc/tweetloc/etl/spill"
)

const (
	// maxRivals bounds the different rows that may come with one id.
	maxRivals = 1000
	// shownCollisions is how many colliding ids an outcome lists.
	shownCollisions = 100
)

// version is one row that an id stands for.
type version[T any] struct {
	row     T
	held    *entry // as the table has it, if it does
	copies  int64  // among the new rows
	last    *T     // of those, if it joined an earlier row
	from    origin // of the last
	collide bool
	misread bool // the row is as earlier settings read it
	reread  bool // it was, until a new row took its place
}

// group gathers what is known of one id.
type group[T any] struct {
	key      uint64
	id       string
	notices  [2]struct{ delete, scrub bool } // by class
	lone     string                          // the first new row, not decoded for as long as there is no other
	loneWhen uint64
	versions []version[T]
}

// settler decides the fate of each id.
type settler[T any] struct {
	*Merge[T]
	group[T]
	packer  packer[T]
	applied []bool // by input path: an earlier run has read the same rows
}

func (m *Merge[T]) settle(ctx context.Context) (err error) {
	s := settler[T]{Merge: m, packer: packer[T]{kind: m.kind}}
	if s.applied, err = m.noteDigests(); err != nil {
		return err
	}
	slices.Sort(m.ledger.deleted)
	seen := 0
	for record, err := range m.byID.Sorted() {
		if seen++; err == nil && seen%batchRows == 0 {
			err = ctx.Err()
		}
		if err != nil {
			return err
		}
		e := entryOf(record.Data)
		if record.Key != s.key || e.id != s.id {
			if err := s.finish(); err != nil {
				return err
			}
			s.group = group[T]{key: record.Key, id: e.id, versions: s.versions[:0]}
		}
		if err := s.take(e, record.Data); err != nil {
			return err
		}
	}
	if err := s.finish(); err != nil {
		return err
	}
	return m.ledger.finish()
}

func (s *settler[T]) take(e entry, data string) error {
	switch {
	case e.class <= newNotice && e.body == intake.Delete:
		s.notices[e.class].delete = true
	case e.class <= newNotice:
		s.notices[e.class].scrub = true
	case e.class == heldRow:
		held := e
		s.versions = append(s.versions, version[T]{row: s.kind.rowOf(e.body), held: &held})
		// The row with no mark came first, and has the first claim on a copy that would fit several.
		slices.SortFunc(s.versions, func(a, b version[T]) int { return strings.Compare(*s.kind.id(&a.row), *s.kind.id(&b.row)) })
	case e.class == oldRow:
		row := s.kind.rowOf(e.body)
		for i := range s.versions {
			s.versions[i].misread = s.versions[i].misread || s.kind.same(&s.versions[i].row, &row)
		}
	case s.lone == "" && len(s.versions) == 0:
		s.lone, s.loneWhen = data, e.when
	default:
		s.decodeLone()
		return s.arrive(e)
	}
	return nil
}

func (s *settler[T]) decodeLone() {
	if s.lone != "" {
		e := entryOf(s.lone)
		s.versions, s.lone = append(s.versions, version[T]{row: s.kind.rowOf(e.body), copies: 1, from: e.origin}), ""
	}
}

// arrive takes a new row as a copy of an earlier one with its id, or else as a rival to them.
func (s *settler[T]) arrive(e entry) error {
	row := s.kind.rowOf(e.body)
	if v := s.versionOf(&row, e.origin); v != nil {
		if v.misread {
			*s.kind.id(&row) = *s.kind.id(&v.row)
			v.row, v.misread, v.reread = row, false, true
		} else if v.held == nil || v.reread || !s.applied[e.origin.source] {
			s.kind.combine(&v.row, &row)
		}
		v.copies, v.last, v.from = v.copies+1, &row, e.origin
		return nil
	}
	id := s.kind.id(&row)
	if len(s.versions) == maxRivals {
		return s.blame(e.origin, fmt.Errorf("more than %d different rows have the id %.40q: name the column of ids with --column id=NAME, or give --column id= if there is none", maxRivals, *id))
	}
	taken := func(v version[T]) bool { return *s.kind.id(&v.row) == *id }
	for identity := s.kind.identity(&row); slices.ContainsFunc(s.versions, taken); identity = append(identity, "") {
		*id = unmarked(*id) + "~" + intake.DeriveID(identity...)[1:markLength]
	}
	s.versions = append(s.versions, version[T]{row: row, copies: 1, from: e.origin, collide: true})
	return nil
}

// versionOf returns the version that a new row is a copy or a revision of, or nil.
func (s *settler[T]) versionOf(row *T, from origin) *version[T] {
	for _, fits := range [...]func(*version[T]) bool{
		func(v *version[T]) bool { return s.kind.same(&v.row, row) },
		func(v *version[T]) bool { return s.kind.versioned && v.last != nil && s.kind.same(v.last, row) },
		func(v *version[T]) bool { return v.misread },
		func(v *version[T]) bool {
			sameFile := v.copies > 0 && v.from.source == from.source && v.from.member == from.member
			return s.kind.revises != nil && !sameFile && s.kind.revises(&v.row, row)
		},
	} {
		for i := range s.versions {
			if fits(&s.versions[i]) {
				return &s.versions[i]
			}
		}
	}
	return nil
}

// blame makes an error that of a row's input, if its path is known.
func (s *settler[T]) blame(from origin, err error) error {
	if len(s.paths) == 0 {
		return err
	}
	path := s.paths[from.source]
	return intake.Unreadable{Path: path, Reason: fmt.Sprintf("%s: %v", path, err)}
}

// finish passes on the changes for the id.
func (s *settler[T]) finish() error {
	old, fresh := s.notices[oldNotice], s.notices[newNotice]
	deleted, scrubbed := old.delete || fresh.delete, old.scrub || fresh.scrub
	if s.lone != "" && !deleted && !scrubbed && !s.reached(s.lone) {
		s.outcome.New++
		return s.added.AddOne(spill.Record{Key: s.loneWhen, Data: s.lone})
	}
	if deleted && !old.delete || !deleted && scrubbed && !old.scrub {
		notice := intake.Notice{Action: intake.ScrubGeo, TweetID: s.id}
		if deleted {
			notice.Action = intake.Delete
		}
		if s.id == "" {
			notice.TweetID = strconv.FormatUint(s.key, 10)
		}
		if err := s.ledger.write(notice); err != nil {
			return err
		}
	}
	s.decodeLone()
	for i := range s.versions {
		v := &s.versions[i]
		s.ledger.forgetAuthor(*s.kind.id(&v.row))
		if err := s.finishVersion(v, deleted || v.misread, scrubbed); err != nil {
			return err
		}
	}
	return nil
}

// reached reports whether a notice about an author or an original applies to an entry.
func (s *settler[T]) reached(data string) bool {
	if len(s.ledger.authors)+len(s.ledger.deleted) == 0 {
		return false
	}
	deleted, scrubbed := s.ledger.withdraws(s.kind.names(entryOf(data).body), false)
	return deleted || scrubbed
}

func (s *settler[T]) entryFor(row *T) string {
	s.packer.row(row, newRow, origin{})
	return s.packer.take()[0].Data
}

func (s *settler[T]) finishVersion(v *version[T], deleted, scrubbed bool) error {
	s.outcome.Repeated += v.copies
	data := s.entryFor(&v.row)
	if s.kind.names != nil {
		gone, unplaced := s.ledger.withdraws(s.kind.names(entryOf(data).body), false)
		deleted, scrubbed = deleted || gone, scrubbed || unplaced
	}
	if deleted {
		if s.outcome.Withheld += v.copies; v.held == nil {
			return nil
		}
		s.outcome.Deleted++
		return s.edit(v.held, "")
	}
	if scrubbed {
		s.kind.scrub(&v.row)
		data = s.entryFor(&v.row)
	}
	final := entryOf(data)
	switch {
	case v.held == nil:
		s.outcome.New, s.outcome.Repeated = s.outcome.New+1, s.outcome.Repeated-1
		if v.collide {
			if s.outcome.Collisions++; s.outcome.Collisions <= shownCollisions {
				s.outcome.CollidingIDs = append(s.outcome.CollidingIDs, *s.kind.id(&v.row))
			}
		}
		return s.added.AddOne(spill.Record{Key: final.when, Data: data})
	case final.body == v.held.body:
		return nil
	case scrubbed:
		s.outcome.Scrubbed++
	default:
		s.outcome.Updated++
	}
	if final.when/dayMicros == v.held.when/dayMicros {
		return s.edit(v.held, data)
	}
	if err := s.edit(v.held, ""); err != nil {
		return err
	}
	return s.added.AddOne(spill.Record{Key: final.when, Data: data})
}

// edit has a row of the table replaced by an entry, or with none removed.
func (s *settler[T]) edit(held *entry, data string) error {
	return s.edits.AddOne(spill.Record{Key: uint64(held.origin.source)<<32 | held.origin.row, Data: data})
}
