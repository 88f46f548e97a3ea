package dataset

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/apache/arrow-go/v18/arrow"
	"github.com/apache/arrow-go/v18/arrow/ipc"

	"github.com/tweetloc/tweetloc/data/table"
)

const pipeBuffer = 1 << 16

// ReadStream yields the batches of an Arrow IPC stream.
func ReadStream(r io.Reader) Records {
	return func(yield func(arrow.RecordBatch, error) bool) {
		stream, err := ipc.NewReader(bufio.NewReaderSize(r, pipeBuffer))
		if err != nil {
			yield(nil, fmt.Errorf("the input is not an Arrow IPC stream: %w", err))
			return
		}
		batches := 0
		for ; stream.Next(); batches++ {
			record := stream.RecordBatch()
			record.Retain() // or the next batch would clear it
			if !yield(withoutViews(record), nil) {
				return
			}
		}
		if err := stream.Err(); err != nil {
			yield(nil, fmt.Errorf("the Arrow IPC stream is cut or damaged after %d batches: %w", batches, err))
		} else if batches == 0 {
			yield(withoutViews(table.Empty(stream.Schema())), nil)
		}
	}
}

// WriteStream writes records as an Arrow IPC stream, passing each on at once, and returns the number of rows.
// After an error the stream ends inside a message, since readers take one that merely stops for a whole one.
func WriteStream(w io.Writer, records Records) (rows int64, err error) {
	buffered := bufio.NewWriterSize(w, pipeBuffer)
	var stream *ipc.Writer
	for record, err := range records {
		if err == nil {
			if stream == nil {
				stream = ipc.NewWriter(buffered, ipc.WithSchema(record.Schema()))
			}
			err = errors.Join(stream.Write(record), buffered.Flush())
		}
		if err != nil {
			if stream != nil {
				_, _ = w.Write([]byte(tornMessage))
			}
			return rows, err
		}
		rows += record.NumRows()
	}
	if stream == nil {
		return 0, errNoSchema
	}
	return rows, errors.Join(stream.Close(), buffered.Flush())
}

// tornMessage announces 8 bytes of metadata and brings one.
const tornMessage = "\xff\xff\xff\xff\x08\x00\x00\x00\x00"

var errNoSchema = errors.New("there is no batch to take the table's columns from")
