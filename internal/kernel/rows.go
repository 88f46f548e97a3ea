package kernel

import "slices"

// AppendRange appends the numbers from start up to end.
func AppendRange(rows []uint32, start, end int) []uint32 {
	rows = slices.Grow(rows, end-start)
	added := rows[len(rows) : len(rows)+end-start]
	for i := range added {
		added[i] = uint32(start + i)
	}
	return rows[:len(rows)+len(added)]
}

// Partition moves the rows whose code has a 1 in right behind those with a 0, keeps the order of both,
// and returns how many have a 0. It needs spare to be as long as rows.
func Partition(rows, spare []uint32, codes []byte, right *[256]byte) int {
	lefts, rights := 0, 0
	for _, row := range rows {
		rows[lefts], spare[rights] = row, row
		side := int(right[codes[row]])
		lefts, rights = lefts+1-side, rights+side
	}
	copy(rows[lefts:], spare[:rights])
	return lefts
}

// Histogram adds the value of each of the rows to one entry of each table: the one that the row's code for
// that table names. The codes are row after row, one for each table.
func Histogram(tables [][256]int64, codes []byte, rows []uint32, values []int64) {
	// Sixteen tables fit the first cache, and a stretch of rows the second.
	const passTables, passRows = 16, 4096
	width := len(tables)
	for start := 0; start < len(rows); start += passRows {
		count := min(passRows, len(rows)-start)
		for first := 0; first < width; first += passTables {
			pass := tables[first:min(width, first+passTables)]
			if level > portable {
				histogramAMD64(pass, codes[first:], width, rows[start:], count, values)
				continue
			}
			for _, row := range rows[start:][:count] {
				value := values[row]
				for i, code := range codes[int(row)*width+first:][:len(pass)] {
					pass[i][code] += value
				}
			}
		}
	}
}
