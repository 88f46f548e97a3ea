package gunzip

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
)

// varied mixes skewed literals, which get long codes, with matches of every length and distance.
func varied(seed uint64, size int) []byte {
	chance, data := rand.New(rand.NewPCG(seed, 1)), []byte{}
	for len(data) < size {
		data = append(data, byte(chance.ExpFloat64()*12))
		if chance.IntN(4) == 0 {
			distance := 1 + chance.IntN(min(len(data), 1<<chance.IntN(16)))
			for range chance.IntN(1 << chance.IntN(10)) {
				data = append(data, data[len(data)-distance])
			}
		}
	}
	return data[:size]
}

func compress(data []byte, level int) []byte {
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, level)
	w.Name, w.Comment, w.Extra = "name", strings.Repeat("c", 300), []byte("extra")
	_, _ = w.Write(data)
	_ = w.Close()
	return packed.Bytes()
}

func TestReadsWhatTheStandardLibraryWrites(t *testing.T) {
	for _, level := range []int{gzip.HuffmanOnly, gzip.NoCompression, gzip.BestSpeed, gzip.DefaultCompression} {
		for _, size := range []int{0, 1, 40, 70_000, 900_000} {
			data := varied(uint64(size), size)
			joined := append(bytes.Repeat(compress(data, level), 2), 0, 0, 0)
			for _, source := range []io.Reader{bytes.NewReader(joined), iotest.OneByteReader(bytes.NewReader(joined))} {
				if got, err := io.ReadAll(NewReader(source)); err != nil || !bytes.Equal(got, bytes.Repeat(data, 2)) {
					t.Errorf("level %d, %d bytes twice: got %d bytes, %v", level, size, len(got), err)
				}
			}
		}
	}
}

func TestEveryCutAndFlipIsNoticed(t *testing.T) {
	data := varied(1, 3000)
	for _, level := range []int{gzip.NoCompression, gzip.DefaultCompression} {
		packed := compress(data, level)
		for i := 0; i < len(packed); i += 1 + len(packed)/500 {
			if _, err := io.ReadAll(NewReader(bytes.NewReader(packed[:i]))); !errors.Is(err, io.ErrUnexpectedEOF) {
				t.Fatalf("level %d cut at %d: %v", level, i, err)
			}
			packed[i] ^= 4
			if got, err := io.ReadAll(NewReader(bytes.NewReader(packed))); err == nil && !bytes.Equal(got, data) {
				t.Fatalf("level %d changed at %d: wrong content and no error", level, i)
			}
			packed[i] ^= 4
		}
	}
}

func FuzzAgainstStandardLibrary(f *testing.F) {
	f.Add(compress(varied(1, 2000), gzip.BestSpeed))
	f.Add(compress([]byte("aaaaaaaaaaaaaaaaaaaaaaaab"), gzip.BestCompression))
	f.Fuzz(func(t *testing.T, packed []byte) {
		got, err := io.ReadAll(NewReader(bytes.NewReader(packed)))
		if reference, failed := gzip.NewReader(bytes.NewReader(packed)); failed == nil {
			if want, failed := io.ReadAll(reference); failed == nil && (err != nil || !bytes.Equal(got, want)) {
				t.Errorf("got %d bytes and %v, want %d bytes", len(got), err, len(want))
			}
		}
	})
}
