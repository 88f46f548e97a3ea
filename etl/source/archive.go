package source

import (
	"archive/tar"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/klauspost/compress/zip"

	"github.com/tweetloc/tweetloc/internal/durable"
)

// An account archive is a small website. Only its tweets are read, never its messages or scripts.
const (
	accountArchivePage   = "Your archive.html"
	accountArchiveTweets = "**/data/{tweet,tweets,tweet-part*,tweets-part*}.js"
)

func (w Walker) zip(ctx context.Context, l layer, data *io.SectionReader) error {
	archive, err := zip.NewReader(data, data.Size())
	if errors.Is(err, zip.ErrFormat) {
		return fmt.Errorf("no zip directory at the end: %w", io.ErrUnexpectedEOF)
	} else if err != nil {
		return err
	}
	holds := func(name string) bool {
		return slices.ContainsFunc(archive.File, func(f *zip.File) bool { return f.Name == name || path.Base(f.Name) == name })
	}
	if holds("xl/workbook.xml") {
		return w.Visit(&File{Name: l.name, Member: l.member, Kind: Workbook, Data: data})
	}
	account := holds(accountArchivePage)
	for _, member := range slices.SortedStableFunc(slices.Values(archive.File), func(a, b *zip.File) int { return strings.Compare(a.Name, b.Name) }) {
		if !member.Mode().IsRegular() || account && !doublestar.MatchUnvalidated(accountArchiveTweets, member.Name) {
			continue
		}
		content, err := member.Open()
		if err != nil {
			return fmt.Errorf("%s: %w", member.Name, err)
		}
		if err = errors.Join(w.member(ctx, l, member.Name, content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (w Walker) tar(ctx context.Context, l layer) error {
	for archive := tar.NewReader(l.stream); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, l.stream) // the checksum of any compression comes last
			return err
		}
		if err == nil && header.Typeflag == tar.TypeReg {
			err = w.member(ctx, l, header.Name, archive)
		}
		if err != nil {
			return err
		}
	}
}

func (w Walker) member(ctx context.Context, archive layer, name string, content io.Reader) error {
	if name = path.Clean(name); hidden(path.Base(name)) {
		return nil
	}
	inner := archive.unpacked(content)
	inner.name, inner.member = archive.name+"/"+name, true
	return w.open(ctx, inner)
}

// withData calls use with the layer's content in a form that can be read in any order.
// A stream is copied to a temporary file for that.
func (l layer) withData(use func(*io.SectionReader) error) error {
	if l.data != nil {
		return use(l.data)
	}
	file, discard, err := durable.TempFile("")
	if err != nil {
		return err
	}
	defer discard()
	size, err := io.Copy(file, l.stream)
	if err != nil {
		return err
	}
	return use(io.NewSectionReader(file, 0, size))
}
