package boost

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/tweetloc/tweetloc/internal/kernel"
	"github.com/tweetloc/tweetloc/internal/parallel"
)

// blockRows is the unit in which rows are shared between workers.
const blockRows = 4096

// feature says how one column is binned. Bin b holds the values above cut b-1 and up to cut b,
// and missing values, if training has any, have the bin after the last of those.
type feature struct {
	column     int
	cuts       []float64
	hasMissing bool
	pack       int // the byte of a row that holds its bin
	scale      int // what its bin is multiplied by in that byte
	offset     int // where its bins start in a leaf's histogram
}

func (f *feature) bins() int {
	if f.hasMissing {
		return len(f.cuts) + 2
	}
	return len(f.cuts) + 1
}

// zeroBin is where a missing value goes when training saw none, as in LightGBM.
func (f *feature) zeroBin() int {
	bin, _ := slices.BinarySearch(f.cuts, 0)
	return bin
}

// layout packs the bins of features into bytes, as the digits of a mixed-radix number. Features with few
// values share a byte, so that one addition to a histogram counts a row for all of them.
type layout struct {
	features []*feature // those that are not constant
	packs    [][]*feature
	columns  int // of the data, constant ones included
	bins     int // of all features
}

// binned holds one column of bytes for each pack.
type binned [][]byte

// newLayout chooses the bins of the training columns, and returns them binned.
func newLayout(columns [][]float32) (*layout, binned) {
	features, ranks := make([]*feature, len(columns)), make([][]byte, len(columns))
	cutters := make([]cutter, parallel.Workers())
	parallel.For(len(columns), func(worker, i int) {
		f := &feature{column: i, cuts: cutters[worker].cuts(columns[i])}
		ranks[i] = f.rank(columns[i])
		f.hasMissing = bytes.IndexByte(ranks[i], kernel.MaxCuts) >= 0
		if features[i] = f; f.bins() < 2 {
			ranks[i] = nil // sparse text can have thousands of constant columns
		}
	})
	features = slices.DeleteFunc(features, func(f *feature) bool { return f.bins() < 2 })
	slices.SortStableFunc(features, func(a, b *feature) int { return cmp.Compare(b.bins(), a.bins()) })

	l := &layout{features: features, columns: len(columns)}
	var used []int
	for _, f := range features {
		f.pack = slices.IndexFunc(used, func(codes int) bool { return codes*f.bins() <= 256 })
		if f.pack < 0 {
			f.pack, used, l.packs = len(used), append(used, 1), append(l.packs, nil)
		}
		f.scale, f.offset = used[f.pack], l.bins
		used[f.pack] *= f.bins()
		l.bins += f.bins()
		l.packs[f.pack] = append(l.packs[f.pack], f)
	}
	return l, l.pack(func(f *feature) []byte { return ranks[f.column] })
}

// bin bins other rows as the training rows were.
func (l *layout) bin(columns [][]float32) binned {
	return l.pack(func(f *feature) []byte { return f.rank(columns[f.column]) })
}

func (f *feature) rank(column []float32) []byte {
	ranks := make([]byte, len(column), len(column)+kernel.CodeSlack)
	kernel.NewLadder[float32](f.cuts).Rank(column, ranks)
	return ranks
}

// pack combines the ranks of each pack's features, in the memory of the first.
func (l *layout) pack(ranksOf func(*feature) []byte) binned {
	packed := make(binned, len(l.packs))
	parallel.For(len(l.packs), func(_, p int) {
		for i, f := range l.packs[p] {
			var digit [256]byte
			for bin := range f.bins() {
				digit[bin] = byte(bin * f.scale)
			}
			if digit[kernel.MaxCuts] = digit[f.bins()-1]; !f.hasMissing {
				digit[kernel.MaxCuts] = digit[f.zeroBin()]
			}
			ranks := ranksOf(f)
			if i == 0 {
				for row, rank := range ranks {
					ranks[row] = digit[rank]
				}
				packed[p] = ranks
				continue
			}
			codes := packed[p][:len(ranks)]
			for row, rank := range ranks {
				codes[row] += digit[rank]
			}
		}
	})
	return packed
}

// byRow returns the same bytes row after row, the order in which histograms read them.
func (b binned) byRow(rows int) []byte {
	width := len(b)
	matrix := make([]byte, rows*width)
	parallel.Ranges(rows, 512, func(_, start, end int) {
		for p, codes := range b {
			for i, code := range codes[start:end] {
				matrix[(start+i)*width+p] = code
			}
		}
	})
	return matrix
}
