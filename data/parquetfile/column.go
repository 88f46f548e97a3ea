package parquetfile

import "github.com/apache/arrow/go/v15/arrow"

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
