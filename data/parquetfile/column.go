package parquetfile

import (
	"sync"

	"github.com/apache/arrow-go/v18/arrow"
)

// GroupRows returns the number of rows of each row group.
func (f *File) GroupRows() (rows []int) {
	for _, group := range f.file.RowGroups() {
		rows = append(rows, int(group.NumRows()))
	}
	return rows
}

// Column reads one column of one row group, for a caller that need not hold all of a row group at once.
func (f *File) Column(group, column int) (arrow.Array, error) {
	return f.read(f.file.RowGroups()[group], f.columns[column])
}

// spare holds the memory of recycled columns, as *[]byte.
var spare sync.Pool

// Recycle gives the memory of a column of numbers, read by Column, to a later one. Nothing may use its values afterwards.
func Recycle(numbers arrow.Array) {
	if buffers := numbers.Data().Buffers(); len(buffers) == 2 && buffers[1] != nil {
		spare.Put(new(buffers[1].Bytes()))
	}
}

// roomFor returns an empty slice that can hold so many bytes.
func roomFor(bytes int) []byte {
	if bytes > 0 {
		if old, found := spare.Get().(*[]byte); found && cap(*old) >= bytes {
			return (*old)[:0]
		}
	}
	return make([]byte, 0, bytes)
}
