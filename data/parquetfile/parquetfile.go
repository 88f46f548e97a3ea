// Package parquetfile moves Arrow records to and from one Parquet file, a column at a time.
//
// It reads other tools' files too. Integers narrower than 32 bits are widened, half floats become
// float32, and dictionaries are expanded; everything else keeps its type.
package parquetfile

import (
	"bytes"
	"context"
	"fmt"

	"github.com/apache/arrow-go/v18/arrow"

	"github.com/tweetloc/tweetloc/data/table"
)

// FormatVersion is the version of the tables that this program writes, and the newest that it reads.
const FormatVersion = 1

// VersionKey names the format version in a file's metadata.
const VersionKey = "tweetloc.format_version"

// Encode returns a record as the content of a file.
func Encode(record arrow.RecordBatch) ([]byte, error) {
	var content bytes.Buffer
	w, err := NewWriter(&content, record.Schema())
	if err != nil {
		return nil, err
	}
	if err := w.Write(record); err != nil {
		return nil, err
	}
	err = w.Close()
	return content.Bytes(), err
}

// Decode returns all of a file's content as one record. Errors call the file by name.
func Decode(name string, content []byte) (arrow.RecordBatch, error) {
	file, err := NewFile(name, bytes.NewReader(content), int64(len(content)))
	if err != nil {
		return nil, err
	}
	var records []arrow.RecordBatch
	for record, err := range file.Records(context.Background()) {
		if err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return table.Concat(file.Schema(), records)
}

// catch turns a panic into an error: parquet-go and Arrow panic on some damaged files.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
}
