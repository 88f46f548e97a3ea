package ranking

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"strconv"
	"strings"

	"github.com/tweetloc/tweetloc/etl/source"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

const (
	stretchBytes = 1 << 18
	maxLineBytes = 1 << 24
	querySuffix  = ".query"
	weightSuffix = ".weight"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// stretch is whole lines of text, and the number of the first.
type stretch struct {
	text   string
	number int
}

// parseFile yields the parsed stretches of a LETOR file in order. Either every row has a query or none has.
func parseFile(ctx context.Context, path string) iter.Seq2[*lines, error] {
	parse := func(s stretch) (*lines, error) {
		l, err := parseLines(s.text, s.number)
		if err != nil {
			err = fmt.Errorf("%s: %w", path, err)
		}
		return l, err
	}
	return func(yield func(*lines, error) bool) {
		side := sideFile{path: path}
		for l, err := range parallel.Ordered(ctx, stretches(ctx, path), parse) {
			if err == nil {
				err = side.fill(ctx, l)
			}
			if !yield(l, err) || err != nil {
				return
			}
		}
		if side.counted && side.rows != side.ends[len(side.ends)-1] {
			yield(nil, fmt.Errorf("%s counts %d rows, but %s has %d", path+querySuffix, side.ends[len(side.ends)-1], path, side.rows))
		}
	}
}

var errStopped = errors.New("no more stretches are wanted")

func stretches(ctx context.Context, path string) iter.Seq2[stretch, error] {
	return func(yield func(stretch, error) bool) {
		err := source.Walker{Visit: func(file *source.File) error {
			// An archive of ranking data holds its training and test queries side by side.
			if file.Member || file.Kind != source.Text {
				return errors.New("ranking data is one file of LETOR text, which may be compressed, or plain Parquet: unpack or convert it")
			}
			return scanStretches(file.Text, yield)
		}}.Walk(ctx, path)
		if err != nil && !errors.Is(err, errStopped) {
			yield(stretch{}, err)
		}
	}
}

func scanStretches(content io.Reader, yield func(stretch, error) bool) error {
	scanner := bufio.NewScanner(content)
	scanner.Buffer(make([]byte, 2*stretchBytes), maxLineBytes)
	scanner.Split(splitStretch)
	number := 1
	for scanner.Scan() && scanner.Err() == nil { // after an error comes only the cut last line
		text := scanner.Text()
		if strings.Contains(text, "\r") {
			text = lineEnds.Replace(text)
		}
		if !yield(stretch{text, number}, nil) {
			return errStopped
		}
		number += strings.Count(text, "\n")
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d is longer than the limit of %d MB", number, maxLineBytes>>20)
	}
	return scanner.Err()
}

func splitStretch(data []byte, atEnd bool) (advance int, token []byte, err error) {
	if advance = len(data); !atEnd {
		if len(data) < stretchBytes {
			return 0, nil, nil
		}
		if advance = bytes.LastIndexByte(data, '\n') + 1; advance == 0 {
			advance = bytes.LastIndexByte(data[:len(data)-1], '\r') + 1
		}
	}
	if advance == 0 {
		return 0, nil, nil
	}
	return advance, data[:advance], nil
}

// sideFile gives the rows of a file without qids their queries from the .query file, numbered from 1.
type sideFile struct {
	path           string
	named, counted bool
	ends           []int // of each query's rows, after a leading 0
	rows, query    int
}

func (s *sideFile) fill(ctx context.Context, l *lines) error {
	for row, query := range l.queries {
		if s.rows == 0 {
			if s.named = query != ""; !s.named {
				if err := s.read(ctx); err != nil {
					return err
				}
			}
		}
		if s.named != (query != "") {
			return fmt.Errorf("%s: line %d: either every line has a qid or none has", s.path, l.numbers[row])
		}
		if s.counted {
			for s.query < len(s.ends) && s.rows >= s.ends[s.query] {
				s.query++
			}
			l.queries[row] = strconv.Itoa(s.query)
		}
		s.rows++
	}
	return nil
}

func (s *sideFile) read(ctx context.Context) error {
	s.ends = []int{0}
	for part, err := range stretches(ctx, s.path+querySuffix) {
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		} else if err != nil {
			return err
		}
		for i, line := range strings.Split(part.text, "\n") {
			if line = strings.TrimSpace(line); line == "" {
				continue
			}
			rows, err := strconv.ParseUint(line, 10, 31)
			if err != nil {
				return fmt.Errorf("%s: line %d: %.40q is not a number of rows", s.path+querySuffix, part.number+i, line)
			}
			s.ends = append(s.ends, s.ends[len(s.ends)-1]+int(rows))
		}
	}
	s.counted = true
	return nil
}
