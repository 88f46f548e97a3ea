// Package source finds input files and takes them out of compression and archives.
// It knows each by its content, not its name.
package source

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tweetloc/tweetloc/etl/gunzip"
)

const (
	// maxLayers bounds compression and archives within each other.
	maxLayers = 6
	// HeadBytes is the length of a File's Head, unless the text is shorter.
	HeadBytes = 64 << 10
	// maxZstdWindow is the most that the zstd command decodes unless it is told otherwise.
	maxZstdWindow = 128 << 20
)

// Kind is the form of a file's content.
type Kind int

// The kinds of content.
const (
	Text Kind = iota
	Parquet
	Workbook
	Arrow // an IPC stream
)

// File is one file's content, which can be read until the function that received it returns.
type File struct {
	Name   string // the path, followed for a member of an archive by "/" and its name there
	Member bool   // of an archive
	Kind   Kind
	Text   io.Reader         // of the kind Text: as UTF-8, with no byte order mark; of Arrow: the stream
	Head   string            // the start of Text, which is still to be read there
	Data   *io.SectionReader // of the other kinds
}

// Walker opens files.
type Walker struct {
	Encoding encoding.Encoding // of text with no byte order mark; nil is UTF-8
	Progress func(bytes int64) // is told of what is read from the disk; may be nil
	Visit    func(*File) error
}

// Walk visits the file at path, or each file in it if it is an archive. Its errors name the file.
func (w Walker) Walk(ctx context.Context, path string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if path == stdin {
		return w.open(ctx, layer{name: "standard input", stream: metered{os.Stdin, w.Progress}})
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	outer := layer{name: path, stream: metered{file, w.Progress}}
	if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
		outer.data = io.NewSectionReader(file, 0, info.Size())
	}
	return w.open(ctx, outer)
}

// layer is content on the way from the disk to a File.
type layer struct {
	name   string
	member bool
	depth  int
	stream io.Reader
	data   *io.SectionReader // the same content, if it can be read in any order
}

func (l layer) unpacked(stream io.Reader) layer {
	return layer{name: l.name, member: l.member, depth: l.depth + 1, stream: stream}
}

// namedError is an error that already says which file it is about.
type namedError struct{ error }

func (e namedError) Unwrap() error { return e.error }

func (w Walker) open(ctx context.Context, l layer) error {
	err := w.unpack(ctx, l)
	switch {
	case err == nil || errors.As(err, new(namedError)):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return namedError{fmt.Errorf("%s: the file is cut short (%w): fetch it again, or wait until it is written", l.name, err)}
	}
	return namedError{fmt.Errorf("%s: %w", l.name, err)}
}

func (w Walker) unpack(ctx context.Context, l layer) error {
	if l.depth > maxLayers {
		return fmt.Errorf("compression and archives are nested more than %d deep", maxLayers)
	}
	buffered, head, err := peek(l.stream)
	if err != nil {
		return err
	}
	l.stream = buffered
	starts := func(magic string) bool { return strings.HasPrefix(head, magic) }
	switch {
	case starts("\x1f\x8b"):
		return w.open(ctx, l.unpacked(gunzip.NewReader(buffered)))
	case starts("\x28\xb5\x2f\xfd"), starts("\x50\x2a\x4d\x18"): // pzstd starts with a frame to skip
		decoder, err := zstd.NewReader(buffered, zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return err
		}
		defer decoder.Close()
		return w.open(ctx, l.unpacked(decoder))
	case starts("BZh") && len(head) > 10 && (head[4:10] == "1AY&SY" || head[4:10] == "\x17rE8P\x90"):
		return w.open(ctx, l.unpacked(bzip2.NewReader(buffered)))
	case starts("PK\x03\x04"), starts("PK\x05\x06"):
		return l.withData(func(data *io.SectionReader) error { return w.zip(ctx, l, data) })
	case starts("PAR1\x15"):
		return l.withData(func(data *io.SectionReader) error {
			return w.Visit(&File{Name: l.name, Member: l.member, Kind: Parquet, Data: data})
		})
	case starts("\xff\xff\xff\xff"):
		return w.Visit(&File{Name: l.name, Member: l.member, Kind: Arrow, Text: buffered})
	case len(head) > 263 && (head[257:263] == "ustar\x00" || head[257:263] == "ustar " && head[264:min(265, len(head))] == "\x00"):
		return w.tar(ctx, l)
	case starts("\xfd7zXZ\x00"), starts("7z\xbc\xaf"), starts("Rar!\x1a"), starts("\x04\x22\x4d\x18"):
		return errors.New("xz, 7z, RAR and LZ4 are not read: unpack the file, or pipe it to the input -")
	case w.Encoding == nil && !l.member && (starts("{\x00") || starts("[\x00")):
		return errors.New("the text is UTF-16 with no byte order mark: give --encoding utf-16le")
	case starts("\xd0\xcf\x11\xe0") && !l.member:
		return errors.New("an .xls or encrypted workbook is not read: save it as .xlsx or CSV")
	}
	if w.Encoding != nil || starts("\xff\xfe") || starts("\xfe\xff") || starts("\xef\xbb\xbf") { // else there is nothing to convert
		var unmarked transform.Transformer = transform.Nop
		if w.Encoding != nil {
			unmarked = w.Encoding.NewDecoder()
		}
		if buffered, head, err = peek(transform.NewReader(buffered, unicode.BOMOverride(unmarked))); err != nil {
			return err
		}
	}
	return w.Visit(&File{Name: l.name, Member: l.member, Text: buffered, Head: head})
}

func peek(r io.Reader) (*bufio.Reader, string, error) {
	buffered := bufio.NewReaderSize(r, HeadBytes)
	head, err := buffered.Peek(HeadBytes)
	if errors.Is(err, io.EOF) {
		return bufio.NewReader(bytes.NewReader(head)), string(head), nil
	}
	return buffered, string(head), err
}

type metered struct {
	io.Reader
	report func(int64)
}

func (m metered) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if m.report != nil {
		m.report(int64(n))
	}
	return n, err
}
