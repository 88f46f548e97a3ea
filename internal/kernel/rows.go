package kernel

// CodeSlack is the spare capacity that a column of codes needs for the fastest Partition.
const CodeSlack = 3

// Partition moves the rows whose code has a 1 in right behind those with a 0, keeps the order of both,
// and returns how many have a 0. It needs spare to be as long as rows.
func Partition(rows, spare []uint32, codes []byte, right *[256]byte) int {
	done, lefts := 0, 0
	if level == avx512 && cap(codes) >= len(codes)+CodeSlack {
		done = len(rows) &^ 15
		lefts = partitionAVX512(rows[:done], spare[:done], codes, right)
	}
	rights := done - lefts
	for _, row := range rows[done:] {
		rows[lefts], spare[rights] = row, row
		side := int(right[codes[row]])
		lefts, rights = lefts+1-side, rights+side
	}
	copy(rows[lefts:], spare[:rights])
	return lefts
}

// Histogram adds the value of each of the rows to one entry of each table: the one that the row's code for
// that table names. Each row has width codes, of which the first are the tables'.
func Histogram(tables [][256]int64, codes []byte, width int, rows []uint32, values []int64) {
	// Sixteen tables fit the first cache, and a stretch of rows the second.
	const passTables, passRows = 16, 2048
	for start := 0; start < len(rows); start += passRows {
		count := min(passRows, len(rows)-start)
		for first := 0; first < len(tables); first += passTables {
			pass := tables[first:min(len(tables), first+passTables)]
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
