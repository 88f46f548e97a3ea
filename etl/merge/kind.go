package merge

import (
	"time"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/geo"
)

// Kind is all that merging needs to know of a table.
type Kind[T any] struct {
	name     string
	idColumn string
	record   func([]T) arrow.RecordBatch
	rows     func(arrow.RecordBatch) ([]T, error)
	encode   func(*encoder, *T)
	decode   func(*decoder, *T)

	id       func(*T) *string
	position func(*T) (time.Time, geo.Point) // the time decides the row's day

	// same reports whether two rows with one id tell of the same thing.
	same func(held, arrived *T) bool
	// revises, if set, is a looser test, for rows from different files.
	revises func(held, arrived *T) bool
	// combine takes into held what a later copy has to add.
	combine func(held, arrived *T)
	// identity is what a row that collides is told apart by.
	identity func(*T) []string
	// versioned is set if a later copy replaces a row, so that a file must not be applied twice.
	versioned bool

	// names and scrub are set if notices apply.
	names func(body string) names
	scrub func(*T)
}

func (k *Kind[T]) rowOf(body string) (row T) {
	k.decode(&decoder{data: body}, &row)
	return row
}
