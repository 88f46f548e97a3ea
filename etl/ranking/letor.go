package ranking

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// maxIndex is the highest feature index of LETOR text. Its rows are held dense, which suits hundreds of features.
const maxIndex = 100_000

// lines is a stretch of LETOR text, parsed. Row i has the entries from ends[i] up to ends[i+1].
type lines struct {
	labels    []float64
	queries   []string // "" where a line has no qid
	documents []string // from LETOR's comment "#docid = ..."
	numbers   []int    // of each row's line
	ends      []int
	indices   []int32
	values    []float64
	unended   bool // the last row stands on a line without an end
}

// parseLines parses whole lines of the form "label qid:id index:value ... #comment", the first having the given number.
func parseLines(text string, number int) (*lines, error) {
	entries := strings.Count(text, ":")
	l := &lines{ends: []int{0}, indices: make([]int32, 0, entries), values: make([]float64, 0, entries)}
	for line := range strings.SplitSeq(text, "\n") {
		if err := l.add(line, number); err != nil {
			return nil, fmt.Errorf("line %d: %w", number, err)
		}
		number++
	}
	l.unended = len(l.numbers) > 0 && l.numbers[len(l.numbers)-1] == number-1
	return l, nil
}

func (l *lines) add(line string, number int) error {
	line, comment, _ := strings.Cut(line, "#")
	word, line := nextWord(line)
	if word == "" {
		return nil
	}
	label, err := strconv.ParseFloat(word, 64)
	if err != nil || math.IsNaN(label) {
		return fmt.Errorf(`it starts with %.40q, not a label: ranking data is Parquet, or text such as "2 qid:1 1:0.5 2:7"`, word)
	}
	word, line = nextWord(line)
	query, named := strings.CutPrefix(word, "qid:")
	if !named {
		query = ""
	} else if word, line = nextWord(line); query == "" {
		return errors.New("qid: has no id")
	}
	start, ascending := len(l.indices), true
	for ; word != ""; word, line = nextWord(line) {
		index, value, err := parseEntry(word)
		if err != nil {
			return err
		}
		ascending = ascending && (len(l.indices) == start || l.indices[len(l.indices)-1] < index)
		l.indices, l.values = append(l.indices, index), append(l.values, value)
	}
	if !ascending {
		seen := map[int32]bool{}
		for _, index := range l.indices[start:] {
			if seen[index] {
				return fmt.Errorf("index %d comes twice", index)
			}
			seen[index] = true
		}
	}
	var document string
	if rest, found := strings.CutPrefix(strings.TrimSpace(comment), "docid"); found {
		document, _ = nextWord(strings.TrimLeft(rest, " \t=:"))
	}
	l.labels, l.numbers, l.ends = append(l.labels, label), append(l.numbers, number), append(l.ends, len(l.indices))
	l.queries, l.documents = append(l.queries, strings.Clone(query)), append(l.documents, strings.Clone(document))
	return nil
}

func parseEntry(word string) (index int32, value float64, err error) {
	digits := 0
	for ; digits < len(word) && word[digits]-'0' <= 9; digits++ {
		if index = 10*index + int32(word[digits]-'0'); index > maxIndex {
			return 0, 0, fmt.Errorf("the index of %.40q is above the limit of %d", word, maxIndex)
		}
	}
	if digits > 0 && digits < len(word) && word[digits] == ':' {
		if value, err = strconv.ParseFloat(word[digits+1:], 64); err == nil {
			return index, value, nil
		}
	}
	return 0, 0, fmt.Errorf("%.40q is not index:value, such as 3:0.25", word)
}

func nextWord(text string) (word, rest string) {
	start := 0
	for start < len(text) && (text[start] == ' ' || text[start] == '\t') {
		start++
	}
	end := start
	for end < len(text) && text[end] != ' ' && text[end] != '\t' {
		end++
	}
	return text[start:end], text[end:]
}

// scatter writes the rows from first up to last into the columns, which are by index and nil where not wanted.
func scatter[F float32 | float64](l *lines, first, last int, columns [][]F, offset int) {
	for row := first; row < last; row++ {
		for entry := l.ends[row]; entry < l.ends[row+1]; entry++ {
			if index := int(l.indices[entry]); index < len(columns) && columns[index] != nil {
				columns[index][offset+row-first] = F(l.values[entry])
			}
		}
	}
}
